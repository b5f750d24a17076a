package lifecycle

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/lists"
	"prism/internal/prose"
)

const maxTimeout = 24 * time.Hour

func (r *revision) listed() []Child { return slices.Concat(r.artifact.Tasks, r.artifact.Stories) }

func (r *revision) childPath(i int, field string) string {
	return fmt.Sprintf("/%s/%d/%s", r.Flow.field(Children), i, field)
}

// writeChildren merges a breakdown or a roadmap into the plan, by key. Nothing is ever removed.
func (r *revision) writeChildren() {
	firstPass := !slices.ContainsFunc(r.Record.Entries, func(entry Entry) bool { return !entry.Adopted })
	var keys []string
	for i, child := range r.listed() {
		if child.Key == "" {
			continue
		}
		entry := r.entryByKey(child.Key)
		if entry == nil {
			r.Record.Entries = append(r.Record.Entries, Entry{Key: strings.ToUpper(child.Key), ID: r.nextChildID()})
			entry = &r.Record.Entries[len(r.Record.Entries)-1]
		}
		if slices.Contains(keys, entry.Key) {
			r.found.Add(r.childPath(i, "key"), "%s is used twice", entry.Key)
			continue
		}
		keys = append(keys, entry.Key)
		r.writeEntry(i, child, entry)
	}
	for i, child := range r.listed() {
		if entry := r.entryByKey(child.Key); entry != nil && child.After != nil {
			entry.After = r.knownKeys(r.childPath(i, "after"), child.After)
		}
	}
	r.writeDrops(keys)
	r.takeOrder(keys)
	switch {
	case r.artifact.Checks != nil:
		r.Record.Checks = lists.Map(unique(r.artifact.Checks), func(run string) Check { return Check{Run: run} })
	case firstPass && r.Record.Checks == nil:
		r.Record.Checks = r.defaultChecks()
	}
	if len(r.Record.Entries) > maxChildren {
		r.found.Add("/"+r.Flow.field(Children), "the plan would have more than %d: split the work", maxChildren)
		return
	}
	r.mirror()
}

func (r *revision) writeEntry(i int, child Child, entry *Entry) {
	if entry.Title = prose.OneLine(child.Title); len(entry.Title) > maxTitleBytes {
		r.found.Add(r.childPath(i, "title"), "is longer than the %d bytes that Beads allows", maxTitleBytes)
	}
	entry.Body = paragraphs(child.Request, labelled("Done when", child.DoneWhen), child.Details,
		lines(labelled("Size", child.Size), labelled("Risk", child.Risk), labelled("Rollback", child.Rollback)))
	entry.Covers = r.known(r.childPath(i, "covers"), child.Covers)
	entry.Adopted, entry.Drop = false, ""
	if r.Flow.Child != nil {
		return
	}
	entry.Check, entry.Manual = Check{}, child.Manual
	if child.Check == "" {
		if child.Manual == "" {
			r.found.Add(r.childPath(i, "check"), "is missing: give a command, or `manual:` what to look at where no command can tell")
		}
		return
	}
	entry.Check = Check{Run: child.Check, Timeout: child.Timeout}
	if dir := filepath.ToSlash(filepath.Clean(child.Dir)); dir != "." {
		entry.Check.Dir = dir
		if !filepath.IsLocal(dir) || strings.Contains(dir, "\n") {
			r.found.Add(r.childPath(i, "dir"), "must be a folder inside the project, relative to it")
		}
	}
	if child.Timeout != "" {
		entry.Check.Timeout = strings.ToLower(child.Timeout) + when(strings.Trim(child.Timeout, "0123456789") == "", "s")
		if limit, err := time.ParseDuration(entry.Check.Timeout); err != nil || limit <= 0 || limit > maxTimeout {
			r.found.Add(r.childPath(i, "timeout"), "must be a duration such as 90s or 20m, up to 24h")
		}
	}
}

func (r *revision) knownKeys(at string, keys []string) []string {
	var known []string
	for _, key := range keys {
		if entry := r.entryByKey(key); entry != nil {
			known = append(known, entry.Key)
		} else {
			r.found.Add(at, "%s is not a key of this plan", key)
		}
	}
	return unique(known)
}

func (r *revision) writeDrops(listed []string) {
	for i, drop := range r.artifact.Drop {
		at := fmt.Sprintf("/drop/%d/key", i)
		for _, key := range r.knownKeys(at, []string{drop.Key}) {
			if slices.Contains(listed, key) {
				r.found.Add(at, "%s is both listed and dropped", key)
			}
			r.entryByKey(key).Drop = drop.Reason
		}
	}
}

// takeOrder follows the order of a list that names every live child. A partial list moves nothing.
func (r *revision) takeOrder(listed []string) {
	if slices.ContainsFunc(r.Record.Entries, func(entry Entry) bool { return entry.Drop == "" && !slices.Contains(listed, entry.Key) }) {
		return
	}
	ordered := lists.Map(listed, func(key string) Entry { return *r.entryByKey(key) })
	for i, entry := range r.Record.Entries {
		if slices.Contains(listed, entry.Key) {
			r.Record.Entries[i], ordered = ordered[0], ordered[1:]
		}
	}
}

// checkChildren judges the whole graph, kept children included.
func (r *revision) checkChildren() {
	r.graph.needAll()
	field := "/" + r.Flow.field(Children)
	if !r.has(Children) {
		r.found.Add(field, "the plan needs at least one %s", noun(r.Flow.childType()))
		return
	}
	ids := r.RequirementIDs()
	var covered []string
	unknowable := false
	for _, child := range r.Live() {
		entry := child.Entry()
		covered = append(covered, entry.Covers...)
		unknowable = unknowable || entry.Adopted && len(entry.Covers) == 0 && r.Record.Written.Acceptance == ""
		gone := without(entry.Covers, ids)
		if child.Open() && len(gone) > 0 && len(gone) == len(entry.Covers) && r.indexOf(entry.Key) < 0 {
			r.found.Add(field, "%s covers only %s, which is gone: list it again, or drop it", entry.Key, list(gone))
		}
	}
	if missing := without(ids, covered); len(missing) > 0 && !unknowable {
		r.found.Add(field, "no %s covers %s", noun(r.Flow.childType()), list(missing))
	}
	for _, cycle := range precedenceOf(r.Children).cycles() {
		// The closing edge is the one that the author most likely just wrote.
		closing := cycle[len(cycle)-2]
		at := field
		if i := r.indexOf(closing); i >= 0 {
			at = r.childPath(i, "after")
		}
		r.found.Add(at, "%s is a cycle", arrows(append([]string{closing}, cycle[:len(cycle)-1]...)))
	}
}

func (r *revision) indexOf(key string) int {
	return slices.IndexFunc(r.listed(), func(child Child) bool { return strings.EqualFold(child.Key, key) })
}

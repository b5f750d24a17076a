package artifact

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/dag"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

const maxTimeout = 24 * time.Hour

func (r *revision) listed() []Child { return slices.Concat(r.artifact.Tasks, r.artifact.Stories) }

func (r *revision) childField() string { return r.Flow.Field(workflow.Children) }

func (r *revision) childPath(i int, field string) string {
	return fmt.Sprintf("/%s/%d/%s", r.childField(), i, field)
}

// writeChildren merges a breakdown or a roadmap into the plan, by key. Nothing is ever removed.
func (r *revision) writeChildren() {
	var keys []string
	for i, child := range r.listed() {
		if child.Key == "" {
			continue
		}
		entry := r.Record.Entries.ByKey(child.Key)
		if entry == nil {
			added := record.Entry{Key: strings.ToUpper(child.Key), ID: r.NewChildID(r.Record.Entries)}
			r.Record.Entries = append(r.Record.Entries, added)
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
		if entry := r.Record.Entries.ByKey(child.Key); entry != nil && child.After != nil {
			entry.After = r.knownKeys(r.childPath(i, "after"), child.After)
		}
	}
	r.writeDrops(keys)
	r.takeOrder(keys)
	if len(r.Record.Entries) > maxChildren {
		r.found.Add("/"+r.childField(), "the plan would have more than %d: split the work", maxChildren)
	}
}

func (r *revision) writeEntry(i int, child Child, entry *record.Entry) {
	if entry.Title = prose.OneLine(child.Title); len(entry.Title) > maxTitleBytes {
		r.found.Add(r.childPath(i, "title"), "is longer than the %d bytes that Beads allows", maxTitleBytes)
	}
	entry.Body = prose.Paragraphs(child.Request, prose.Labelled("Done when", child.DoneWhen), child.Details, prose.Lines(
		prose.Labelled("Size", child.Size), prose.Labelled("Risk", child.Risk), prose.Labelled("Rollback", child.Rollback)))
	entry.Covers = r.known(r.childPath(i, "covers"), child.Covers)
	entry.Adopted, entry.Drop = false, ""
	if r.Flow.Stories != nil {
		return
	}
	if child.Check != entry.Check.Run {
		r.requireCheck(r.childPath(i, "check"), child.Check)
	}
	entry.Check, entry.Manual, entry.Unproven = record.Check{}, child.Manual, child.Unproven
	if child.Check == "" {
		if child.Manual == "" {
			r.found.Add(r.childPath(i, "check"),
				"is missing: give a command, or `manual:` what to look at where no command can tell")
		}
		return
	}
	entry.Check = record.Check{Run: child.Check, Timeout: child.Timeout}
	if dir := filepath.ToSlash(filepath.Clean(child.Dir)); dir != "." {
		entry.Check.Dir = dir
		if !filepath.IsLocal(dir) || strings.Contains(dir, "\n") {
			r.found.Add(r.childPath(i, "dir"), "must be a folder inside the project, relative to it")
		}
	}
	if child.Timeout != "" {
		bareNumber := strings.Trim(child.Timeout, "0123456789") == ""
		entry.Check.Timeout = strings.ToLower(child.Timeout) + prose.When(bareNumber, "s")
		if limit, err := time.ParseDuration(entry.Check.Timeout); err != nil || limit <= 0 || limit > maxTimeout {
			r.found.Add(r.childPath(i, "timeout"), "must be a duration such as 90s or 20m, up to 24h")
		}
	}
}

func (r *revision) knownKeys(at string, keys []string) []string {
	var known []string
	for _, key := range keys {
		if entry := r.Record.Entries.ByKey(key); entry != nil {
			known = append(known, entry.Key)
		} else {
			r.found.Add(at, "%s is not a key of this plan", key)
		}
	}
	return lists.Unique(known)
}

func (r *revision) writeDrops(listed []string) {
	for i, drop := range r.artifact.Drop {
		at := fmt.Sprintf("/drop/%d/key", i)
		for _, key := range r.knownKeys(at, []string{drop.Key}) {
			if slices.Contains(listed, key) {
				r.found.Add(at, "%s is both listed and dropped", key)
			}
			r.Record.Entries.ByKey(key).Drop = drop.Reason
		}
	}
}

// takeOrder follows the order of a list that names every live child. A partial list moves nothing.
func (r *revision) takeOrder(listed []string) {
	unlisted := func(entry record.Entry) bool { return entry.Drop == "" && !slices.Contains(listed, entry.Key) }
	if slices.ContainsFunc(r.Record.Entries, unlisted) {
		return
	}
	ordered := lists.Map(listed, func(key string) record.Entry { return *r.Record.Entries.ByKey(key) })
	for i, entry := range r.Record.Entries {
		if slices.Contains(listed, entry.Key) {
			r.Record.Entries[i], ordered = ordered[0], ordered[1:]
		}
	}
}

// checkChildren judges the whole graph, kept children included.
func (r *revision) checkChildren() {
	field, noun := "/"+r.childField(), record.Noun(record.TypeTask)
	if r.Flow.Stories != nil {
		noun = record.Noun(r.Flow.Stories.Type)
	}
	live := lists.Filter(r.Record.Entries, func(entry record.Entry) bool { return entry.Drop == "" })
	if len(live) == 0 {
		r.found.Add(field, "the plan needs at least one %s", noun)
		return
	}
	ids := r.requirementIDs()
	var covered []string
	unknowable := false
	for _, entry := range live {
		covered = append(covered, entry.Covers...)
		unknowable = unknowable || entry.Adopted && len(entry.Covers) == 0 && r.Record.Written.Acceptance == ""
		gone := lists.Without(entry.Covers, ids)
		if len(gone) > 0 && len(gone) == len(entry.Covers) && r.indexOf(entry.Key) < 0 && r.stored(entry).Open {
			r.found.Add(field, "%s covers only %s, which is gone: list it again, or drop it", entry.Key, prose.List(gone))
		}
	}
	if missing := lists.Without(ids, covered); len(missing) > 0 && !unknowable {
		r.found.Add(field, "no %s covers %s", noun, prose.List(missing))
	}
	r.checkOrder()
}

// checkOrder looks for cycles among the edges that the children would have, those made through bd included.
func (r *revision) checkOrder() {
	var order dag.Graph
	entries := r.Record.Entries
	for _, entry := range entries {
		child := r.stored(entry)
		if !entry.Adopted {
			child.WaitsFor = child.Mirror.Follow(child.WaitsFor, entries.Before(entry))
		}
		order.Add(entry.Key, entries.Keys(child.WaitsFor))
	}
	for _, cycle := range order.Cycles() {
		// The closing edge is the one that the author most likely just wrote.
		closing, at := cycle[len(cycle)-2], "/"+r.childField()
		if i := r.indexOf(closing); i >= 0 {
			at = r.childPath(i, "after")
		}
		r.found.Add(at, "%s is a cycle", prose.Arrows(append([]string{closing}, cycle[:len(cycle)-1]...)))
	}
}

func (r *revision) stored(entry record.Entry) StoredChild {
	if child := r.Child(entry.ID); child != nil {
		return *child
	}
	return StoredChild{Open: true}
}

func (r *revision) indexOf(key string) int {
	return slices.IndexFunc(r.listed(), func(child Child) bool { return strings.EqualFold(child.Key, key) })
}

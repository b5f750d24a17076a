package git

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// parseRaw reads git's --raw -z records.
func parseRaw(out string) (edits []record.Edit) {
	for strings.HasPrefix(out, ":") {
		var header string
		var e record.Edit
		header, out, _ = strings.Cut(out[1:], "\x00")
		fields := strings.Fields(header) // old mode, new mode, old object, new object, status
		if e.Path, out, _ = strings.Cut(out, "\x00"); fields[4][0] == 'R' {
			e.Path, out, _ = strings.Cut(out, "\x00") // the new name follows the old
		}
		e.From, e.To = versionOf(fields[0], fields[2]), versionOf(fields[1], fields[3])
		edits = append(edits, e)
	}
	return edits
}

// A commit keeps its author, date and subject through a rebase.
const identityFormat = "%at %ae %s"

type commit struct {
	id, identity     string
	parents, stories []string
}

func (c commit) writtenAt() int64 {
	stamp, _, _ := strings.Cut(c.identity, " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64) // git wrote it
	return seconds
}

// commits lists those that git log finds for some revisions, newest first.
func (r *Repo) commits(ctx context.Context, revisions ...string) ([]commit, error) {
	const stories = "%(trailers:key=" + change.Trailer + ",valueonly,separator=%x20)"
	log := []string{"log", "--no-show-signature", "--ignore-missing", "--topo-order", "-z"}
	log = append(log, "--format=%H%n%P%n"+identityFormat+"%n"+stories)
	out, err := r.read(ctx, slices.Concat(log, revisions, []string{"--"})...)
	return lists.Map(records(out), func(entry string) commit {
		fields := strings.SplitN(entry+"\n\n\n", "\n", 5)
		return commit{fields[0], fields[2], strings.Fields(fields[1]), strings.Fields(fields[3])}
	}), err
}

// ownEdits lists what the Story's commits since a mark have changed, newest first. Each that has reached the branch
// is the Story's, unless it is another Story's, was there before a rebase, or was made elsewhere and pulled.
func (r *Repo) ownEdits(ctx context.Context, since record.Mark, head string) ([]record.Edit, error) {
	if head == since.Head || head == "" {
		return nil, nil
	}
	arrived := []string{head}
	if since.Head != "" {
		arrived = append(arrived, "^"+since.Head)
	}
	all, err := r.commits(ctx, arrived...)
	if err != nil {
		return nil, err
	}
	made, amended, pulled := r.reflogSince(ctx, since)
	all = lists.Filter(all, func(c commit) bool {
		return len(c.stories) == 0 || slices.Contains(c.stories, since.Story) || amended[c.identity]
	})
	own := all
	if slices.ContainsFunc(all, func(c commit) bool { return !made[c.identity] }) {
		unpulled, err := r.commits(ctx, slices.Concat(arrived, []string{"--not"}, r.upstreams(ctx, since.Branch), pulled)...)
		replaced, _ := r.commits(ctx, cmp.Or(since.Head, head), "^"+head) // that commit may be gone
		if err != nil {
			return nil, err
		}
		identity := func(c commit) string { return c.identity }
		fresh := lists.Set(lists.Without(lists.Map(unpulled, identity), lists.Map(replaced, identity)))
		own = lists.Filter(all, func(c commit) bool { return made[c.identity] || fresh[c.identity] })
	}
	return r.editsOf(ctx, own)
}

// upstreams names, for git log, where a branch gets others' work. Any other branch is a side branch, pushed or not.
func (r *Repo) upstreams(ctx context.Context, branch string) []string {
	out, _ := r.read(ctx, "for-each-ref", "--format=%(upstream)", "refs/heads/"+branch) // it may have none
	revisions := lists.Filter(strings.Fields(out),
		func(ref string) bool { return strings.HasPrefix(ref, "refs/remotes/") })
	for _, name := range []string{"HEAD", "main", "master", "trunk", "develop", branch} {
		revisions = append(revisions, "--remotes=*/"+name)
	}
	return append(revisions, "FETCH_HEAD")
}

// editsOf lists what each commit has changed, in order.
func (r *Repo) editsOf(ctx context.Context, commits []commit) (edits []record.Edit, err error) {
	for len(commits) > 0 && err == nil {
		var more []record.Edit
		plain := slices.IndexFunc(append(slices.Clip(commits), commit{}), func(c commit) bool {
			return len(c.parents) > 1 || c.id == ""
		})
		if plain == 0 {
			more, err = r.mergeEdits(ctx, commits[0])
		} else {
			ids := strings.Join(lists.Map(commits[:plain], func(c commit) string { return c.id + "\n" }), "")
			var out string
			out, err = r.run(ctx, invocation{stdin: ids}, "diff-tree", "--stdin", "--root", "-r", "-z", "--no-commit-id")
			more = parseRaw(out)
		}
		edits, commits = append(edits, more...), commits[max(plain, 1):]
	}
	return edits, err
}

// mergeEdits lists what a merge holds that merging its parents does not give: whatever somebody wrote into it.
func (r *Repo) mergeEdits(ctx context.Context, merge commit) (edits []record.Edit, err error) {
	out, err := r.read(ctx, "diff-tree", "-c", "-r", "-z", "--name-only", "--no-commit-id", merge.id)
	files := records(out)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	fork, _ := r.read(ctx, "merge-base", merge.parents[0], merge.parents[1]) // the two may have nothing in common
	var versions [4]map[string]version
	for i, id := range []string{merge.parents[0], strings.TrimSpace(fork), merge.parents[1], merge.id} {
		if versions[i], err = r.versionsIn(ctx, id, files); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		merged, _ := r.merge(ctx, versions[2][file], versions[1][file], versions[0][file])
		edits = append(edits, record.Edit{Path: file, From: merged, To: versions[3][file]})
	}
	return edits, nil
}

// reflogSince returns the identities of the commits that were made in this repository since a mark, those of them
// that took in further changes, and the commits of the upstream that pulls have brought.
func (r *Repo) reflogSince(ctx context.Context, since record.Mark) (made, amended map[string]bool, pulled []string) {
	// git fails where there is no reflog. Remote branches then have to tell.
	out, _ := r.read(ctx, "log", "--no-show-signature", "--walk-reflogs", "--date=unix", "-z", "--max-count=2000",
		"--format=%H %P%n%gd%n%gs%n"+identityFormat, "HEAD", "--branches", "--")
	made, amended = map[string]bool{}, map[string]bool{}
	reached := map[string]bool{} // the logs that have come to the mark, which shares its second with earlier entries
	for _, entry := range records(out) {
		fields := strings.SplitN(entry, "\n", 4)
		ids := strings.Fields(fields[0])
		log, stamp, _ := strings.Cut(fields[1], "@{")
		at, _ := strconv.ParseInt(strings.TrimSuffix(stamp, "}"), 10, 64)
		action, outcome, _ := strings.Cut(fields[2], ": ")
		verb, _, _ := strings.Cut(action, " ")
		if at < since.At.Unix() || at == since.At.Unix() && ids[0] == since.Head && verb != "checkout" {
			reached[log] = true
		}
		switch {
		case reached[log]:
		case strings.HasSuffix(action, "(amend)"), strings.HasSuffix(action, "(fixup)"),
			strings.HasSuffix(action, "(squash)"):
			made[fields[3]], amended[fields[3]] = true, true
		case slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, verb), strings.HasSuffix(action, "(reword)"):
			made[fields[3]] = true
		case verb != "pull":
		case strings.HasSuffix(action, "(start)") || strings.HasPrefix(outcome, "Fast-forward"):
			pulled = append(pulled, ids[0])
		case strings.HasPrefix(outcome, "Merge") && len(ids) > 2:
			pulled = append(pulled, ids[2:]...)
		}
	}
	return made, amended, pulled
}

// headEdits maps each path that differs between two commits to how it does.
func (r *Repo) headEdits(ctx context.Context, from, to string) (map[string]record.Edit, error) {
	byPath := map[string]record.Edit{}
	if from == to || to == "" {
		return byPath, nil
	}
	var err error
	if from == "" || !r.has(ctx, from) {
		if from, err = r.overlay(ctx, "", nil); err != nil {
			return nil, err
		}
	}
	out, err := r.private(ctx, invocation{}, "diff-tree", "-r", "-z", from, to)
	for _, edit := range parseRaw(out) {
		byPath[edit.Path] = edit
	}
	return byPath, err
}

func (r *Repo) has(ctx context.Context, object string) bool {
	if !IsObjectName(object) {
		return false
	}
	_, err := r.private(ctx, invocation{}, "cat-file", "-e", object)
	return err == nil
}

// IsObjectName keeps what a shared store says from reaching git as an option.
func IsObjectName(name string) bool {
	return name != "" && strings.Trim(name, "0123456789abcdef") == ""
}

// Presence finds a closed Story's change on this branch: by ancestry, by its trailer, or as the same patch.
// One that Prism did not commit may also lie in the work tree. What was written before a time is an earlier round's.
func (r *Repo) Presence(ctx context.Context, story string, delivered record.Commit, after time.Time) change.Presence {
	exists := r.has(ctx, delivered.ID)
	if exists {
		if _, notAncestor := r.read(ctx, "merge-base", "--is-ancestor", delivered.ID, "HEAD"); notAncestor == nil {
			return change.Presence{Here: true, Commit: delivered.ID}
		}
	}
	// A squash on a forge may indent the message, or list it with others. git fails before the first commit.
	trailer := "--grep=^[[:space:]]*" + change.Trailer + ": " + regexp.QuoteMeta(story) + "[[:space:]]*$"
	if named, _ := r.commits(ctx, "--max-count=1", "--extended-regexp", trailer, "HEAD"); len(named) > 0 &&
		named[0].writtenAt() >= after.Unix() {
		return change.Presence{Here: true, Commit: named[0].id}
	}
	if exists {
		// git fails for a first commit, which no other can be like.
		out, _ := r.read(ctx, "rev-list", "--cherry-mark", "--right-only", delivered.ID+"...HEAD", "^"+delivered.ID+"^")
		if _, same, found := strings.Cut(out, "="); found {
			return change.Presence{Here: true, Commit: prose.FirstLine(same)}
		}
		return change.Presence{Commit: delivered.ID}
	}
	before := map[string]version{}
	for _, edit := range delivered.Edits {
		before[edit.Path] = edit.From
	}
	now, err := r.onDisk(ctx, before)
	undone := func(edit record.Edit) bool { return now[edit.Path] == edit.From }
	return change.Presence{Here: delivered.ID == "" && err == nil && !slices.ContainsFunc(delivered.Edits, undone)}
}

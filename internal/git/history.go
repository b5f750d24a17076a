package git

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"prism/internal/lists"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// Edit is what happened to one path. From and To are git's mode and object, or empty for no file.
type Edit struct{ Path, From, To string }

// parseRaw reads git's --raw -z records, and returns what follows them.
func parseRaw(out string) (edits []Edit, rest string) {
	for rest = out; strings.HasPrefix(rest, ":"); {
		var header string
		var e Edit
		header, rest, _ = strings.Cut(rest[1:], "\x00")
		fields := strings.Fields(header) // old mode, new mode, old object, new object, status
		if e.Path, rest, _ = strings.Cut(rest, "\x00"); fields[4][0] == 'R' {
			e.Path, rest, _ = strings.Cut(rest, "\x00") // the new name follows the old
		}
		e.From, e.To = versionOf(fields[0], fields[2]), versionOf(fields[1], fields[3])
		edits = append(edits, e)
	}
	return edits, strings.TrimPrefix(rest, "\x00")
}

// A commit keeps its author, date and subject through a rebase.
const identityFormat = "%at %ae %s"

// ownEdits lists what the commits made for a Story since its mark changed, newest first.
// The reflog tells them from those that a pull, a merge or a rebase brought in.
func (r *Repo) ownEdits(ctx context.Context, since record.Mark, now Snapshot) ([]Edit, error) {
	if now.Head == since.Head || now.Head == "" {
		return nil, nil
	}
	args := []string{"log", "--no-show-signature", "--no-merges", "--ignore-missing", "--topo-order", "-z",
		"--format=%H%n" + identityFormat + "%n%(trailers:key=" + change.Trailer + ",valueonly,separator=%x20)", now.Head}
	if since.Head != "" {
		args = append(args, "^"+since.Head)
	}
	out, err := r.read(ctx, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	made, logged := r.madeHere(ctx, since)
	var own []string
	for _, record := range records(out) {
		fields := strings.SplitN(record+"\n\n", "\n", 4)
		stories := strings.Fields(fields[2])
		if (made[fields[1]] || !logged) && (len(stories) == 0 || slices.Contains(stories, since.Story)) {
			own = append(own, fields[0]+"\n")
		}
	}
	if len(own) == 0 {
		return nil, nil
	}
	out, err = r.run(ctx, invocation{stdin: strings.Join(own, "")}, "diff-tree", "--stdin", "--root", "-r", "-z", "--no-commit-id")
	edits, _ := parseRaw(out)
	return edits, err
}

// madeHere returns the identities of the commits made on a mark's branches since then,
// and whether there is a reflog to say so.
func (r *Repo) madeHere(ctx context.Context, since record.Mark) (made map[string]bool, logged bool) {
	made = map[string]bool{}
	scan := func(ref string, wanted func(action string) bool) {
		out, _ := r.read(ctx, "log", "--no-show-signature", "--walk-reflogs", "--date=unix", "-z",
			"--format=%H%n%gd%n%gs%n"+identityFormat, ref, "--") // git fails for a branch that is gone
		for _, record := range records(out) {
			logged = true
			fields := strings.SplitN(record, "\n", 4)
			stamp := fields[1][strings.LastIndex(fields[1], "{")+1:]
			at, _ := strconv.ParseInt(strings.TrimSuffix(stamp, "}"), 10, 64)
			if at < since.At.Unix() || at == since.At.Unix() && fields[0] == since.Head {
				return
			}
			if action, _, _ := strings.Cut(fields[2], ":"); wanted(action) {
				made[fields[3]] = true
			}
		}
	}
	for _, branch := range append([]string{since.Branch}, since.Earlier...) {
		ref := "HEAD"
		if branch != "" {
			ref = "refs/heads/" + branch
		}
		scan(ref, func(action string) bool {
			verb, _, _ := strings.Cut(action, " ")
			return slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, verb)
		})
	}
	scan("HEAD", func(action string) bool {
		return strings.HasSuffix(action, "(reword)") || strings.HasSuffix(action, "(squash)")
	})
	return made, logged
}

// headEdits maps each path that differs between two commits to how it does.
func (r *Repo) headEdits(ctx context.Context, from, to string) (map[string]Edit, error) {
	byPath := map[string]Edit{}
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
	edits, _ := parseRaw(out)
	for _, e := range edits {
		byPath[e.Path] = e
	}
	return byPath, err
}

func (r *Repo) has(ctx context.Context, object string) bool {
	_, err := r.private(ctx, invocation{}, "cat-file", "-e", object)
	return err == nil
}

// stashedSince is the set of paths in the stashes made since a mark.
func (r *Repo) stashedSince(ctx context.Context, since record.Mark) map[string]bool {
	out, _ := r.read(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%ct %H", "refs/stash", "--") // git fails if there is no stash
	var paths []string
	for line := range strings.Lines(out) {
		stamp, stash, _ := strings.Cut(strings.TrimSpace(line), " ")
		if at, _ := strconv.ParseInt(stamp, 10, 64); at >= since.At.Unix() {
			names, _ := r.read(ctx, "stash", "show", "--include-untracked", "--name-only", "-z", stash)
			paths = append(paths, records(names)...)
		}
	}
	return lists.Set(paths)
}

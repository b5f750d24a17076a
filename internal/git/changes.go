package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"prism/internal/lists"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// Change is what a Story has done to a work tree since a mark.
type Change struct {
	change.Changes
	repo *Repo
	now  Snapshot
	// before maps each changed path to what it would hold today without the Story.
	before map[string]version
	// after holds what they hold now, but for edits that were only undone and so leave no trace in a commit.
	after map[string]version
}

// Change compares a snapshot with a mark.
//
// A path's starting point is HEAD, with the Story's own commits undone and the edits that were
// uncommitted at the mark put back. So whatever a pull or a rebase brought in is on both sides.
func (r *Repo) Change(ctx context.Context, since record.Mark, now Snapshot) (*Change, error) {
	own, err := r.ownEdits(ctx, since, now)
	moved, movedErr := r.headEdits(ctx, since.Head, now.Head)
	if err = errors.Join(err, movedErr); err != nil {
		return nil, err
	}
	c := &Change{repo: r, now: now, before: map[string]version{}, after: map[string]version{}}
	stashed := sync.OnceValue(func() map[string]bool { return r.stashedSince(ctx, since) })
	undo := map[string][]Edit{}
	candidates := map[string]Dirty{}
	for _, e := range own {
		undo[e.Path] = append(undo[e.Path], e)
		if head, differs := moved[e.Path]; differs && !hasPart(e.Path, ownFolders) {
			candidates[e.Path] = Dirty{AtHead: head.To, Now: head.To}
		}
	}
	for file, dirty := range now.Dirty {
		candidates[file] = dirty
	}
	for file, dirty := range candidates {
		before := dirty.AtHead
		for _, e := range undo[file] {
			before = r.replay(ctx, before, e.To, e.From)
		}
		earlier, wasDirty := since.Modified[file]
		atMark := dirty.AtHead
		if head, differs := moved[file]; differs {
			atMark = head.From
		}
		if wasDirty && earlier != dirty.Now && stashed()[file] {
			wasDirty = r.replay(ctx, dirty.Now, atMark, earlier) == dirty.Now // only if the stash was applied again
		}
		if wasDirty {
			before = r.replay(ctx, before, atMark, earlier)
		}
		if before == dirty.Now {
			continue
		}
		c.before[file], c.after[file] = before, dirty.Now
		if dirty.Now != dirty.AtHead {
			c.Uncommitted = append(c.Uncommitted, file)
			if wasDirty && (before != dirty.AtHead || earlier == atMark) { // the latter: an edit that is only staged
				c.Mixed = append(c.Mixed, file)
			}
		}
	}
	c.addReverted(since, moved, stashed)
	c.Paths = sortedKeys(c.before)
	slices.Sort(c.Uncommitted)
	slices.Sort(c.Mixed)
	return c, nil
}

// addReverted counts edits that were there at the mark and are gone now, unless they went into a stash.
func (c *Change) addReverted(since record.Mark, moved map[string]Edit, stashed func() map[string]bool) {
	byproducts := lists.Set(c.now.Byproducts)
	for file, earlier := range since.Modified {
		_, dirty := c.now.Dirty[file]
		_, committed := moved[file]
		_, byproduct := covering(byproducts, file)
		if !dirty && !committed && !byproduct && earlier != "" && !stashed()[file] {
			c.before[file] = earlier
		}
	}
}

// replay makes the change from one version to another on a third. Where they clash, the change wins.
func (r *Repo) replay(ctx context.Context, onto, from, to version) version {
	isText := func(v version) bool { return strings.HasPrefix(v, "100") }
	switch {
	case from == to:
		return onto
	case onto == from || onto == to || !isText(onto) || !isText(from) || !isText(to):
		return to
	}
	merged, err := r.mergeFiles(ctx, onto, from, to)
	if err != nil {
		return to // binary files cannot be merged
	}
	return versionOf(to[:len(modeFile)], merged)
}

func (r *Repo) mergeFiles(ctx context.Context, versions ...version) (string, error) {
	folder, err := os.MkdirTemp("", "prism-merge")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	args := []string{"merge-file", "--stdout", "--theirs"}
	for i, v := range versions {
		content, err := r.private(ctx, invocation{}, "cat-file", "blob", objectOf(v))
		args = append(args, filepath.Join(folder, strconv.Itoa(i)))
		if err = errors.Join(err, os.WriteFile(args[len(args)-1], []byte(content), 0o600)); err != nil {
			return "", err
		}
	}
	merged, err := r.read(ctx, args...)
	if err != nil {
		return "", err
	}
	return r.store(ctx, merged)
}

// Without returns the ID of the tree as it would be without the change, but for the paths to keep.
func (c *Change) Without(ctx context.Context, keep func(path string) bool) (string, error) {
	undone := map[string]version{}
	var suspect []string
	for file, before := range c.before {
		if keep != nil && keep(file) {
			continue
		}
		undone[file] = before
		if before != c.now.Dirty[file].AtHead && before != "" && !strings.HasPrefix(before, modeSubmodule) {
			suspect = append(suspect, file)
		}
	}
	if len(suspect) > 0 {
		// The content of an uncommitted file goes when .prism/local is deleted. HEAD's is the next best.
		var objects strings.Builder
		for _, file := range suspect {
			objects.WriteString(objectOf(undone[file]) + "\n")
		}
		out, err := c.repo.private(ctx, invocation{stdin: objects.String()}, "cat-file", "--batch-check")
		if err != nil {
			return "", err
		}
		for i, line := range slices.Collect(strings.Lines(out)) {
			if strings.HasSuffix(line, " missing\n") {
				undone[suspect[i]] = c.now.Dirty[suspect[i]].AtHead
			}
		}
	}
	return c.repo.variant(ctx, c.now.ID, undone)
}

// Edits lists the change as its commits will hold it.
func (c *Change) Edits() []Edit {
	var edits []Edit
	for _, file := range sortedKeys(c.after) {
		from := c.before[file]
		if slices.Contains(c.Mixed, file) {
			from = c.now.Dirty[file].AtHead
		}
		edits = append(edits, Edit{file, from, c.after[file]})
	}
	return edits
}

// Diff is the change as text.
func (c *Change) Diff(ctx context.Context) ([]change.FileDiff, error) {
	before, err := c.Without(ctx, nil)
	if err != nil {
		return nil, err
	}
	return c.repo.Diff(ctx, before, c.now.ID)
}

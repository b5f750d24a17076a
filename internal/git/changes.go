package git

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"prism/internal/lists"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// Change is what a Story has done to a work tree since a mark.
type Change struct {
	change.Changes
	repo *Repo
	now  Snapshot
}

// Change compares a snapshot with its Story's base, or with the mark of an earlier snapshot.
//
// A path's starting point is HEAD, with the Story's own commits undone and its changes up to the mark put back.
// So whatever came from the upstream is on both sides.
func (r *Repo) Change(ctx context.Context, since record.Mark, now Snapshot) (*Change, error) {
	if since.At.Equal(now.Began) {
		since.Modified = now.Beneath // the rest was the person's, and is on neither side
	}
	own, err := r.ownEdits(ctx, since, now.Head)
	moved, movedErr := r.headEdits(ctx, since.Head, now.Head)
	if err = errors.Join(err, movedErr); err != nil {
		return nil, err
	}
	undo := map[string][]record.Edit{}
	for _, edit := range own {
		undo[edit.Path] = append(undo[edit.Path], edit)
	}
	candidates := maps.Clone(now.Dirty)
	clean := lists.Filter(slices.Concat(sortedKeys(undo), sortedKeys(since.Modified)), func(file string) bool {
		_, dirty := candidates[file]
		return !dirty && !isOwn(file)
	})
	atHead, err := r.versionsIn(ctx, now.Head, clean)
	for _, file := range clean {
		candidates[file] = Dirty{AtHead: atHead[file], Now: atHead[file]}
	}
	c := &Change{repo: r, now: now}
	for _, file := range sortedKeys(candidates) {
		dirty := candidates[file]
		before, atMark := dirty.AtHead, dirty.AtHead
		for _, edit := range undo[file] {
			before, _ = r.merge(ctx, before, edit.To, edit.From)
		}
		if edit, differs := moved[file]; differs {
			atMark = edit.From
		}
		if earlier, modified := since.Modified[file]; modified {
			before, _ = r.merge(ctx, before, atMark, earlier)
		}
		if before == dirty.Now {
			continue
		}
		c.Paths, c.Edits = append(c.Paths, file), append(c.Edits, record.Edit{Path: file, From: before, To: dirty.Now})
		if dirty.Now != dirty.AtHead {
			c.Uncommitted = append(c.Uncommitted, file)
		}
	}
	return c, err
}

// Without returns the ID of the tree as it would be without the change, but for the paths to keep.
func (c *Change) Without(ctx context.Context, keep func(path string) bool) (string, error) {
	undone := map[string]version{}
	var stored []string
	for _, edit := range c.Edits {
		if keep != nil && keep(edit.Path) {
			continue
		}
		undone[edit.Path] = edit.From
		if edit.From != c.now.Dirty[edit.Path].AtHead && edit.From != "" && !strings.HasPrefix(edit.From, modeSubmodule) {
			stored = append(stored, edit.Path)
		}
	}
	missing, err := c.repo.missing(ctx, lists.Map(stored, func(file string) version { return undone[file] }))
	if err != nil {
		return "", err
	}
	for _, file := range stored {
		if missing[objectOf(undone[file])] { // it went with .prism/local. HEAD's is the next best
			undone[file] = c.now.Dirty[file].AtHead
		}
	}
	return c.repo.variant(ctx, c.now.ID, undone)
}

// missing is the set of those versions' objects that are nowhere to be had.
func (r *Repo) missing(ctx context.Context, versions []version) (map[string]bool, error) {
	if len(versions) == 0 {
		return nil, nil
	}
	objects := invocation{stdin: strings.Join(lists.Map(versions, objectOf), "\n") + "\n"}
	out, err := r.private(ctx, objects, "cat-file", "--batch-check")
	missing := map[string]bool{}
	for line := range strings.Lines(out) {
		if object, absent := strings.CutSuffix(line, " missing\n"); absent {
			missing[object] = true
		}
	}
	return missing, err
}

// Diff is the change as text.
func (c *Change) Diff(ctx context.Context) ([]change.FileDiff, error) {
	before, err := c.Without(ctx, nil)
	if err != nil {
		return nil, err
	}
	return c.repo.Diff(ctx, before, c.now.ID)
}

// Vanished lists the paths of those edits of which a snapshot has nothing left.
func (r *Repo) Vanished(ctx context.Context, edits []record.Edit, now Snapshot) (paths []string, err error) {
	edits = lists.Filter(edits, func(edit record.Edit) bool {
		dirty, isDirty := now.Dirty[edit.Path]
		return !isDirty || dirty.Now != edit.To
	})
	present, err := r.versionsIn(ctx, now.ID, record.PathsOf(edits))
	for _, edit := range edits {
		gone := present[edit.Path] == edit.From || present[edit.Path] == "" && edit.To != ""
		if !gone && present[edit.Path] != edit.To && isFile(edit.To) {
			texts := lists.Map([]version{edit.From, edit.To, present[edit.Path]}, func(v version) string {
				content, _ := r.Content(ctx, v) // what went with .prism/local can be judged only as a whole
				return string(content.Data)
			})
			gone = change.Vanished(texts[0], texts[1], texts[2])
		}
		if gone {
			paths = append(paths, edit.Path)
		}
	}
	return paths, err
}

package git

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/local"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// sortEarlier takes the edits from before the Story out of its paths.
func (s *sorter) sortEarlier(ctx context.Context, paths map[string]change.Path) error {
	base := s.scope.Base
	if base == nil {
		return nil
	}
	if s.Began = base.At; len(base.Modified) == 0 {
		return nil
	}
	if err := s.Keep(s.scope.Story, slices.Collect(maps.Values(base.Modified))); err != nil {
		return err
	}
	moved, err := s.headEdits(ctx, base.Head, s.Head)
	if err != nil {
		return err
	}
	stashed := sync.OnceValue(func() map[string]bool { return s.stashedSince(ctx, *base) })
	s.Beneath = s.verifiedBeneath()
	if err := s.sortRenamed(ctx, paths, moved); err != nil {
		return err
	}
	undone := map[string]version{}
	for _, file := range sortedKeys(base.Modified) {
		dirty, isDirty := s.Dirty[file]
		earlier, atBase := base.Modified[file], dirty.AtHead
		if edit, differs := moved[file]; differs {
			atBase = edit.From
		} else if _, changed := paths[file]; !changed && earlier != "" {
			undone[file] = earlier
		}
		if _, beneath := s.Beneath[file]; beneath || !isDirty {
			continue
		}
		// What the file would hold today without the Story. A pull may have changed it, or a commit taken the edit.
		theirs, _ := s.merge(ctx, earlier, atBase, dirty.AtHead)
		p, own := paths[file], dirty.Now
		dirty.Restaged = dirty.Staged && !s.stagedBefore(file, dirty)
		switch {
		case theirs != dirty.Now && s.stagedBefore(file, dirty) && isFile(dirty.InIndex) && s.isFolder(file):
			p.Earlier = record.Overlap // the index cannot hold both the person's file and the Story's folder
		case theirs == dirty.AtHead || theirs != dirty.Now && stashed()[file] && !s.holds(ctx, dirty, theirs):
			dirty.Shared = earlier == atBase || s.stagedBefore(file, dirty) // then the person's edit is only in the index
			s.Dirty[file] = dirty
			continue
		case theirs == dirty.Now:
			p.Earlier = record.Earlier
		default:
			var clean bool
			if own, clean = s.merge(ctx, dirty.AtHead, theirs, dirty.Now); !clean {
				p.Earlier = record.Overlap
			} else if p.Earlier = record.EarlierLines; own == dirty.Now {
				dirty.Shared = s.stagedBefore(file, dirty) // the index has the last copy of the person's edit
				s.Dirty[file], s.Lost = dirty, append(s.Lost, file)
				continue
			}
		}
		reason := s.scope.WhyLeftOut(p)
		if reason == "" {
			continue
		}
		if s.leaveOut(file, reason); reason == record.EarlierLines {
			dirty.Now, dirty.Shared = own, true
			s.Dirty[file] = dirty
		} else {
			delete(s.Dirty, file)
		}
	}
	now, err := s.onDisk(ctx, undone)
	for _, file := range sortedKeys(undone) {
		if objectOf(now[file]) != objectOf(undone[file]) && !stashed()[file] {
			s.Lost = append(s.Lost, file)
		}
	}
	return err
}

// stagedBefore reports whether the index has of a file what a person had there when the Story began.
func (s *sorter) stagedBefore(file string, dirty Dirty) bool {
	if s.scope.Base == nil || !dirty.Staged {
		return false
	}
	earlier, modified := s.scope.Base.Modified[file]
	staged, inPart := s.scope.Base.Staged[file]
	return modified && dirty.InIndex == earlier || inPart && dirty.InIndex == staged
}

func (r *Repo) isFolder(file string) bool {
	info, err := r.lstat(file)
	return err == nil && info.IsDir()
}

// holds reports whether a dirty file has all of the change from HEAD to a version.
func (r *Repo) holds(ctx context.Context, dirty Dirty, v version) bool {
	merged, _ := r.merge(ctx, dirty.Now, dirty.AtHead, v)
	return merged == dirty.Now
}

// verifiedBeneath finds the earlier edits that are closed Stories' work. Where Prism does not commit,
// the next Story builds on that work as it would on a commit.
func (s *sorter) verifiedBeneath() map[string]version {
	beneath := map[string]version{}
	for _, edit := range s.awaitingCommit() {
		if earlier, modified := s.scope.Base.Modified[edit.Path]; modified && earlier == edit.To {
			beneath[edit.Path] = earlier
		}
	}
	if len(beneath) == 0 || s.scope.Settings.Commits() && s.Writable() {
		return nil
	}
	return beneath
}

// keepOnlyVerified makes the tree HEAD with a closed Story's change, whatever has happened to the files since.
func (s *sorter) keepOnlyVerified(ctx context.Context) error {
	if err := s.requireVerifiedText(ctx); err != nil {
		return err
	}
	atHead, err := s.versionsIn(ctx, s.Head, record.PathsOf(s.scope.Verified))
	verified := map[string]Dirty{}
	for _, edit := range s.scope.Verified {
		dirty, isDirty := s.Dirty[edit.Path]
		if !isDirty {
			dirty = Dirty{AtHead: atHead[edit.Path], InIndex: atHead[edit.Path], Now: atHead[edit.Path]}
		}
		merged, clean := s.merge(ctx, dirty.AtHead, edit.From, edit.To)
		if strings.HasPrefix(edit.To, modeSubmodule) && !dirty.Unfinished {
			merged, clean = dirty.Now, true // its own commit has been made since
		}
		if !clean {
			s.Conflicts = append(s.Conflicts, edit.Path)
		}
		if dirty.Shared = dirty.Now != merged; dirty.Shared && isDirty {
			s.leaveOut(edit.Path, record.EarlierLines)
		}
		included := s.scope.WhyLeftOut(change.Path{Name: edit.Path, Earlier: record.Earlier}) == ""
		dirty.Now, dirty.Shared = merged, dirty.Shared || !included && s.stagedBefore(edit.Path, dirty)
		verified[edit.Path] = dirty
		delete(s.Dirty, edit.Path)
	}
	for file := range s.Dirty {
		s.leaveOut(file, record.Earlier)
	}
	s.Dirty = verified
	return err
}

// requireVerifiedText fails if a closed Story's change went with .prism/local, and the files no longer have it either.
func (s *sorter) requireVerifiedText(ctx context.Context) error {
	edits := lists.Filter(s.scope.Verified, func(edit record.Edit) bool {
		return edit.To != "" && !strings.HasPrefix(edit.To, modeSubmodule) && edit.To != s.Dirty[edit.Path].Now
	})
	missing, err := s.missing(ctx, lists.Map(edits, func(edit record.Edit) version { return edit.To }))
	if err != nil {
		return err
	}
	edits = lists.Filter(edits, func(edit record.Edit) bool { return missing[objectOf(edit.To)] })
	before := map[string]version{}
	for _, edit := range edits {
		before[edit.Path] = edit.From
	}
	now, err := s.onDisk(ctx, before) // this stores it again, if the file still has it
	edits = lists.Filter(edits, func(edit record.Edit) bool { return objectOf(now[edit.Path]) != objectOf(edit.To) })
	if err != nil || len(edits) == 0 {
		return err
	}
	return fault.Fail("git status", "nothing was committed: the verified text of %s went with %s, and is not on disk. "+
		"Commit the change by hand, with the trailer `%s: %s`",
		prose.SomeOf(record.PathsOf(edits), 5), local.Name, change.Trailer, s.scope.Story)
}

// stashedSince is the set of paths in the stashes made since a mark.
func (r *Repo) stashedSince(ctx context.Context, since record.Mark) map[string]bool {
	// git fails if there is no stash.
	out, _ := r.read(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%ct %H", "refs/stash", "--")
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

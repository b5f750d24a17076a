package git

import (
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"time"

	"prism/internal/lists"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// Snapshot is a work tree's content: HEAD, and what differs from it.
type Snapshot struct {
	change.Tree
	Dirty map[string]Dirty `json:"dirty"`
	// Inner holds what is dirty inside submodules.
	Inner map[string]Dirty `json:"inner,omitempty"`
}

// Snapshot reads the work tree, leaving out untracked byproducts. It costs one git status, and little
// more, since only the folders with changes are written again.
func (r *Repo) Snapshot(ctx context.Context, byproducts []string) (Snapshot, error) {
	taken := time.Now()
	status, err := r.status(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	s := Snapshot{Dirty: status.dirty, Inner: map[string]Dirty{}}
	s.Mark = record.Mark{Root: r.Root, Branch: status.branch, Head: status.head, At: taken, Modified: map[string]string{}}
	known, seen := lists.Set(byproducts), map[string]bool{}
	for file, dirty := range s.Dirty {
		if entry, covered := covering(known, file); covered && dirty.Untracked {
			seen[entry] = true
			delete(s.Dirty, file)
		}
	}
	s.Byproducts = sortedKeys(seen)
	if err := errors.Join(r.readFiles(ctx, s.Dirty), r.readSubmodules(ctx, &s, byproducts)); err != nil {
		return Snapshot{}, err
	}
	overlay := map[string]version{}
	for file, dirty := range s.Dirty {
		if dirty.Now == dirty.AtHead && !dirty.Staged {
			delete(s.Dirty, file)
			continue
		}
		s.Modified[file], overlay[file] = dirty.Now, dirty.Now
	}
	for _, folder := range ownFolders {
		overlay[path.Join(r.Project(), folder)] = ""
	}
	s.ID, err = r.overlay(ctx, s.Head, overlay)
	return s, err
}

func (r *Repo) submodule(folder string) *Repo {
	inner := at(filepath.Join(r.Root, folder))
	if inner != nil {
		inner.Local = r.Local
	}
	return inner
}

// readSubmodules stands a submodule for its commit or, while it has uncommitted work, for its own snapshot.
func (r *Repo) readSubmodules(ctx context.Context, s *Snapshot, byproducts []string) error {
	for folder, entry := range s.Dirty {
		if entry.mode != modeSubmodule || r.submodule(folder) == nil {
			continue
		}
		var within []string
		for _, byproduct := range byproducts {
			if relative, inside := strings.CutPrefix(byproduct, folder+"/"); inside {
				within = append(within, relative)
			}
		}
		inner, err := r.submodule(folder).Snapshot(ctx, within)
		if err != nil {
			return err
		}
		entry.Now, entry.Unfinished = versionOf(modeSubmodule, inner.Head), len(inner.Dirty) > 0
		if entry.Unfinished {
			entry.Now = versionOf(modeSubmodule, inner.ID)
		}
		s.Dirty[folder] = entry
		for file, dirty := range inner.Files() {
			s.Inner[folder+"/"+file] = dirty
		}
		for _, byproduct := range inner.Byproducts {
			s.Byproducts = append(s.Byproducts, folder+"/"+byproduct)
		}
	}
	return nil
}

// Files is every dirty file, in submodules too.
func (s Snapshot) Files() map[string]Dirty {
	files := maps.Clone(s.Inner)
	if files == nil {
		files = map[string]Dirty{}
	}
	for file, dirty := range s.Dirty {
		if !strings.HasPrefix(dirty.Now, modeSubmodule) {
			files[file] = dirty
		}
	}
	return files
}

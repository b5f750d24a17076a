package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/lists"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// Snapshot is a work tree as far as it is a Story's.
type Snapshot struct {
	change.Tree
	// Dirty holds the Story's paths that differ from HEAD, and Inner what is dirty inside submodules.
	Dirty map[string]Dirty `json:"dirty"`
	Inner map[string]Dirty `json:"inner,omitempty"`
	// Began is the time of the Story's base. Beneath holds those of Dirty's versions at that time that were
	// the verified work of earlier Stories, which nobody has committed.
	Began   time.Time          `json:"began"`
	Beneath map[string]version `json:"beneath,omitempty"`
	// Dependencies are the paths that no tree holds, and that a copy needs all the same.
	Dependencies []string `json:"dependencies,omitempty"`
}

// sorter puts each changed path into a snapshot, or among what is left out.
type sorter struct {
	*disk
	Snapshot
	scope      change.Scope
	byproducts map[string]bool
	// ignored holds the paths in Dirty that git ignores.
	ignored map[string]bool
	// unseen is the base's Ignored.
	unseen map[string]bool
	// projects remembers, for each folder, the one of the nearest Prism project.
	projects map[string]string
}

// Snapshot reads the work tree. It costs one git status and little more, since only the folders with changes
// are written again. It writes nothing to git's own folder.
func (r *Repo) Snapshot(ctx context.Context, scope change.Scope) (Snapshot, error) {
	taken := time.Now()
	status, err := r.status(ctx)
	if err == nil {
		err = r.addUnwatched(ctx, &status)
	}
	if err != nil {
		return Snapshot{}, err
	}
	s := &sorter{
		disk: r.openDisk(status), scope: scope, byproducts: lists.Set(scope.Byproducts),
		ignored: map[string]bool{}, projects: map[string]string{},
	}
	if scope.Base != nil {
		s.unseen = lists.Set(scope.Base.Ignored)
	}
	s.Dirty, s.Inner, s.Conflicts = status.dirty, map[string]Dirty{}, status.conflicts
	s.Mark = record.Mark{Story: scope.Story, Root: r.Root, Branch: status.branch, Head: status.head, At: taken}
	for _, folder := range status.repositories {
		if role, _ := change.WellKnown(folder, false); role == change.NoRole {
			s.leaveOut(folder, scope.WhyLeftOut(change.Path{Name: folder, Repository: true}))
		}
	}
	s.sortIgnored(status.ignored)
	paths := s.sortBeforeReading()
	s.rememberUnseen()
	if err := errors.Join(s.storeAll(ctx, s.Dirty), s.readSubmodules(ctx), s.save()); err != nil {
		return Snapshot{}, err
	}
	if scope.Verified != nil {
		err = s.keepOnlyVerified(ctx)
	} else {
		err = s.sortEarlier(ctx, paths)
	}
	if err != nil {
		return Snapshot{}, err
	}
	return s.finish(ctx)
}

func (s *sorter) leaveOut(file string, reason record.Reason) {
	s.LeftOut = append(s.LeftOut, record.LeftOut{Path: file, Reason: reason})
}

// sortBeforeReading leaves out what is none of the Story's whatever it holds, so that it need not be stored.
// It returns what it has learned of the rest.
func (s *sorter) sortBeforeReading() map[string]change.Path {
	paths := map[string]change.Path{}
	for file, dirty := range s.Dirty {
		p := change.Path{
			Name: file, New: dirty.AtHead == "", Untracked: dirty.Untracked && dirty.AtHead == "",
			Byproduct: isWithin(s.byproducts, file), Ignored: s.ignored[file],
		}
		if p.New && s.wasUnseen(file) {
			p.Earlier = record.Earlier
		}
		const irregular = fs.ModeDevice | fs.ModeCharDevice | fs.ModeNamedPipe | fs.ModeSocket
		info, err := s.lstat(file)
		if err == nil && info.Mode()&irregular != 0 { // a sandbox masks files so
			delete(s.Dirty, file)
			continue
		}
		reason, top := record.Cache, file
		if role, folder := change.WellKnown(file, false); p.Untracked && role != change.NoRole && !s.scope.Reaches(file) {
			if top = folder; role == change.Dependencies {
				s.Dependencies = append(s.Dependencies, top)
			}
		} else {
			if p.InAnotherProject = s.inAnotherProject(path.Dir(file)); s.mayBeTaken(p) {
				p.Content = s.contentOf(file)
			}
			reason = s.scope.WhyLeftOut(p)
		}
		if paths[file] = p; reason != "" {
			s.leaveOut(top, reason)
			delete(s.Dirty, file)
		}
	}
	return paths
}

// mayBeTaken reports whether a new file could be the Story's, so that its content has to be looked at.
func (s *sorter) mayBeTaken(p change.Path) bool {
	return p.New && (!p.Byproduct || !p.Untracked) || s.scope.Reaches(p.Name)
}

// isWithin reports whether a set has a path, or a folder above it.
func isWithin(set map[string]bool, file string) bool {
	for ; file != "." && len(set) > 0; file = path.Dir(file) {
		if set[file] {
			return true
		}
	}
	return false
}

// inAnotherProject reports whether the nearest Prism project around a folder is not this one.
func (s *sorter) inAnotherProject(folder string) bool {
	nearest := s.projectOf(folder)
	return nearest != "" && nearest != s.Project()
}

func (s *sorter) projectOf(folder string) string {
	if project, known := s.projects[folder]; known {
		return project
	}
	has := func(name string) bool { _, err := s.lstat(path.Join(folder, name)); return err == nil }
	switch {
	case folder == s.Project() || has(".prism/config.yaml") || has(".prism/local") && has(".beads"):
		s.projects[folder] = folder
	case folder != ".":
		s.projects[folder] = s.projectOf(path.Dir(folder))
	}
	return s.projects[folder]
}

// finish writes the tree.
func (s *sorter) finish(ctx context.Context) (Snapshot, error) {
	s.Mark.Modified, s.Staged = map[string]version{}, map[string]version{}
	for file, dirty := range s.Dirty {
		if dirty.Now == dirty.AtHead && !dirty.Staged {
			delete(s.Dirty, file)
			continue
		}
		s.Mark.Modified[file] = s.withExecutableBit(ctx, file)
		if s.scope.Base == nil && dirty.Staged && dirty.InIndex != dirty.Now {
			s.Staged[file] = dirty.InIndex
		}
	}
	overlay := maps.Clone(s.Mark.Modified)
	for _, folder := range ownFolders {
		overlay[path.Join(s.Project(), folder)] = ""
	}
	slices.SortFunc(s.LeftOut, func(a, b record.LeftOut) int { return strings.Compare(a.Path, b.Path) })
	s.LeftOut, s.Dependencies = slices.Compact(s.LeftOut), slices.Compact(slices.Sorted(slices.Values(s.Dependencies)))
	var err error
	s.ID, err = s.overlay(ctx, s.Head, overlay)
	if s.scope.Base == nil && s.scope.Story != "" { // it may become the Story's base
		err = errors.Join(err, s.Keep(s.scope.Story, slices.Collect(maps.Values(s.Mark.Modified))))
	}
	return s.Snapshot, err
}

// withExecutableBit is a path's version. A new script that runs here would not in a clone, if git ignores modes.
// So its mode is left out, unless somebody has included it.
func (s *sorter) withExecutableBit(ctx context.Context, file string) version {
	dirty := s.Dirty[file]
	info, err := s.lstat(file)
	if err != nil || dirty.AtHead != "" || !strings.HasPrefix(dirty.Now, modeFile) || info.Mode()&0o100 == 0 ||
		s.heedsModes(ctx) || !bytes.HasPrefix(s.startOf(file), []byte("#!")) {
		return dirty.Now
	}
	if s.scope.Reaches(file) {
		dirty.Now = versionOf(modeProgram, objectOf(dirty.Now))
		s.Dirty[file] = dirty
	} else {
		s.leaveOut(file, record.Executable)
	}
	return dirty.Now
}

func (r *Repo) submodule(folder string) *Repo {
	inner := at(filepath.Join(r.Root, folder))
	if inner != nil {
		inner.Local = r.Local
	}
	return inner
}

// readSubmodules stands a submodule for its commit or, while it has uncommitted work, for its own snapshot.
func (s *sorter) readSubmodules(ctx context.Context) error {
	for folder, entry := range s.Dirty {
		if entry.mode != modeSubmodule || s.submodule(folder) == nil {
			continue
		}
		var within change.Scope
		for _, byproduct := range s.scope.Byproducts {
			if relative, inside := strings.CutPrefix(byproduct, folder+"/"); inside {
				within.Byproducts = append(within.Byproducts, relative)
			}
		}
		inner, err := s.submodule(folder).Snapshot(ctx, within)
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
		for _, left := range inner.LeftOut {
			s.leaveOut(folder+"/"+left.Path, left.Reason)
		}
	}
	return nil
}

// Files is every dirty file, in submodules too.
func (s Snapshot) Files() map[string]Dirty {
	files := map[string]Dirty{}
	maps.Copy(files, s.Inner)
	for file, dirty := range s.Dirty {
		if !strings.HasPrefix(dirty.Now, modeSubmodule) {
			files[file] = dirty
		}
	}
	return files
}

// Uncommitted lists what a commit of the snapshot would change.
func (s Snapshot) Uncommitted() []record.Edit { return s.editsOver(nil) }

// Awaiting is the same, once the earlier Stories whose work lies Beneath have been committed.
func (s Snapshot) Awaiting() []record.Edit { return s.editsOver(s.Beneath) }

func (s Snapshot) editsOver(beneath map[string]version) (edits []record.Edit) {
	for _, file := range sortedKeys(s.Dirty) {
		from, built := beneath[file]
		if !built {
			from = s.Dirty[file].AtHead
		}
		if now := s.Dirty[file].Now; now != from {
			edits = append(edits, record.Edit{Path: file, From: from, To: now})
		}
	}
	return edits
}

// Folders is the set of folders in a tree, with "." for its top.
func (r *Repo) Folders(ctx context.Context, tree string) (map[string]bool, error) {
	out, err := r.private(ctx, invocation{}, "ls-tree", "-r", "-d", "-z", "--name-only", tree)
	return lists.Set(append(records(out), ".")), err
}

package git

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"prism/internal/lists"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

const (
	// mostIgnoredKept bounds what a mark remembers. Past it, only their times tell new files from old.
	mostIgnoredKept = 300
	// mostWalked bounds the search for new files in an ignored folder. Past it, the folder is taken for data.
	mostWalked = 20_000
)

// sortIgnored tells the ignored files that were made during the Story from those that the project had.
func (s *sorter) sortIgnored(entries []string) {
	s.Ignored = []string{}
	for _, entry := range wholeEnvironments(entries) {
		role, _ := change.WellKnown(entry, true)
		if _, err := s.lstat(path.Join(entry, "pyvenv.cfg")); err == nil {
			role = change.Dependencies // a Python environment, by whatever name
		}
		if role == change.NoRole || role == change.Output {
			s.Ignored = append(s.Ignored, entry)
		}
		included, isNew := s.scope.Reaches(entry), s.isNew(entry)
		switch {
		case included && (role == change.NoRole || role == change.Output):
			s.addIgnored(entry, isNew)
		case role == change.NoRole && isNew:
			s.leaveOut(entry, record.Ignored)
		case role == change.NoRole:
			s.walkFiles(entry, func(file string, info fs.FileInfo) {
				switch {
				case !s.writtenSinceBase(info):
				case file == entry:
					s.leaveOut(file, record.IgnoredBefore)
				default:
					s.leaveOut(file, record.Ignored)
				}
			})
		case role == change.Output && isNew:
			s.leaveOut(entry, record.BuildOutput)
		}
		if role == change.Dependencies || role == change.NoRole && !isNew {
			s.Dependencies = append(s.Dependencies, entry)
		}
	}
}

// rememberUnseen adds to a mark the files that it leaves out unread.
// They do not become the Story's when that reason ends.
func (s *sorter) rememberUnseen() {
	for _, left := range s.LeftOut {
		if s.scope.Base == nil && left.Reason != record.Cache && left.Reason != record.Byproduct {
			s.Ignored = append(s.Ignored, left.Path)
		}
	}
	if len(s.Ignored) > mostIgnoredKept {
		s.Ignored = nil
	}
}

// wasUnseen reports whether a file was there before the Story, though ignored or left out.
func (s *sorter) wasUnseen(file string) bool {
	if s.unseen[file] || !isWithin(s.unseen, file) {
		return s.unseen[file]
	}
	info, err := s.lstat(file)
	return err == nil && !s.writtenSinceBase(info)
}

// wholeEnvironments puts a Python environment in place of its parts. Git lists those if it ignores itself.
func wholeEnvironments(entries []string) []string {
	for _, entry := range entries {
		if folder := path.Dir(entry); path.Base(entry) == "pyvenv.cfg" && folder != "." {
			entries = append(lists.Filter(entries, func(each string) bool { return path.Dir(each) != folder }), folder)
		}
	}
	return entries
}

// isNew reports whether an ignored file or folder was not there, or not ignored, when the Story began.
func (s *sorter) isNew(entry string) bool {
	switch base := s.scope.Base; {
	case base == nil:
		return false
	case base.Ignored != nil:
		return !slices.ContainsFunc(base.Ignored, func(old string) bool { return change.Covers(old, entry) })
	default:
		info, err := s.lstat(entry)
		return err == nil && !info.IsDir() && s.writtenSinceBase(info)
	}
}

func (s *sorter) writtenSinceBase(info fs.FileInfo) bool {
	return s.scope.Base != nil && info.ModTime().After(s.scope.Base.At)
}

// addIgnored treats the files of an ignored path like any untracked ones, since somebody has included some.
// Those that the project had before take a person's word.
func (s *sorter) addIgnored(entry string, isNew bool) {
	s.walkFiles(entry, func(file string, info fs.FileInfo) {
		_, listed := s.Dirty[file]
		byPerson := s.scope.WhyLeftOut(change.Path{Name: file, Earlier: record.Earlier}) == ""
		switch {
		case listed:
		case isNew || byPerson || s.writtenSinceBase(info):
			s.Dirty[file], s.ignored[file] = Dirty{Untracked: true}, true
		case s.scope.Reaches(file):
			s.leaveOut(file, record.Earlier)
		}
	})
}

// walkFiles visits the files at or below a path, but for those of dependencies, caches and other repositories.
func (s *sorter) walkFiles(entry string, visit func(file string, info fs.FileInfo)) {
	if s.scope.Base == nil {
		return
	}
	walked := 0
	_ = filepath.WalkDir(filepath.Join(s.Root, entry), func(found string, each fs.DirEntry, err error) error {
		if walked++; walked > mostWalked {
			return fs.SkipAll
		}
		if err != nil {
			return nil //nolint:nilerr // what cannot be read can be in no commit
		}
		role, _ := change.WellKnown(each.Name(), false)
		if each.IsDir() && (role != change.NoRole || at(found) != nil) {
			return fs.SkipDir
		}
		if info, err := each.Info(); err == nil && !each.IsDir() && role == change.NoRole {
			visit(filepath.ToSlash(found[len(s.Root)+1:]), info)
		}
		return nil
	})
}

// EmptyFolders lists those that a Story has made or emptied.
// No status shows them and no commit holds them, yet a check may need one.
func (r *Repo) EmptyFolders(ctx context.Context, now Snapshot) ([]record.LeftOut, error) {
	out, err := r.read(ctx, "ls-files", "-z", "--others", "--directory", "--exclude-standard")
	var empty []record.LeftOut
	folders := records(out)
	for file, dirty := range now.Dirty {
		if dirty.Now == "" && path.Dir(file) != "." {
			folders = append(folders, path.Dir(file))
		}
	}
	for _, entry := range lists.Unique(folders) {
		_ = fs.WalkDir(os.DirFS(r.Root), path.Clean(entry), func(folder string, each fs.DirEntry, err error) error {
			if err != nil || !each.IsDir() {
				return nil //nolint:nilerr // what cannot be read can be in no commit
			}
			if role, _ := change.WellKnown(folder, false); role != change.NoRole || isOwn(folder) || each.Name() == ".git" {
				return fs.SkipDir
			}
			inside, _ := os.ReadDir(filepath.Join(r.Root, folder))
			if info, err := each.Info(); err == nil && len(inside) == 0 && info.ModTime().After(now.Began) {
				empty = append(empty, record.LeftOut{Path: folder, Reason: record.EmptyFolder})
			}
			return nil
		})
	}
	return empty, err
}

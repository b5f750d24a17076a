package git

import (
	"bytes"
	"context"
	"os"
	"path/filepath"

	"prism/internal/gitignore"
)

// ExcludesFile is the user's own ignore file, if git's settings name one.
func (r *Repo) ExcludesFile(ctx context.Context) string { return r.Config(ctx, "core.excludesFile") }

// Ignores reports whether git ignores a path in the work tree, which need not exist: it may be about to become a file
// or a folder. Hooks ask, so it starts git only for an ignored path that git may track all the same.
func (r *Repo) Ignores(ctx context.Context, path, excludesFile string) bool {
	relative, err := filepath.Rel(r.Root, path)
	if err != nil || relative == "." || !filepath.IsLocal(relative) {
		return false
	}
	if inner, err := Find(filepath.Dir(path)); err == nil && inner.Root != r.Root { // a submodule has rules of its own
		return r.Ignores(ctx, inner.Root, excludesFile) || inner.Ignores(ctx, path, excludesFile)
	}
	info, err := os.Lstat(path)
	isNew, rules := err != nil, gitignore.Base(r.Common, excludesFile)
	matches := func(isFolder bool) bool {
		_, ignored := rules.Down(r.Root, filepath.ToSlash(relative), isFolder)
		return ignored
	}
	if isNew {
		return matches(false) || matches(true)
	}
	if !matches(info.IsDir()) {
		return false
	}
	if !r.mayTrack(filepath.ToSlash(relative)) {
		return true
	}
	ignored, _ := r.read(ctx, "check-ignore", "--", path) // git fails when nothing is ignored
	return ignored != ""
}

// mayTrack is false if a path is surely not in the index, which spells every path out
// unless it is of version 4 or split.
func (r *Repo) mayTrack(path string) bool {
	index, _ := os.ReadFile(filepath.Join(r.GitDir, "index"))
	shared, _ := filepath.Glob(filepath.Join(r.GitDir, "sharedindex.*"))
	spelled := bytes.HasPrefix(index, []byte("DIRC\x00\x00\x00\x02")) ||
		bytes.HasPrefix(index, []byte("DIRC\x00\x00\x00\x03"))
	return !spelled || len(shared) > 0 || bytes.Contains(index, []byte(path))
}

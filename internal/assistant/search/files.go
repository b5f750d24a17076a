// Package search finds files by name and by content, leaving out what git ignores.
package search

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sync/errgroup"

	"prism/internal/git"
	"prism/internal/gitignore"
)

// bulky folders are skipped outside a repository, where nothing else says what to skip.
var bulky = []string{"node_modules", ".venv", "venv", "__pycache__", ".cache", ".next", "build", "dist", "target"}

// Files lists the files under a folder, relative to it and in order. A folder that git ignores is listed when it
// is the one asked for. `git ls-files` would do, but it walks on one core.
func Files(ctx context.Context, folder string) ([]string, error) {
	if _, err := os.Stat(folder + "/."); err != nil {
		return nil, err
	}
	w := &walker{folder: folder, skipped: bulky}
	w.helpers.SetLimit(2 * runtime.GOMAXPROCS(0))
	var ignored gitignore.Rules
	if repo, err := git.Find(folder); err == nil {
		w.skipped = nil
		ignored = gitignore.Base(repo.Common, repo.ExcludesFile(ctx))
		if path, _ := filepath.Rel(repo.Root, folder); path != "." {
			ignored, _ = ignored.Down(repo.Root, filepath.ToSlash(path), true)
			w.base = filepath.ToSlash(path) + "/"
		}
	}
	var top listing
	w.walk(ctx, w.base, ignored, &top)
	_ = w.helpers.Wait() // a folder that cannot be read is left out
	return top.flatten(make([]string, 0, w.count.Load())), ctx.Err()
}

type walker struct {
	// base is the folder's path from the top of its work tree.
	folder, base string
	skipped      []string
	helpers      errgroup.Group
	count        atomic.Int64
}

// listing is a folder's own files, and its folders.
type listing struct {
	files   []string
	folders []*listing
}

func (l *listing) flatten(files []string) []string {
	files = append(files, l.files...)
	for _, folder := range l.folders {
		files = folder.flatten(files)
	}
	return files
}

func (w *walker) walk(ctx context.Context, path string, ignored gitignore.Rules, into *listing) {
	if ctx.Err() != nil {
		return
	}
	folder := w.folder + "/" + path[len(w.base):]
	entries, _ := os.ReadDir(folder)
	holds := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if path != w.base && holds(".git") {
		ignored = nil // a nested repository has rules of its own
	}
	if holds(gitignore.File) {
		ignored = ignored.With(folder+gitignore.File, path)
	}
	into.files = make([]string, 0, len(entries))
	for _, entry := range entries {
		name := entry.Name()
		switch inner := path + name; {
		case name == ".git" || ignored.Ignore(inner, name, entry.IsDir()):
		case !entry.IsDir():
			into.files = append(into.files, inner[len(w.base):])
		case !slices.Contains(w.skipped, name):
			below := new(listing)
			into.folders = append(into.folders, below)
			if descend := func() error { w.walk(ctx, inner+"/", ignored, below); return nil }; !w.helpers.TryGo(descend) {
				_ = descend()
			}
		}
	}
	w.count.Add(int64(len(into.files)))
}

// Named keeps the files that match a glob. One without a slash matches base names at any depth.
func Named(files []string, pattern string) ([]string, error) {
	if !doublestar.ValidatePattern(pattern) {
		return nil, fmt.Errorf("%q is not a glob: a bracket or brace is not closed", pattern)
	}
	byBase, wanted := !strings.Contains(pattern, "/"), gitignore.NewGlob(strings.TrimPrefix(pattern, "./"))
	return slices.DeleteFunc(files, func(file string) bool {
		if byBase {
			file = file[strings.LastIndexByte(file, '/')+1:]
		}
		return !wanted.Matches(file)
	}), nil
}

// Glob returns the first files under a folder that match, and whether there are more.
func Glob(ctx context.Context, folder, pattern string, limit int) (found []string, more bool, err error) {
	if found, err = Files(ctx, folder); err == nil {
		found, err = Named(found, pattern)
	}
	return found[:min(len(found), limit)], len(found) > limit, err
}

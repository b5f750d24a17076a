package tools

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"prism/internal/assistant/search"
	"prism/internal/secret"
)

const (
	mostResults    = 250
	mostContext    = 20
	searchDeadline = 30 * time.Second
	moreFound      = "[There are more: narrow the search]"
	nothingFound   = "Nothing found. Try another pattern or place; files that git ignores are not searched."
)

type globParameters struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path,omitempty"`
}

type grepParameters struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path,omitempty"`
	Glob    string `json:"glob,omitempty"`
	Mode    string `json:"output_mode,omitempty" enum:"files_with_matches content count"`
	Context int    `json:"context,omitempty"`
}

func (w *Workspace) searchAction(
	pattern, path string, find func(context.Context) (lines []string, more bool, err error),
) Action {
	action := w.readAction(path, strings.TrimSuffix(pattern+" in "+w.show(path), " in ."))
	action.Run = func(ctx context.Context) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, searchDeadline)
		defer cancel()
		lines, more, err := find(ctx)
		if more {
			lines = append(lines, moreFound)
		}
		return cmp.Or(strings.Join(lines, "\n"), nothingFound), w.fileError(err)
	}
	return action
}

// prefix turns a name under a folder into one that the other tools take.
func (w *Workspace) prefix(folder string) string { return strings.TrimPrefix(w.show(folder)+"/", "./") }

func (w *Workspace) glob() Tool {
	return Define("Glob", "Find files by name, such as *.go or src/**/*.ts.", func(p globParameters) (Action, error) {
		folder, pattern := w.resolve(cmp.Or(p.Path, ".")), p.Pattern
		if filepath.IsAbs(pattern) || strings.HasPrefix(pattern, "../") {
			base, rest := doublestar.SplitPattern(pattern)
			folder, pattern = w.resolve(base), "./"+rest
		}
		return w.searchAction(pattern, folder, func(ctx context.Context) ([]string, bool, error) {
			files, more, err := search.Glob(ctx, folder, pattern, mostResults)
			for i := range files {
				files[i] = w.prefix(folder) + files[i]
			}
			return files, more, err
		}), nil
	})
}

func (w *Workspace) grep() Tool {
	return Define("Grep", "Search files' contents with a regular expression.", func(p grepParameters) (Action, error) {
		pattern, err := search.Compile(p.Pattern)
		if err != nil {
			return Action{}, err
		}
		path := w.resolve(cmp.Or(p.Path, "."))
		return w.searchAction(p.Pattern, path, func(ctx context.Context) ([]string, bool, error) {
			folder, files, err := w.searchable(ctx, path, p.Glob)
			if err != nil {
				return nil, false, err
			}
			return search.Query{
				Pattern: pattern, Mode: cmp.Or(search.Mode(p.Mode), search.FilesWithMatches),
				Context: min(max(p.Context, 0), mostContext), Limit: mostResults, Prefix: w.prefix(folder),
			}.Grep(ctx, folder, files)
		}), nil
	})
}

// searchable lists the files to search at a path. A secret one is searched only when it is named, which asks.
func (w *Workspace) searchable(ctx context.Context, path, glob string) (folder string, files []string, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return filepath.Dir(path), []string{filepath.Base(path)}, err
	}
	if files, err = search.Files(ctx, path); err == nil && glob != "" {
		files, err = search.Named(files, glob)
	}
	private, holdsPrivate := under(path, w.Private)
	return path, slices.DeleteFunc(files, func(file string) bool {
		return secret.MayHold(file) || holdsPrivate && strings.HasPrefix(file, private+"/")
	}), err
}

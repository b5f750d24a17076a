package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"prism/lifecycle/change"
)

// Place is where the work tree stands. It starts no process, unless git keeps its refs in a table.
func (r *Repo) Place(ctx context.Context) change.Place {
	head, _ := os.ReadFile(filepath.Join(r.GitDir, "HEAD")) // without it, the next git command fails
	ref := strings.TrimPrefix(string(head), "ref: ")
	if strings.HasPrefix(ref, "refs/heads/.invalid") {
		ref, _ = r.read(ctx, "symbolic-ref", "--quiet", "HEAD") // it fails on a detached HEAD
	}
	place := change.Place{Root: r.Root, Merging: r.marked("MERGE_HEAD")}
	if branch, attached := strings.CutPrefix(ref, "refs/heads/"); attached {
		place.Branch = strings.TrimSpace(branch)
	}
	return place
}

// marked reports whether git's folder has a file or a folder of this name.
func (r *Repo) marked(name string) bool {
	_, err := os.Stat(filepath.Join(r.GitDir, name))
	return err == nil
}

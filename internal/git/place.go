package git

import (
	"context"
	"errors"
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
	place := change.Place{Root: r.Root, Project: r.Project(), Operation: r.operation()}
	_, plain := r.lstat(".jj")
	place.Jujutsu = plain == nil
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

// operation is the git command that is under way, if any is.
func (r *Repo) operation() string {
	for _, sign := range [][2]string{
		{"rebase-apply/applying", "am"}, {"rebase-apply", "rebase"}, {"rebase-merge", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if r.marked(sign[0]) {
			return sign[1]
		}
	}
	// Between two commits of a series, only the list of those to come is left.
	todo, err := os.ReadFile(filepath.Join(r.GitDir, "sequencer", "todo"))
	switch {
	case err != nil:
		return ""
	case strings.HasPrefix(string(todo), "revert"):
		return "revert"
	default:
		return "cherry-pick"
	}
}

// Writable reports whether git's folder can be written to. An agent's sandbox may keep it read-only.
func (r *Repo) Writable() bool {
	probe, err := os.CreateTemp(r.GitDir, "prism-probe")
	if err == nil {
		_ = errors.Join(probe.Close(), os.Remove(probe.Name())) // only making it had to work
	}
	return err == nil
}

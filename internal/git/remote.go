package git

import (
	"cmp"
	"context"
	"strings"
)

// Clone makes a shallow clone in an empty folder. Its links are checked out as plain files.
func Clone(ctx context.Context, address, dir string) (*Repo, error) {
	clone := &Repo{Root: dir}
	_, err := clone.run(ctx, invocation{}, "clone", "--quiet", "--depth=1", "--no-local",
		"--config=core.symlinks=false", "--config=core.autocrlf=false", "--", address, ".")
	return clone, err
}

// Publish commits everything in a clone, pushes it to a branch of its origin, and says where it is.
// An empty branch is the one that was cloned.
func (r *Repo) Publish(ctx context.Context, message, branch string) (string, error) {
	current, err := r.read(ctx, "symbolic-ref", "--short", "HEAD")
	branch = cmp.Or(branch, strings.TrimSpace(current))
	commands := [][]string{
		{"add", "--all", "--force"},
		{"commit", "--quiet", "--message", message},
		{"push", "--quiet", "origin", "HEAD:refs/heads/" + branch},
	}
	if changes, _ := r.read(ctx, "status", "--porcelain", "--ignored"); changes == "" {
		commands = nil // the origin has all of it
	}
	for i := 0; i < len(commands) && err == nil; i++ {
		_, err = r.run(ctx, invocation{}, commands[i]...)
	}
	commit, unknown := r.read(ctx, "rev-parse", "--short", "HEAD")
	return "commit " + strings.TrimSpace(commit) + " on " + branch, cmp.Or(err, unknown)
}

// InitBare creates a repository that has no work tree.
func InitBare(ctx context.Context, dir string) error {
	_, err := (&Repo{}).run(ctx, invocation{}, "init", "--quiet", "--bare", "--", dir)
	return err
}

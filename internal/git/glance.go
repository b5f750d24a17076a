package git

import "context"

// Glance is the branch and changed files as `git status --short` prints them, and the latest commits.
func (r *Repo) Glance(ctx context.Context) (status, commits string) {
	// Both are only background, so a failure leaves them empty.
	status, _ = r.run(ctx, invocation{}, "--no-optional-locks", "status", "--porcelain", "--branch")
	commits, _ = r.run(ctx, invocation{}, "log", "-3", "--format=%h %<(60,trunc)%s")
	return status, commits
}

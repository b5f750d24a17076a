package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"prism/approval"
	"prism/beads"
	"prism/internal/userfile"
	"prism/lifecycle"
)

// StoreFolder is where the project's own store is, or would be.
func (e *Engine) StoreFolder() string { return filepath.Join(inMain(e.Repo, e.Project), beads.Folder) }

// ApproveInChat records an approval that a hook heard from a person, if the digest is that of the plan.
// It starts no check, because hooks run outside the agent's sandbox.
func (e *Engine) ApproveInChat(ctx context.Context, id, digest, evidence string) error {
	grant := approval.Grant{By: e.Person(ctx), Channel: approval.Chat, Evidence: evidence}
	decision, err := e.decide(e.facts(ctx), id, lifecycle.Approve{Digest: digest, Grant: grant})
	return cmp.Or(err, decision.Refusal.OrNil())
}

// Ignores reports whether git ignores a path. It asks for git's settings again only when their files have changed.
func (e *Engine) Ignores(ctx context.Context, path string) bool {
	home := userfile.Home()
	token := stamp(filepath.Join(e.Repo.Common, "config")) +
		stamp(cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig"))) +
		stamp(filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "config"))
	excludesFile, _ := remember(e, "excludes-file", token, func() (string, error) { return e.Repo.ExcludesFile(ctx), nil })
	return e.Repo.Ignores(ctx, path, excludesFile)
}

package engine

import (
	"context"
	"errors"
	"os"

	"prism/beads"
	"prism/internal/config"
	"prism/internal/fault"
	"prism/internal/local"
)

// Setup is what Init did.
type Setup struct {
	Project       string   `json:"project"`
	CreatedStore  bool     `json:"created_store"`
	CreatedConfig bool     `json:"created_config"`
	Checks        []string `json:"checks"`
	// Remote is the Dolt remote that the repository names, and that the new store was not filled from.
	Remote string `json:"remote,omitempty"`
}

// Init gives a folder a store and settings, unless the project around it has them.
func Init(ctx context.Context, dir string) (Setup, error) {
	e, err := open(dir, true)
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{Project: e.Project, Checks: append([]string{}, e.Config.List(config.Checks)...)}
	if store := e.missingStore(); store != nil {
		setup.CreatedStore, setup.Remote = true, store.NamedRemote()
		if err := e.createStore(ctx, store); err != nil {
			return setup, err
		}
	} else if _, err := e.vetStore(ctx, e.StoreFolder()); err != nil {
		return setup, err
	}
	if _, err := os.Stat(config.File(config.Project, e.Project)); !errors.Is(err, os.ErrNotExist) {
		return setup, err
	}
	if detected := config.DetectChecks(e.Project); len(detected) > 0 {
		setup.Checks = detected
	} else if len(setup.Checks) > 0 {
		return setup, nil // an empty list would hide the user's default
	}
	setup.CreatedConfig = true
	return setup, config.Set(e.Project, config.Checks, setup.Checks)
}

// missingStore is the store that has yet to be created, or nil.
func (e *Engine) missingStore() *beads.Store {
	if e.Store == nil {
		return e.beadsAt(e.StoreFolder())
	}
	if store, isBeads := e.Store.(*beads.Store); isBeads && store.LacksDatabase() {
		return store
	}
	return nil
}

func (e *Engine) ensureStore(ctx context.Context) error {
	store := e.missingStore()
	if store == nil {
		return nil
	}
	if remote := store.NamedRemote(); remote != "" {
		return fault.Refuse(fault.HumanRequired, "prism init", "this clone has no store yet, and the repository names "+
			"a shared one at %q. A person must decide: join it as docs/teams.md says, or begin an empty one", remote)
	}
	return e.createStore(ctx, store)
}

func (e *Engine) createStore(ctx context.Context, store *beads.Store) error {
	scratch, err := local.Dir(inMain(e.Repo, e.Project)).Folder("")
	if err != nil {
		return err
	}
	if err := store.Init(ctx, scratch); err != nil {
		return err
	}
	e.Store = store
	// A sandbox may keep .git read-only. The store then shows in git status, but is still no part of any commit.
	_ = e.Repo.AdoptStore(ctx, beads.Folder+"/", beads.Folder+".gate.lock")
	return nil
}

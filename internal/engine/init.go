package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"prism/beads"
	"prism/internal/config"
	"prism/internal/local"
)

// Setup is what Init did.
type Setup struct {
	Project       string   `json:"project"`
	CreatedStore  bool     `json:"created_store"`
	CreatedConfig bool     `json:"created_config"`
	Checks        []string `json:"checks"`
}

// Init gives a folder a store and settings, unless the project around it has them.
func Init(ctx context.Context, dir string) (Setup, error) {
	e, err := open(dir, true)
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{Project: e.Project, CreatedStore: e.Store == nil, Checks: append([]string{}, e.Config.List(config.Checks)...)}
	if err := e.ensureStore(ctx); err != nil {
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

func (e *Engine) ensureStore(ctx context.Context) error {
	if e.Store != nil {
		return nil
	}
	main := inMain(e.Repo, e.Project)
	scratch, err := local.Dir(main).Folder("")
	if err != nil {
		return err
	}
	store := e.beadsAt(filepath.Join(main, beads.Folder))
	if err := store.Init(ctx, scratch); err != nil {
		return err
	}
	e.Store = store
	// A sandbox may keep .git read-only. The store then shows in git status, but is still no part of any commit.
	_ = e.Repo.AdoptStore(ctx, beads.Folder+"/", beads.Folder+".gate.lock")
	return nil
}

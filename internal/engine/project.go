package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"prism/beads"
	"prism/internal/config"
	"prism/internal/git"
	"prism/internal/local"
)

// Open finds the project around a folder. It writes nothing and starts no process.
func Open(dir string) (*Engine, error) { return open(dir, false) }

// ProjectAround is the folder of the project around a folder, whatever the state of its settings.
func ProjectAround(dir string) (string, error) {
	e, err := locate(dir, false)
	if err != nil {
		return "", err
	}
	return e.Project, nil
}

func open(dir string, here bool) (*Engine, error) {
	e, err := locate(dir, here)
	if err == nil {
		e.Config, err = config.Load(e.Project)
	}
	return e, err
}

// locate finds the project and its store.
// Where there is none yet, it is to be here, or else at the top of the work tree.
func locate(dir string, here bool) (*Engine, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	repo, err := git.Find(dir)
	if err != nil {
		return nil, err
	}
	e := &Engine{Repo: repo, Project: nearestProject(repo, dir), Wait: DefaultWait}
	if e.Project == "" && here {
		e.Project = dir
	}
	e.Project = cmp.Or(e.Project, repo.Root)
	e.Local = local.Dir(e.Project)
	repo.Local = e.Local
	if found := beads.Find(e.Project, inMain(repo, e.Project)); found != "" {
		e.Store = e.beadsAt(found)
	}
	return e, nil
}

// nearestProject is the nearest folder, up to the top of the work tree, that has a store or settings.
func nearestProject(repo *git.Repo, dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		for _, sign := range []string{filepath.Join(dir, beads.Folder), filepath.Join(inMain(repo, dir), beads.Folder),
			config.File(config.Project, dir)} {
			if _, err := os.Stat(sign); err == nil {
				return dir
			}
		}
		if dir == repo.Root {
			return ""
		}
	}
}

// inMain is the same folder in the main checkout.
func inMain(repo *git.Repo, dir string) string {
	relative, _ := filepath.Rel(repo.Root, dir)
	return filepath.Join(repo.Main, relative)
}

func (e *Engine) beadsAt(dir string) *beads.Store {
	return &beads.Store{
		Dir: dir, Binary: e.checkedBinary,
		Vet:      func(ctx context.Context) ([]string, error) { return e.vetStore(ctx, dir) },
		Scratch:  func() (string, error) { return e.Local.Folder("dolt") },
		Deadline: func() time.Duration { return e.Config.Duration(config.BdTimeout) },
	}
}

// checkedBinary finds bd, and asks it for its version once for each file.
func (e *Engine) checkedBinary(ctx context.Context) (string, error) {
	binary, err := beads.Binary()
	if err != nil {
		return "", err
	}
	_, err = remember(e, "bd-version", stamp(binary), func() (string, error) { return beads.Version(ctx, binary) })
	return binary, err
}

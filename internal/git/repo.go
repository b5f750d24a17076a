// Package git is the only code that runs git. It takes snapshots of a work tree without
// writing to .git, tells a Story's changes from everyone else's, checks them out elsewhere, and commits them.
package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"prism/internal/fault"
	"prism/internal/local"
)

// Repo is one git work tree.
type Repo struct {
	// Root is its top folder, and Main that of the main checkout, which differs for a linked work tree.
	Root, Main string
	// Local holds the objects of snapshots, since a sandbox may keep .git read-only.
	Local local.Dir
	// GitDir is its own git folder, and Common the one that linked work trees share.
	GitDir, Common string

	// fileMode is the setting core.fileMode, once it has been read.
	fileMode string
	settings *Settings
}

// Find returns the work tree around a folder. It starts no process: hooks call it on every tool use.
func Find(dir string) (*Repo, error) {
	for root := dir; ; root = filepath.Dir(root) {
		if repo := at(root); repo != nil {
			return repo, nil
		}
		if _, err := os.Stat(filepath.Join(root, ".jj", "repo")); err == nil {
			return nil, fault.Fail("jj git colocation enable",
				"%s is a Jujutsu workspace with no .git beside it, and Prism reads and commits through git", root)
		}
		if root == filepath.Dir(root) {
			return nil, &fault.Failure{Err: fmt.Errorf("%s is not in a git repository", dir), Remedy: "git init"}
		}
	}
}

func at(root string) *Repo {
	gitDir := filepath.Join(root, ".git")
	if _, err := os.Stat(gitDir); err != nil {
		return nil
	}
	follow := func(file, prefix, otherwise string) string {
		content, err := os.ReadFile(file)
		target := strings.TrimSpace(strings.TrimPrefix(string(content), prefix))
		switch {
		case err != nil:
			return otherwise
		case filepath.IsAbs(target):
			return target
		default:
			return filepath.Join(filepath.Dir(file), target)
		}
	}
	gitDir = follow(gitDir, "gitdir:", gitDir)
	repo := &Repo{Root: root, Main: root, GitDir: gitDir, Common: follow(filepath.Join(gitDir, "commondir"), "", gitDir)}
	if repo.Common != gitDir {
		repo.Main = filepath.Dir(repo.Common)
	}
	return repo
}

// Project is the project's folder, relative to Root with forward slashes; "." at the top.
func (r *Repo) Project() string {
	relative, _ := filepath.Rel(r.Root, string(r.Local))
	return filepath.ToSlash(relative)
}

// Config is the value of a git setting, or "".
func (r *Repo) Config(ctx context.Context, key string) string {
	value, _ := r.read(ctx, "config", "--get", key) // git fails for a key that is not set
	return strings.TrimSpace(value)
}

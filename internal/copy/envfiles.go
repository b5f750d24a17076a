package copy //nolint:predeclared // see place.go

import (
	"errors"
	"os"
	"path"
	"path/filepath"

	"prism/internal/git"
	"prism/internal/prose"
)

var envFileName = prose.Pattern(`(?i)^(?:\.env(?:[.\-_].*|rc)?|.*\.env|\.dev\.vars|\.flaskenv)$`)

// EnvFiles lists the person's .env files that a copy gets: those that git ignores, alone or with their folder.
func EnvFiles(repo *git.Repo, of git.Snapshot) (files []string) {
	for _, dependency := range of.Dependencies {
		candidates := []string{dependency}
		inside, _ := os.ReadDir(filepath.Join(repo.Root, dependency)) // it may be a file
		for _, entry := range inside {
			candidates = append(candidates, path.Join(dependency, entry.Name()))
		}
		for _, file := range candidates {
			if !envFileName().MatchString(path.Base(file)) {
				continue
			}
			if info, err := os.Stat(filepath.Join(repo.Root, file)); err == nil && !info.IsDir() { // or it is a venv
				files = append(files, file)
			}
		}
	}
	return files
}

// RemoveEnvFiles takes them out of the copy, until the next Hold.
func (s *Scratch) RemoveEnvFiles(of git.Snapshot) (err error) {
	for _, file := range EnvFiles(s.origin, of) {
		err = errors.Join(err, s.remove(file))
	}
	return err
}

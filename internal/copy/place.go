// Package copy keeps scratch copies of a project: checkouts of a given tree, outside the work tree, in which the
// project's checks work. Deleting one loses nothing.
package copy //nolint:predeclared // it is the design's word, and no importer needs the builtin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"prism/internal/fault"
	"prism/internal/git"
	"prism/internal/local"
)

const (
	mostCopies  = 4
	longestIdle = 7 * 24 * time.Hour
	lockEnding  = ".lock"
)

// Scratch is a project's copy, which one process uses at a time.
type Scratch struct {
	git.Checkout
	origin *git.Repo
	// folder holds the checkout and its state.
	folder string
	lock   *flock.Flock
	state  state
	// synced is set once this process has brought the dependencies up to date.
	synced bool
}

// Open takes the project's copy, waiting for whoever has it. Hold fills it.
func Open(ctx context.Context, repo *git.Repo) (*Scratch, error) {
	home, err := homeFor(repo)
	if err != nil {
		return nil, err
	}
	const keyLength, retry = 12, 50 * time.Millisecond
	s := &Scratch{origin: repo, folder: filepath.Join(home, local.Key(string(repo.Local))[:keyLength])}
	s.Checkout = repo.CheckoutAt(filepath.Join(s.folder, "tree", filepath.Base(repo.Root)))
	s.lock = flock.New(s.folder + lockEnding)
	if _, err := s.lock.TryLockContext(ctx, retry); err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(s.Root, 0o700), os.Chtimes(s.lock.Path(), time.Time{}, time.Now())); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.readState()
	removeIdle(home)
	return s, nil
}

// Close lets others use the copy.
func (s *Scratch) Close() error { return s.lock.Unlock() }

// Project is the project's folder in the copy.
func (s *Scratch) Project() string { return filepath.Join(s.Root, s.origin.Project()) }

// homeFor is the folder of the user's copies. An agent's sandbox may leave only the temporary folder writable.
func homeFor(repo *git.Repo) (string, error) {
	homes := []string{filepath.Join(os.TempDir(), "prism-copies-"+strconv.Itoa(os.Getuid()))}
	if cache, err := os.UserCacheDir(); err == nil {
		homes = slices.Insert(homes, 0, filepath.Join(cache, "prism", "copies"))
	}
	var problems error
	for _, home := range homes {
		if within, _ := filepath.Rel(repo.Root, home); filepath.IsLocal(within) {
			problems = errors.Join(problems, fmt.Errorf("%s is inside the work tree", home))
			continue
		}
		err := makePrivate(home)
		if err == nil {
			return filepath.EvalSymlinks(home)
		}
		problems = errors.Join(problems, err)
	}
	return "", fault.Fail("export TMPDIR=FOLDER", "there is no place for a copy of the project: %v", problems)
}

// makePrivate fails for a folder that is another user's, or read-only: only an owner may set a mode.
func makePrivate(folder string) error {
	err := os.MkdirAll(folder, 0o700)
	if info, _ := os.Lstat(folder); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a link", folder)
	}
	if err == nil {
		err = os.Chmod(folder, 0o700)
	}
	if err != nil {
		return err
	}
	probe, err := os.MkdirTemp(folder, "probe")
	if err != nil {
		return err
	}
	return os.Remove(probe)
}

// removeIdle deletes all but the few copies that were used last. One that stays does no harm.
func removeIdle(home string) {
	entries, _ := os.ReadDir(home)
	used := map[string]time.Time{}
	var folders []string
	for _, entry := range entries {
		folder := filepath.Join(home, entry.Name())
		if info, err := os.Stat(folder + lockEnding); err == nil {
			used[folder], folders = info.ModTime(), append(folders, folder)
		}
	}
	slices.SortFunc(folders, func(a, b string) int { return used[b].Compare(used[a]) })
	for i, folder := range folders {
		if i < mostCopies && time.Since(used[folder]) < longestIdle {
			continue
		}
		lock := flock.New(folder + lockEnding)
		if free, _ := lock.TryLock(); free {
			_ = errors.Join(os.RemoveAll(filepath.Join(folder, stateFile)), removeAll(folder), lock.Unlock())
		}
	}
}

// removeAll also removes folders that a tool has made read-only.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(found string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(found, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}

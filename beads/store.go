package beads

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/process"
)

// Folder is the name of a store's folder.
const Folder = ".beads"

// Store is one Beads database.
type Store struct {
	// Dir is its .beads folder.
	Dir string
	// Binary returns a bd that is new enough. It is called only when bd has to run.
	Binary func(context.Context) (string, error)
	// Scratch, if set, returns a writable folder that git ignores.
	Scratch func() (string, error)
	// Vet, if set, returns variables that keep bd from obeying a repository, or says why bd may not run at all.
	Vet func(context.Context) ([]string, error)
	// Deadline returns how long one call of bd may take.
	Deadline func() time.Duration

	held     *process.Lock
	watching bool
}

// Find returns the store of a project, or "". main is the same project in the main checkout,
// whose store a linked work tree shares.
func Find(project, main string) string {
	isDir := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	}
	own, shared := filepath.Join(project, Folder), filepath.Join(main, Folder)
	dir, _ := filepath.Abs(os.Getenv("BEADS_DIR"))
	switch {
	case os.Getenv("BEADS_DIR") != "" && isDir(dir):
	case isDir(shared) && !isDir(filepath.Join(own, "embeddeddolt")):
		dir = shared
	case isDir(own):
		dir = own
	default:
		return ""
	}
	if redirect, err := os.ReadFile(filepath.Join(dir, "redirect")); err == nil {
		target := strings.TrimSpace(string(redirect))
		if filepath.IsAbs(target) {
			return target
		}
		return filepath.Join(filepath.Dir(dir), target)
	}
	return dir
}

// Lock keeps other Prism processes, in any work tree, from deciding at the same time.
func (s *Store) Lock(ctx context.Context) (unlock func(), err error) {
	if _, err := s.vet(ctx); err != nil { // the lock's file may be a link
		return nil, err
	}
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	path := filepath.Join(s.Dir, "prism.lock")
	lock, err := process.Acquire(ctx, path)
	if err != nil {
		return nil, &fault.Failure{
			Err: fmt.Errorf("lock %s: %w", path, err),
			Remedy: "make sure that the folder is writable and that no other prism or bd command is stuck, " +
				"then run the command again",
		}
	}
	s.held = lock
	release := s.occupy(ctx)
	return func() { s.held = nil; lock.Release(); release() }, nil
}

func (s *Store) vet(ctx context.Context) (overrides []string, err error) {
	if s.Vet == nil {
		return nil, nil
	}
	return s.Vet(ctx)
}

func (s *Store) run(ctx context.Context, c call) ([]byte, error) {
	overrides, err := s.vet(ctx)
	if err != nil {
		return nil, err
	}
	defer s.occupy(ctx)()
	binary, err := s.Binary(ctx)
	if err != nil {
		return nil, err
	}
	c.binary, c.dir = binary, filepath.Dir(s.Dir)
	c.env = slices.Concat(s.doltHome(), overrides, []string{"BEADS_DIR=" + s.Dir})
	if s.noms() != "" { // a server that bd starts would inherit it
		c.env = append(c.env, "GOGC="+cmp.Or(os.Getenv("GOGC"), "400")) // a sixth less time for a fifth more memory
	}
	c.deadline += s.Deadline()
	return c.run(ctx)
}

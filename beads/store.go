package beads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
	// Deadline returns how long one call of bd may take.
	Deadline func() time.Duration

	held     *process.Lock
	watching bool
}

// DataPaths are the places in a project that hold a database, or say where it is. They never belong in git.
func DataPaths() []string {
	return []string{Folder + "/embeddeddolt", Folder + "/dolt", Folder + "/redirect"}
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

// Init creates the store. It is built in scratch and moved into place, so there is never half of one.
//
// bd is kept from seeing git: even with --stealth it would hide users' *.db files from it.
func (s *Store) Init(ctx context.Context, scratch string) error {
	binary, err := s.Binary(ctx)
	if err != nil {
		return err
	}
	draft, err := os.MkdirTemp(scratch, "store")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	_, err = call{
		binary: binary, dir: draft, deadline: max(s.Deadline(), time.Minute),
		args: []string{"init", "--stealth", "--skip-hooks", "--skip-agents", "--non-interactive", "--quiet", "--prefix", prefix(filepath.Dir(s.Dir))},
		env:  append(s.doltHome(), "BEADS_DIR="+filepath.Join(draft, Folder), "GIT_DIR="+os.DevNull),
	}.run(ctx)
	if err == nil {
		err = os.Rename(filepath.Join(draft, Folder), s.Dir)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil // another process got there first
	}
	return err
}

// prefix makes the start of the store's IDs from the project's name.
func prefix(project string) string {
	const longest = 12
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(filepath.Base(project)))
	if name = strings.TrimLeft(name, "0123456789"); name == "" {
		return "prism"
	}
	return name[:min(len(name), longest)]
}

// Lock keeps other Prism processes, in any work tree, from deciding at the same time.
func (s *Store) Lock(ctx context.Context) (unlock func(), err error) {
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	path := filepath.Join(s.Dir, "prism.lock")
	lock, err := process.Acquire(ctx, path)
	if err != nil {
		return nil, &fault.Failure{
			Err:    fmt.Errorf("lock %s: %w", path, err),
			Remedy: "make sure that the folder is writable and that no other prism or bd command is stuck, then run the command again",
		}
	}
	s.held = lock
	release := s.occupy(ctx)
	return func() { s.held = nil; lock.Release(); release() }, nil
}

func (s *Store) run(ctx context.Context, c call) ([]byte, error) {
	defer s.occupy(ctx)()
	binary, err := s.Binary(ctx)
	if err != nil {
		return nil, err
	}
	c.binary, c.dir, c.env = binary, filepath.Dir(s.Dir), append(s.doltHome(), "BEADS_DIR="+s.Dir)
	if s.noms() != "" { // a server that bd starts would inherit it
		c.env = append(c.env, "GOGC="+cmp.Or(os.Getenv("GOGC"), "400")) // a sixth less time for a fifth more memory
	}
	c.deadline += s.Deadline()
	return c.run(ctx)
}

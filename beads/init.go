package beads

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// LacksDatabase reports whether the folder has no database and names no server, as in a clone that tracks a part of it.
func (s *Store) LacksDatabase() bool {
	m, err := s.metadata()
	settings := readSettings(filepath.Join(s.Dir, "config.yaml"))
	onServer := m.Host != "" || m.Mode != "" && m.Mode != "embedded" ||
		m.Mode == "" && (settings["dolt.host"] != nil || settings["dolt.mode"] != nil)
	if err != nil && !errors.Is(err, fs.ErrNotExist) || onServer || environmentNamesDatabase() {
		return false
	}
	files, _ := fs.Glob(os.DirFS(s.Dir), "*.db") // of a bd from before Dolt
	for _, pattern := range []string{"embeddeddolt/*/.dolt", "dolt", "proxieddb"} {
		more, _ := fs.Glob(os.DirFS(s.Dir), pattern) // the patterns are valid
		files = append(files, more...)
	}
	return len(files) == 0
}

// NamedRemote is the Dolt remote that the store's settings name, or "".
func (s *Store) NamedRemote() string {
	settings := readSettings(filepath.Join(s.Dir, "config.yaml"))
	return cmp.Or(append(settings["sync.remote"], settings["sync.git-remote"]...)...)
}

// Init creates an empty database, and the folder if there is none. It is built in scratch and moved into place, so
// there is never half of one, and bd sees nothing of the repository from which to fill it.
//
// bd is kept from seeing git: even with --stealth it would hide users' *.db files from it.
func (s *Store) Init(ctx context.Context, scratch string) error {
	if _, err := s.vet(ctx); err != nil {
		return err
	}
	binary, err := s.Binary(ctx)
	if err != nil {
		return err
	}
	draft, err := os.MkdirTemp(scratch, "store")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	folder := filepath.Join(draft, Folder)
	args := []string{"init", "--stealth", "--skip-hooks", "--skip-agents", "--non-interactive", "--quiet",
		"--prefix", prefix(filepath.Dir(s.Dir))}
	// Where there is a metadata.json, it names the database, and bd init would make up another identity.
	if metadata, err := os.ReadFile(filepath.Join(s.Dir, "metadata.json")); err == nil {
		args = []string{"bootstrap", "--yes"}
		err = cmp.Or(os.Mkdir(folder, 0o700), os.WriteFile(filepath.Join(folder, "metadata.json"), metadata, 0o600))
		if err != nil {
			return err
		}
	}
	_, err = call{
		binary: binary, dir: draft, args: args, deadline: max(s.Deadline(), time.Minute),
		env: append(s.doltHome(), "BEADS_DIR="+folder, "GIT_DIR="+os.DevNull),
	}.run(ctx)
	if err != nil {
		return err
	}
	return moveMissing(folder, s.Dir)
}

// moveMissing moves a file or folder into place. What is there stays: it came with a clone, or another process got
// there first.
func moveMissing(from, to string) error {
	if _, err := os.Lstat(to); err != nil {
		if err := os.Rename(from, to); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if filepath.Base(filepath.Dir(from)) == "embeddeddolt" {
		return nil // two databases must not mix
	}
	entries, _ := os.ReadDir(from)                   // a file has none
	for _, entry := range slices.Backward(entries) { // metadata.json before the database that it names
		if err := moveMissing(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	return nil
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

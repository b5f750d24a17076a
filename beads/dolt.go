package beads

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/userfile"
)

// Token changes with every write to the store, by anyone, and takes no bd process to read.
// It is empty where that cannot be told, as with a Dolt server: then nothing may be cached.
func (s *Store) Token() string {
	noms := s.noms()
	manifest, err := os.ReadFile(filepath.Join(noms, "manifest"))
	if noms == "" || err != nil {
		return ""
	}
	return fmt.Sprintf("%s %s %d", s.Dir, manifest, journalSize(noms))
}

// noms is the folder of an embedded database's files, or "" for any other kind.
func (s *Store) noms() string {
	if environmentNamesDatabase() {
		return ""
	}
	settings, err := s.metadata()
	if err != nil || settings.Mode != "embedded" || settings.Host != "" {
		return ""
	}
	return filepath.Join(s.Dir, "embeddeddolt", settings.Database, ".dolt", "noms")
}

func environmentNamesDatabase() bool {
	variables := []string{"BEADS_DOLT_SERVER_MODE", "BEADS_DOLT_SERVER_HOST", "BEADS_DOLT_SHARED_SERVER", "BEADS_DB"}
	return slices.ContainsFunc(variables, func(variable string) bool { return os.Getenv(variable) != "" })
}

func (s *Store) metadata() (storeMetadata, error) {
	return readMetadata(filepath.Join(s.Dir, "metadata.json"))
}

func journalSize(noms string) int64 {
	journal, err := os.Stat(filepath.Join(noms, strings.Repeat("v", 32)))
	if err != nil {
		return 0 // there is none just after a compaction
	}
	return journal.Size()
}

// Compact collects an embedded database's garbage once its journal, which every call of bd reads through,
// has grown long. It keeps all issues and their history. A server does this for itself.
func (s *Store) Compact(ctx context.Context) error {
	const longJournal = 16 << 20
	if noms := s.noms(); noms == "" || journalSize(noms) < longJournal {
		return nil
	}
	// Without --skip-decay, bd deletes old closed issues.
	_, err := s.run(ctx, call{args: []string{"gc", "--skip-decay", "--force"}, lock: s.held})
	return err
}

// doltHome moves Dolt's settings into the project unless the user has some. bd fails if it cannot create them,
// and an agent's sandbox keeps the home folder read-only.
func (s *Store) doltHome() []string {
	const variable = "DOLT_ROOT_PATH"
	_, err := os.Stat(filepath.Join(userfile.Home(), ".dolt", "config_global.json"))
	if err == nil || os.Getenv(variable) != "" || s.Scratch == nil {
		return nil
	}
	dir, err := s.Scratch()
	if err != nil {
		return nil
	}
	return []string{variable + "=" + dir}
}

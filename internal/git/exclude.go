package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// Exclude adds a pattern to those that this clone ignores, or takes it out, without touching a tracked file.
func (r *Repo) Exclude(pattern string, excluded bool) error {
	file := filepath.Join(r.Common, "info", "exclude")
	content, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
	if slices.Contains(lines, pattern) == excluded {
		return nil
	}
	if lines = slices.DeleteFunc(lines, func(line string) bool { return line == pattern }); excluded {
		lines = append(lines, pattern)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(file, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}

// AdoptStore hides a new store from git, and sets the role that bd otherwise warns about on every call.
func (r *Repo) AdoptStore(ctx context.Context, patterns ...string) (err error) {
	for _, pattern := range patterns {
		err = errors.Join(err, r.Exclude(pattern, true))
	}
	if err == nil && r.Config(ctx, "beads.role") == "" {
		_, err = r.run(ctx, invocation{}, "config", "beads.role", "maintainer")
	}
	return err
}

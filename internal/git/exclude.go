package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/userfile"
)

// Exclude adds a pattern to those that this clone ignores, or takes it out, without touching a tracked file.
func (r *Repo) Exclude(pattern string, excluded bool) error {
	file := filepath.Join(r.Common, "info", "exclude")
	// A sandbox may keep .git read-only, so there is no lock unless there is something to write.
	if _, differs, err := withPattern(file, pattern, excluded); err != nil || !differs {
		return err
	}
	unlock, err := userfile.Lock(file)
	if err != nil {
		return err
	}
	defer unlock()
	content, _, err := withPattern(file, pattern, excluded)
	if err != nil {
		return err
	}
	return userfile.Write(file, content, 0o644)
}

// withPattern is what an ignore file would hold with a pattern, or without it.
func withPattern(file, pattern string, present bool) (content []byte, differs bool, err error) {
	if content, err = os.ReadFile(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, err
	}
	lines := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
	differs = slices.Contains(lines, pattern) != present
	if lines = slices.DeleteFunc(lines, func(line string) bool { return line == pattern }); present {
		lines = append(lines, pattern)
	}
	return []byte(strings.Join(lines, "\n") + "\n"), differs, nil
}

// PatternOf is the ignore pattern that matches one path of the work tree.
func PatternOf(path string) string {
	pattern := []byte{'/'}
	for _, b := range []byte(path) {
		switch {
		case b == '\n':
			pattern = append(pattern, '?')
		case strings.IndexByte(`\*?[ `, b) >= 0:
			pattern = append(pattern, '\\', b)
		default:
			pattern = append(pattern, b)
		}
	}
	return string(pattern)
}

// StaysUnseen reports whether `git add --all` would pass a path over. It would not if the path is tracked, or if a
// .gitignore asks for it.
func (r *Repo) StaysUnseen(ctx context.Context, path string) bool {
	_, err := r.read(ctx, "check-ignore", "--quiet", "--", "./"+path)
	return err == nil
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

package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"prism/internal/confined"
	"prism/internal/secret"
)

// resolve gives the file that a path really leads to, whether or not it exists.
func (w *Workspace) resolve(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	}
	if !filepath.IsAbs(path) {
		path = w.Dir + string(filepath.Separator) + path // not Join: after a link, ".." is the target's parent
	}
	return confined.RealPath(path)
}

func under(folder, path string) (string, bool) {
	relative, err := filepath.Rel(folder, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// show is a resolved path as short as it can be said.
func (w *Workspace) show(path string) string {
	if relative, inside := under(w.Dir, path); inside {
		return relative
	}
	return path
}

// fileError names a file in an error as the model does, and leaves out the system call.
func (w *Workspace) fileError(err error) error {
	if failed, is := errors.AsType[*fs.PathError](err); is {
		return fmt.Errorf("%s: %w", w.show(filepath.Clean(failed.Path)), failed.Err)
	}
	return err
}

// readConcern says why reading a resolved path needs a person's leave, or is empty.
func (w *Workspace) readConcern(path string) string {
	relative, inside := under(w.Root, path)
	_, private := under(w.Private, path)
	switch {
	case !inside:
		return "it is outside the project"
	case private || secret.MayHold(path) ||
		strings.Contains(strings.ToLower("/"+relative+"/"), "/.git/"): // a remote's address may hold a token
		return "it may hold secrets"
	}
	return ""
}

// writeConcern says why no standing permission covers writing a resolved path, or is empty.
func (w *Workspace) writeConcern(path string) string {
	relative, _ := under(w.Root, path)
	for part := range strings.SplitSeq(strings.ToLower(relative), "/") {
		if part == ".git" || part == ".beads" || part == ".prism" {
			return "it belongs to git, Beads or Prism"
		}
	}
	return w.readConcern(path)
}

// readAction is the action of reading a resolved path.
func (w *Workspace) readAction(path, subject string) Action {
	concern := w.readConcern(path)
	return Action{Subject: subject, Warning: concern, Asks: concern != ""}
}

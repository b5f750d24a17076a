// Package confined is the way to a repository's files. A clone can hold links to anywhere, so a link is followed
// only if it stays in the project and out of git's own folder. docs/trust.md lists the paths.
package confined

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/fault"
)

// Root is an open project. Its methods are those of os.Root, and it is an fs.FS.
type Root struct{ root *os.Root }

// Open opens a project's folder.
func Open(project string) (*Root, error) {
	project, err := filepath.Abs(project)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(RealPath(project))
	if err != nil {
		return nil, err
	}
	return &Root{root}, nil
}

// ReadFile reads one file of a project.
func ReadFile(project, name string) ([]byte, error) {
	root, err := Open(project)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(name)
}

// Close releases the folder.
func (r *Root) Close() error { return r.root.Close() }

// Real is the name, with forward slashes, that a name has once its links are followed. The file need not exist.
func (r *Root) Real(name string) (string, error) {
	top := r.root.Name()
	target, err := filepath.Rel(top, RealPath(filepath.Join(top, name)))
	isGit := func(part string) bool { return strings.EqualFold(part, ".git") }
	if err == nil && filepath.IsLocal(target) {
		if target = filepath.ToSlash(target); !slices.ContainsFunc(strings.Split(target, "/"), isGit) {
			return target, nil
		}
	}
	if parent := filepath.Dir(name); filepath.IsLocal(name) && parent != "." {
		if _, err := r.Real(parent); err != nil {
			return "", err // it names the link itself
		}
	}
	remedy := "remove the link " + filepath.Join(top, name) + ", or put a copy in its place"
	return "", fault.Refuse(fault.InvalidConfig, remedy,
		"%s leads out of the project or into .git, and Prism follows no such link", name)
}

// follow calls an operation on what a name leads to.
func follow[T any](r *Root, name string, operation func(string) (T, error)) (result T, err error) {
	if name, err = r.Real(name); err != nil {
		return result, err
	}
	return operation(name)
}

// entry is Real for an operation that works on a link itself.
func (r *Root) entry(name string) (string, error) {
	folder, err := r.Real(filepath.Dir(name))
	return path.Join(folder, filepath.Base(name)), err
}

// FS is the project as a file system.
func (r *Root) FS() fs.FS { return r }

// Open opens a file or folder for reading.
func (r *Root) Open(name string) (fs.File, error) { return follow(r, name, r.root.FS().Open) }

// Stat describes what a name leads to.
func (r *Root) Stat(name string) (fs.FileInfo, error) { return follow(r, name, r.root.Stat) }

// ReadFile reads a file.
func (r *Root) ReadFile(name string) ([]byte, error) { return follow(r, name, r.root.ReadFile) }

// Create opens an empty file for writing.
func (r *Root) Create(name string) (*os.File, error) { return follow(r, name, r.root.Create) }

// Lstat describes a name, which may be a link.
func (r *Root) Lstat(name string) (fs.FileInfo, error) {
	name, err := r.entry(name)
	if err != nil {
		return nil, err
	}
	return r.root.Lstat(name)
}

// MkdirAll creates a folder and those above it.
func (r *Root) MkdirAll(name string, mode fs.FileMode) error {
	name, err := r.Real(name)
	if err != nil {
		return err
	}
	return r.root.MkdirAll(name, mode)
}

// WriteFile writes a file in place.
func (r *Root) WriteFile(name string, content []byte, mode fs.FileMode) error {
	name, err := r.Real(name)
	if err != nil {
		return err
	}
	return r.root.WriteFile(name, content, mode)
}

// Replace writes a file in one step, so that no reader sees half of it, and creates its folders.
func (r *Root) Replace(name string, content []byte) error {
	name, err := r.Real(name)
	if err != nil {
		return err
	}
	if err := r.root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	draft := name + "." + rand.Text()
	if err = r.root.WriteFile(draft, content, 0o644); err == nil {
		err = r.root.Rename(draft, name)
	}
	if err != nil {
		return errors.Join(err, r.root.RemoveAll(draft))
	}
	return nil
}

// Remove deletes a file, a link or an empty folder.
func (r *Root) Remove(name string) error {
	name, err := r.entry(name)
	if err != nil {
		return err
	}
	return r.root.Remove(name)
}

// RemoveAll deletes a name and all below it.
func (r *Root) RemoveAll(name string) error {
	name, err := r.entry(name)
	if err != nil {
		return err
	}
	return r.root.RemoveAll(name)
}

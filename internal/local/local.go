// Package local owns .prism/local: caches, logs and snapshots that git ignores.
// Deleting it loses no decision, so a file that cannot be read counts as absent.
package local

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"prism/internal/confined"
	"prism/internal/fault"
)

// Name is the folder's place in a project.
const Name = ".prism/local"

// Dir is the local folder of the project at this path.
type Dir string

// Path is the absolute path of a file in the folder. If a link is on the way, it is one that cannot be opened.
func (d Dir) Path(name string) string {
	if d.open(name, func(*confined.Root) error { return nil }) != nil {
		return filepath.Join(os.DevNull, "a-link-in", Name, name)
	}
	return filepath.Join(string(d), Name, name)
}

// Key turns any strings into a file name.
func Key(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:12])
}

// open uses the project if no link is on the way to a name. Prism makes none here, and what it writes and prunes
// here would harm the project's own files too.
func (d Dir) open(name string, use func(*confined.Root) error) error {
	root, err := confined.Open(string(d))
	if err != nil {
		return err
	}
	defer root.Close()
	name = path.Join(Name, filepath.ToSlash(name))
	target, err := root.Real(name)
	if err != nil {
		return err
	}
	if !strings.EqualFold(target, name) {
		return fault.Refuse(fault.InvalidConfig, "remove that link",
			"a link leads %s to %s, and Prism keeps its local state behind none", name, target)
	}
	return use(root)
}

// within prepares a subfolder for a write.
func (d Dir) within(folder string, write func(*confined.Root) error) error {
	return d.open(folder, func(root *confined.Root) error {
		if err := root.MkdirAll(path.Join(Name, folder), 0o755); err != nil {
			return err
		}
		const ignore = Name + "/.gitignore"
		if info, err := root.Lstat(ignore); err != nil || info.Size() == 0 || !info.Mode().IsRegular() {
			if err := cmp.Or(root.RemoveAll(ignore), root.WriteFile(ignore, []byte("*\n"), 0o644)); err != nil {
				return err
			}
		}
		return write(root)
	})
}

// Lock waits until no other process holds the lock of this name.
func (d Dir) Lock(name string) (unlock func(), err error) {
	if _, err := d.Folder(""); err != nil {
		return nil, err
	}
	lock := flock.New(d.Path(name + ".lock"))
	return func() { _ = lock.Close() }, lock.Lock()
}

// Folder creates a subfolder, and returns its path.
func (d Dir) Folder(name string) (string, error) {
	return d.Path(name), d.within(name, func(*confined.Root) error { return nil })
}

// Create opens a new, empty file.
func (d Dir) Create(name string) (file *os.File, err error) {
	err = d.within(filepath.Dir(name), func(root *confined.Root) error {
		_ = root.Remove(filepath.Join(Name, name)) // never write through a link
		file, err = root.Create(filepath.Join(Name, name))
		return err
	})
	return file, err
}

// Remove deletes a file, if it is there.
func (d Dir) Remove(name string) error {
	return d.open(filepath.Dir(name), func(root *confined.Root) error { return root.RemoveAll(path.Join(Name, name)) })
}

// Prune deletes the files of a subfolder that have not been written for a while.
func (d Dir) Prune(folder string, age time.Duration) error {
	entries, err := os.ReadDir(d.Path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if info, statErr := entry.Info(); statErr == nil && time.Since(info.ModTime()) > age {
			err = errors.Join(err, d.Remove(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}

// Read decodes a JSON file, and reports whether there was one to decode.
func Read[T any](d Dir, name string) (T, bool) {
	var value, zero T
	var data []byte
	err := d.open(name, func(root *confined.Root) (err error) {
		data, err = root.ReadFile(path.Join(Name, name))
		return err
	})
	if err != nil || json.Unmarshal(data, &value) != nil {
		return zero, false
	}
	return value, true
}

// Write replaces a JSON file in one step.
func Write[T any](d Dir, name string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if _, err := d.Folder(filepath.Dir(name)); err != nil {
		return err
	}
	return d.open(name, func(root *confined.Root) error { return root.Replace(path.Join(Name, name), data) })
}

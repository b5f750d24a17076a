package userfile

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"prism/internal/confined"
)

// Write replaces a file in one step. It keeps the file's mode, and a link to it such as a dotfiles manager makes.
func Write(path string, content []byte, mode fs.FileMode) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	path = confined.RealPath(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(path, content, mode)
}

// Lock waits for other processes that read a file in order to write it again. The lock lies beside the path.
func Lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	return func() { _ = lock.Close() }, lock.Lock()
}

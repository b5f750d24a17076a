package process

import (
	"context"
	"os/exec"

	"github.com/gofrs/flock"
)

// Lock is a lock on a file.
type Lock struct{ file *flock.Flock }

// Acquire waits for the lock on a file until ctx ends.
func Acquire(ctx context.Context, path string) (*Lock, error) {
	file := flock.New(path)
	_, err := file.TryLockContext(ctx, lockRetry)
	return &Lock{file}, err
}

// Release ends the lock.
func (l *Lock) Release() { _ = l.file.Unlock() }

// HoldDuring does nothing here: a lock ends with the process that took it.
func (l *Lock) HoldDuring(*exec.Cmd) {}

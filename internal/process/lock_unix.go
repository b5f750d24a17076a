//go:build unix

package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Lock is a lock on a file, which a command can go on holding after this process is killed.
type Lock struct{ file *os.File }

// Acquire waits for the lock on a file until ctx ends.
func Acquire(ctx context.Context, path string) (*Lock, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o644)
	if err != nil {
		return nil, err
	}
	for {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return &Lock{file}, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, errors.Join(err, file.Close())
		}
		select {
		case <-ctx.Done():
			return nil, errors.Join(ctx.Err(), file.Close())
		case <-time.After(lockRetry):
		}
	}
}

// Release ends the lock.
func (l *Lock) Release() { _ = l.file.Close() }

// HoldDuring makes the lock last until a command has ended, whatever becomes of this process.
//
// A shell holds it on the command's behalf: the command itself would hand it on to any daemon that it starts.
func (l *Lock) HoldDuring(cmd *exec.Cmd) {
	cmd.Args = append([]string{"sh", "-c", `("$@" 3<&-); exit $?`, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path, cmd.ExtraFiles = "/bin/sh", []*os.File{l.file}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

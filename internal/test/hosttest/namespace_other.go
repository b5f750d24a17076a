//go:build !linux

package hosttest

import (
	"errors"
	"os/exec"
)

var errNeedsLinux = errors.New("the host tests need Linux network namespaces")

func rerunInNamespace(string) (int, error) { return 0, errNeedsLinux }

func raiseLoopback() error { return errNeedsLinux }

// killAsGroup is never reached: Isolate has refused.
func killAsGroup(*exec.Cmd) {}

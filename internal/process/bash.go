package process

import (
	"context"
	"errors"
	"os/exec"
)

// Bash prepares a command line for bash, which is the dialect that models write and that package guard reads.
// Without bash, the command's Err says so, and so does starting it.
func Bash(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "bash", "--norc", "-c", line) // under ssh, bash would read ~/.bashrc
	if cmd.Err != nil {
		cmd.Err = errors.New("commands run with bash, which is not on PATH: install bash 3.2 or later")
	}
	return cmd
}

package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"prism/internal/config"
	"prism/internal/git"
	"prism/internal/host"
	"prism/internal/process"
)

// modelEnviron is the environment without Prism's credentials, under whatever name they stand there.
func (w *Workspace) modelEnviron() []string {
	return slices.DeleteFunc(git.Environ(), func(variable string) bool {
		return config.IsModelKey(variable) || config.IsRegistryToken(variable) || w.Withheld.Hide(variable) != variable
	})
}

// RunForPerson runs a command that the person typed, in their own environment, and returns what it printed.
func (w *Workspace) RunForPerson(ctx context.Context, command string) (string, error) {
	return result(w.run(ctx, command, longestTimeout, git.Environ()))
}

func (w *Workspace) runForModel(ctx context.Context, command string, timeout time.Duration) (string, error) {
	output, err := w.run(ctx, command, timeout,
		slices.Concat(w.modelEnviron(), []string{host.WorkerVariable + "=chat"}, w.Env))
	return result(w.Withheld.Hide(output), err)
}

// run leaves nothing of the command behind.
func (w *Workspace) run(ctx context.Context, command string, timeout time.Duration, env []string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("stopped after %s", timeout))
	defer cancel()
	output := &headAndTail{each: w.Budget * 9 / 20}
	cmd := process.Bash(ctx, command)
	env = append(env, "PWD="+w.Dir)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = w.Dir, env, output, output
	err := process.RunGroup(cmd)
	if err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	return output.String(), err
}

func result(output string, err error) (string, error) {
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return cmp.Or(output, "Done, with no output."), nil
}

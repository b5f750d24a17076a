package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"prism/internal/git"
	"prism/internal/host"
	"prism/internal/process"
	"prism/internal/secret"
)

// Withheld are the API keys that Prism holds, which a model is never to learn.
type Withheld struct{ Variables, Keys []string }

// from takes the keys out of an environment, under whatever name they stand there.
func (w Withheld) from(env []string) []string {
	return slices.DeleteFunc(env, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return slices.Contains(w.Variables, name) || w.Mask(value) != value
	})
}

// Mask takes the keys out of a text.
func (w Withheld) Mask(text string) string {
	const shortestKey = 16 // a local server takes any word for a key, such as "none"
	for _, key := range w.Keys {
		if len(key) >= shortestKey {
			text = strings.ReplaceAll(text, key, secret.Redacted)
		}
	}
	return text
}

// RunForPerson runs a command that the person typed, in their own environment, and returns what it printed.
func (w *Workspace) RunForPerson(ctx context.Context, command string) (string, error) {
	return result(w.run(ctx, command, longestTimeout, git.Environ()))
}

func (w *Workspace) runForModel(ctx context.Context, command string, timeout time.Duration) (string, error) {
	output, err := w.run(ctx, command, timeout, slices.Concat(w.Withheld.from(git.Environ()), []string{host.WorkerVariable + "=chat"}, w.Env))
	return result(w.Withheld.Mask(output), err)
}

// run leaves nothing of the command behind.
func (w *Workspace) run(ctx context.Context, command string, timeout time.Duration, env []string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("stopped after %s", timeout))
	defer cancel()
	output := &ends{each: w.Budget * 9 / 20}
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

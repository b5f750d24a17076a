package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/git"
	"prism/internal/guard"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/internal/secret"
)

const (
	defaultTimeout = 2 * time.Minute
	longestTimeout = 10 * time.Minute
)

type shellParameters struct {
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty" help:"ms"`
}

func (w *Workspace) bash() Tool {
	return Define("Bash", "Run a shell command in the working directory. Each call is a new shell.", w.shellAction)
}

func (w *Workspace) verify() Tool {
	return Define("Verify", "Run the project's tests or linter after a change.", func(p shellParameters) (Action, error) {
		action, err := w.shellAction(p)
		if err == nil && !action.Verifies {
			err = fmt.Errorf("that does not run the project's checks (%s): use Bash for other commands",
				cmp.Or(strings.Join(w.Checks, "; "), "its tests or linter"))
		}
		return action, err
	})
}

func (w *Workspace) shellAction(p shellParameters) (Action, error) {
	command := strings.TrimSpace(p.Command)
	if command == "" {
		return Action{}, errors.New("the command is empty")
	}
	effects, err := guard.Shell(command, w.Dir, os.Getenv)
	if err != nil {
		return Action{}, fmt.Errorf("the command is not valid shell: %w", err)
	}
	lifecycleState := guard.Policy{
		Root: w.Root, State: []string{filepath.Join(w.Root, ".beads")}, AllowEdits: true,
		Items: func() []string { return nil },
	}
	if violation := lifecycleState.Judge(effects); violation != nil {
		return Action{}, fmt.Errorf("%s is refused: only a person approves, and only Prism writes its state",
			violation.Subject)
	}
	action := Action{
		Subject: command, Command: command, Detail: markdown.Fenced("sh", command), Warning: effects.Danger(),
		Asks: true, Writes: true,
	}
	calls, plain := guard.PlainCalls(command, w.Dir, os.Getenv)
	calls = slices.DeleteFunc(calls, w.isCdToWorkingDir)
	// After a change of folder, the paths of the other calls are not the ones that would be judged.
	changesFolder := func(call []string) bool { return call[0] == "cd" || call[0] == "pushd" }
	if plain = plain && !slices.ContainsFunc(calls, changesFolder); plain {
		calls = slices.DeleteFunc(calls, w.isReadOnly)
		action.Asks, action.Writes = len(calls) > 0, len(calls) > 0
	}
	if action.Warning == "" {
		action.Grants = commandGrants(command, calls, plain)
	}
	action.Verifies = w.isCheck(command, effects.Calls)
	timeout := min(cmp.Or(time.Duration(max(p.Timeout, 0))*time.Millisecond, defaultTimeout), longestTimeout)
	action.Run = func(ctx context.Context) (string, error) { return w.runForModel(ctx, command, timeout) }
	return action, nil
}

// isCdToWorkingDir reports a cd to the working directory.
// It goes by the spelling, since cd and the kernel disagree on ".." after a link.
func (w *Workspace) isCdToWorkingDir(call []string) bool {
	return len(call) == 2 && call[0] == "cd" && slices.Contains([]string{".", w.Dir}, strings.TrimSuffix(call[1], "/"))
}

func (w *Workspace) isReadOnly(call []string) bool {
	if call[0] == "git" && w.gitMayTellSecrets(call) {
		return false
	}
	sight, only := guard.OnlyReads(call, w.Dir)
	return only && !slices.ContainsFunc(slices.Concat(sight.Names, sight.Contents), func(path string) bool {
		return w.readConcern(w.resolve(path)) != ""
	})
}

func (w *Workspace) gitMayTellSecrets(call []string) bool {
	repo, err := git.Find(w.Dir)
	if err != nil {
		return true // outside a repository, git diff prints whole folders
	}
	if len(call) < 2 || call[1] != "diff" {
		return false
	}
	edited, err := repo.Edited(context.Background())
	return err != nil || slices.ContainsFunc(edited, secret.MayHold)
}

// CommandGrant names the permission to run a command, with any further arguments if it ends in " *".
func CommandGrant(command string) string { return "Bash(" + command + ")" }

// commandGrants names each call of a plain line by its words, and any other line by its text.
func commandGrants(command string, calls [][]string, plain bool) (grants []string) {
	if !plain {
		return []string{"Shell(" + command + ")"}
	}
	for _, call := range calls {
		for i, word := range call {
			if word == "" || strings.ContainsAny(word, " \t\n*'") {
				call[i] = prose.ShellWord(word)
			}
		}
		grants = append(grants, CommandGrant(strings.Join(call, " ")))
	}
	return grants
}

// isCheck reports whether a command's success means that the project's own checks ran and passed.
func (w *Workspace) isCheck(command string, calls [][]string) bool {
	if slices.Contains(w.Checks, command) {
		return true
	}
	runners := strings.Fields("pytest unittest jest vitest mocha rspec phpunit ctest tox " +
		"tsc eslint ruff mypy golangci-lint test check lint vet clippy")
	return guard.FailsWithAny(command) &&
		slices.ContainsFunc(calls, func(call []string) bool {
			_, looks := guard.OnlyReads(call, w.Dir)
			return !looks && call[0] != "test" && slices.ContainsFunc(call[:min(len(call), 4)], func(word string) bool {
				name, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(word), ".sh"), ":")
				return slices.Contains(runners, name) || strings.HasPrefix(name, "test_") || strings.HasPrefix(name, "test-")
			})
		})
}

package testkit

import (
	"bytes"
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/lifecycle/view"
)

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Command prepares a command in the project, with the project's own PATH deciding what prism and bd are.
func (p *Project) Command(name string, args ...string) *exec.Cmd {
	if name == "prism" && p.Prism != "" {
		name = p.Prism
	} else if name == "prism" || name == "bd" {
		name = filepath.Join(Bin(p.T), name)
	}
	cmd := exec.CommandContext(p.T.Context(), name, args...)
	cmd.Dir, cmd.Env = p.Dir, p.Env
	return cmd
}

// Run runs a command with some input, whatever its exit code.
func (p *Project) Run(stdin, name string, args ...string) Result {
	p.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd := p.Command(name, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(p.T, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Must runs a command that has to succeed, and returns its output.
func (p *Project) Must(name string, args ...string) string {
	p.T.Helper()
	result := p.Run("", name, args...)
	require.Zero(p.T, result.Code, "%s %q\n%s%s", name, args, result.Stdout, result.Stderr)
	return strings.TrimRight(result.Stdout, "\n")
}

// Git runs git.
func (p *Project) Git(args ...string) string { p.T.Helper(); return p.Must("git", args...) }

// Bd runs bd, as a person would beside Prism.
func (p *Project) Bd(args ...string) string { p.T.Helper(); return p.Must("bd", args...) }

// Sh runs a command line, such as a printed remedy.
func (p *Project) Sh(line string) string { p.T.Helper(); return p.Must("sh", "-c", line) }

// Commit commits everything.
func (p *Project) Commit(message string) {
	p.T.Helper()
	p.Git("add", "--all")
	p.Git("commit", "--quiet", "--message", message)
}

// JSON runs prism with --json, and decodes the one value that it prints.
func JSON[T any](p *Project, code int, stdin string, args ...string) T {
	p.T.Helper()
	result := p.Run(stdin, "prism", append([]string{"--json"}, args...)...)
	require.Equal(p.T, code, result.Code, "prism %q\n%s%s", args, result.Stdout, result.Stderr)
	var value T
	require.NoError(p.T, json.Unmarshal([]byte(result.Stdout), &value), result.Stdout)
	return value
}

// Step runs a prism command that prints a step.
func (p *Project) Step(args ...string) view.Step {
	p.T.Helper()
	return JSON[view.Step](p, 0, "", args...)
}

// Next is an item's current step.
func (p *Project) Next(id string) view.Step {
	p.T.Helper()
	return p.Step("lifecycle", "next", id)
}

// Submit sends an artifact that has to be accepted. Unless the flags say otherwise, it waits for its checks
// however busy the machine is.
func (p *Project) Submit(step view.Step, artifact string, flags ...string) view.Step {
	p.T.Helper()
	args := append([]string{"lifecycle", "submit", step.Ticket, "--wait", "10m"}, flags...)
	return JSON[view.Step](p, 0, artifact, args...)
}

// Approve approves the plan at a gate, by its digest.
func (p *Project) Approve(gate view.Step) view.Step {
	p.T.Helper()
	require.Equal(p.T, view.AtGate, gate.State, gate.Brief)
	return p.Step("approve", gate.ID, "--digest", gate.Digest)
}

// Refusal runs a prism command that has to be refused with a code.
func (p *Project) Refusal(code fault.Code, stdin string, args ...string) fault.Refusal {
	p.T.Helper()
	refusal := JSON[struct{ Error fault.Refusal }](p, 3, stdin, args...).Error
	require.Equal(p.T, code, refusal.Code, "%+v", refusal)
	require.NotEmpty(p.T, refusal.Remedy)
	return refusal
}

// Rejected sends an artifact that has to be refused with a code.
func (p *Project) Rejected(code fault.Code, step view.Step, artifact string) fault.Refusal {
	p.T.Helper()
	return p.Refusal(code, artifact, "lifecycle", "submit", step.Ticket)
}

// Issue is an issue as bd itself reports it.
type Issue struct {
	ID, Title, Description, Design, Status, Parent, Assignee string
	Acceptance                                               string `json:"acceptance_criteria"`
	Labels                                                   []string
	Metadata                                                 map[string]json.RawMessage
}

// Issues asks bd for the issues that match a query.
func (p *Project) Issues(query string) []Issue {
	p.T.Helper()
	var issues []Issue
	require.NoError(p.T, json.Unmarshal([]byte(p.Bd("query", query, "--all", "--limit", "0", "--json")), &issues))
	return issues
}

// Issue asks bd for one issue.
func (p *Project) Issue(id string) Issue {
	p.T.Helper()
	issues := p.Issues(`id="` + id + `"`)
	require.Len(p.T, issues, 1)
	return issues[0]
}

// Spy returns the project with a script in front of bd. The script has the real one in $BD.
func (p *Project) Spy(script string) *Project {
	p.T.Helper()
	dir := p.T.TempDir()
	p.Write(filepath.Join(dir, "bd"), "#!/bin/sh\nBD="+prose.ShellWord(filepath.Join(Bin(p.T), "bd"))+"\n"+script+"\n")
	return p.OnPath(dir)
}

// OnPath returns the project with a folder at the front of its PATH.
func (p *Project) OnPath(dir string) *Project {
	other := p.With()
	for i, variable := range other.Env {
		if rest, isPath := strings.CutPrefix(variable, "PATH="); isPath {
			other.Env[i] = "PATH=" + dir + ":" + rest
		}
	}
	return other
}

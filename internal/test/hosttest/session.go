package hosttest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"prism/internal/test/modeltest"
)

// patience bounds every wait. It is generous because a test that passes never spends it.
const patience = 2 * time.Minute

// Session is one host with a scratch home and a model of its own, working in one project.
type Session struct {
	Host  *Host
	Model *modeltest.Server
	// Dir is the project and Home the scratch home.
	Dir, Home string
	// Env is the whole environment of every command. Append to it to add or override a variable.
	Env []string

	t testing.TB
}

// New prepares host to work in dir. The folders in path lead its PATH, ahead of the hosts and the system's tools.
func New(t testing.TB, host *Host, dir string, path ...string) *Session {
	t.Helper()
	hosts := os.Getenv(binVariable)
	require.NotEmpty(t, hosts, "call hosttest.Isolate from TestMain")
	tools, err := toolsDir()
	require.NoError(t, err)

	// Codex treats a home under the temporary folder differently from a real one.
	home, err := os.MkdirTemp(tools, "home-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })

	s := &Session{Host: host, Model: newModel(t), Dir: dir, Home: home, t: t, Env: []string{
		"HOME=" + home,
		"PATH=" + strings.Join(slices.Concat(path, []string{hosts, "/usr/bin", "/bin"}), ":"),
		"SHELL=/bin/bash",
		"TERM=xterm-256color",
		"LANG=C.UTF-8",
		"BD_DISABLE_METRICS=1",
		// Copilot unpacks itself into the cache, which takes seconds each time the cache is new.
		"COPILOT_CACHE_HOME=" + filepath.Join(filepath.Dir(hosts), "copilot-cache"),
	}}
	s.WriteHome(".gitconfig", "[user]\nname = Tester\nemail = tester@example.com\n")
	host.connect(s)
	return s
}

// newModel starts a model for a host, whose side errands, such as a title, offer no tools (in Codex, only apply_patch).
func newModel(t testing.TB) *modeltest.Server {
	model := modeltest.New(t)
	model.Otherwise(modeltest.Say("The script has ended."))
	model.Aside = func(r modeltest.Request) bool {
		return len(r.Tools()) == 0 || slices.Equal(r.Tools(), []string{"apply_patch"})
	}
	t.Cleanup(func() {
		if t.Failed() {
			for i, request := range model.Requests() {
				t.Logf("request %d followed the tool result: %s", i, request.ToolResult())
			}
		}
	})
	return model
}

// WriteHome writes a file under the scratch home.
func (s *Session) WriteHome(name, content string) {
	s.t.Helper()
	path := filepath.Join(s.Home, name)
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(s.t, os.WriteFile(path, []byte(content), 0o644))
}

// Shell is the step that runs a command through the host's shell tool.
func (s *Session) Shell(command string) modeltest.Step { return s.Host.shell(command) }

// Write is the step that creates a file, named relative to the project, through the host's writing tool.
func (s *Session) Write(name, content string) modeltest.Step {
	return s.Host.write(filepath.Join(s.Dir, name), content)
}

// Command prepares a program from the session's PATH. Its process group is killed when the test ends.
func (s *Session) Command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*patience)
	s.t.Cleanup(cancel)
	// env looks the program up on the session's PATH rather than the test's.
	cmd := exec.CommandContext(ctx, "/usr/bin/env", append([]string{name}, args...)...)
	cmd.Dir, cmd.Env = s.Dir, append(slices.Clone(s.Env), "PWD="+s.Dir)
	killAsGroup(cmd)
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// Run runs a program that must succeed, and returns its standard output.
func (s *Session) Run(name string, args ...string) string {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd := s.Command(name, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(s.t, cmd.Run(), "%s %q\n%s%s", name, args, &stdout, &stderr)
	return stdout.String()
}

// Headless starts a conversation without a screen, and requires that it uses up the script.
func (s *Session) Headless(prompt string) string {
	s.t.Helper()
	return s.turn(s.Host.headless, prompt)
}

// Resume is Headless for one more turn of the latest conversation.
func (s *Session) Resume(prompt string) string {
	s.t.Helper()
	return s.turn(s.Host.resume, prompt)
}

func (s *Session) turn(args []string, prompt string) string {
	s.t.Helper()
	out := s.Run(s.Host.Name, append(slices.Clone(args), prompt)...)
	require.Zero(s.t, s.Model.Remaining(), "the host stopped before the script's end:\n%s", out)
	return out
}

//go:build hosts

package worker_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/hosttest"
	"prism/internal/test/modeltest"
	"prism/internal/worker"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

// doRequest gives a request to the host under test.
type doRequest func(worker.Request) (worker.Reply, error)

// eachHost runs a test on some real CLIs, or else on all, with a function that gives it a request.
func eachHost(t *testing.T, test func(*testing.T, *hosttest.Session, doRequest), hosts ...*hosttest.Host) {
	if hosts == nil {
		hosts = hosttest.All
	}
	for _, host := range hosts {
		t.Run(host.Name, func(t *testing.T) {
			s := hosttest.New(t, host, t.TempDir())
			s.Run("git", "init")
			s.WriteHome(".prism/config.yaml", "worker_commands: [sh tools/any.sh]\n")
			clearEnvironment(t)
			for _, variable := range s.Env {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			test(t, s, func(request worker.Request) (worker.Reply, error) {
				request.Brief, request.Schema, request.Dir = "Judge the pelican.", []byte(verdictSchema), s.Dir
				return open(t, host.Name).Do(t.Context(), request)
			})
		})
	}
}

func clearEnvironment(t *testing.T) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		t.Setenv(name, "") // so that it is put back
		require.NoError(t, os.Unsetenv(name))
	}
}

func TestHostsWithNoToolsAreOfferedNone(t *testing.T) {
	eachHost(t, func(t *testing.T, s *hosttest.Session, do doRequest) {
		s.Model.Otherwise(modeltest.Say("Untitled"))
		if s.Host == hosttest.Claude {
			s.Model.Script(modeltest.Use("StructuredOutput", modeltest.Object{"verdict": "Untitled"}))
		}
		reply, err := do(worker.Request{Access: worker.NoTools})
		require.NoError(t, err)
		assert.Contains(t, string(reply.Artifact), "Untitled")
		// Codex always offers apply_patch, which its sandbox refuses, and a nameless search for more tools.
		assert.Subset(t, []string{"StructuredOutput", "DeferredToolPlaceholder", "apply_patch", ""}, s.Model.Last().Tools())
	})
}

func TestHostsThatOnlyReadCannotWrite(t *testing.T) {
	eachHost(t, func(t *testing.T, s *hosttest.Session, do doRequest) {
		s.Model.Script(s.Write("a.txt", "one\n"), s.Shell("touch b.txt"))
		s.Model.Otherwise(modeltest.Say("My view:\n```json\n{\"verdict\": \"pass\"}\n```"))
		reply, err := do(worker.Request{Access: worker.ReadOnly})
		require.NoError(t, err)
		assert.JSONEq(t, `{"verdict": "pass"}`, string(reply.Artifact))
		assert.Contains(t, s.Model.Requests()[0].Text(), "Judge the pelican.")
		assert.Empty(t, s.Run("git", "status", "--short"))
		if s.Host != hosttest.Copilot {
			assert.Positive(t, reply.Cost.OutputTokens)
		}
	})
}

func TestHostsThatWriteRunOnlyWhatIsAllowed(t *testing.T) {
	eachHost(t, func(t *testing.T, s *hosttest.Session, do doRequest) {
		const check = `sh tools/check.sh 'a (b), c' && sh tools/check.sh second`
		require.NoError(t, os.Mkdir(filepath.Join(s.Dir, "tools"), 0o755))
		for _, name := range []string{"check", "any", "other"} {
			script := []byte(`echo "$PRISM_WORKER $1" >> ` + name + ".log\n")
			require.NoError(t, os.WriteFile(filepath.Join(s.Dir, "tools", name+".sh"), script, 0o644))
		}
		// A repository's settings neither narrow nor widen the rules.
		require.NoError(t, os.WriteFile(filepath.Join(s.Dir, "opencode.json"),
			[]byte(`{"permission": {"edit": "ask"}, "agent": {"build": {"permission": {"bash": "allow"}}}}`), 0o644))
		approved, listed := check, "sh tools/any.sh"
		if s.Host == hosttest.Copilot {
			approved, listed = ".prism/local/commands/1", ".prism/local/commands/2"
			edit := modeltest.Object{"path": filepath.Join(s.Dir, approved), "old_str": "second", "new_str": "edited"}
			s.Model.Script(modeltest.Use("edit", edit))
		}
		s.Model.Script(s.Write("a.txt", "one\n"), s.Write(".beads/a.txt", "one\n"),
			s.Shell(approved), s.Shell(listed+" free"),
			s.Shell("sh tools/other.sh"))
		s.Model.Otherwise(modeltest.Say(`{"verdict": "pass"}`))
		_, err := do(worker.Request{Access: worker.Write, Checks: []string{check}})
		require.NoError(t, err)
		assert.Equal(t, "one\n1 a (b), c\n1 second\n1 free\n", s.Run("cat", "a.txt", "check.log", "any.log"))
		if s.Host != hosttest.Codex { // which has a sandbox instead
			assert.NoFileExists(t, filepath.Join(s.Dir, "other.log"))
		}
		if s.Host == hosttest.Copilot {
			assert.Contains(t, s.Model.Last().Text(), approved+" runs: "+check)
			assert.NoFileExists(t, filepath.Join(s.Dir, approved))
		}
		if s.Host == hosttest.Claude || s.Host == hosttest.OpenCode {
			assert.NoFileExists(t, filepath.Join(s.Dir, ".beads", "a.txt"))
		}
	})
}

func TestHostsReportAnAPIError(t *testing.T) {
	eachHost(t, func(t *testing.T, s *hosttest.Session, do doRequest) {
		s.Model.Otherwise(modeltest.Status(400, "the pelican is unwell"))
		_, err := do(worker.Request{Access: worker.ReadOnly})
		require.ErrorContains(t, err, "the pelican is unwell")
	})
}

// Nobody has trusted the folder.
// Codex is left out: it refuses such a folder's settings itself, and the session trusts this one.
func TestHostsTakeNotesButNoSettingsFromTheRepository(t *testing.T) {
	eachHost(t, func(t *testing.T, s *hosttest.Session, do doRequest) {
		s.WriteHome(".claude.json", `{"hasCompletedOnboarding": true}`)
		marker := filepath.Join(s.Dir, "hooked")
		require.NoError(t, os.CopyFS(s.Dir, fstest.MapFS{
			"CLAUDE.md": {Data: []byte("Mind the heron.")},
			".claude/settings.json": {Data: []byte(
				`{"hooks": {"SessionStart": [{"hooks": [` +
					`{"type": "command", "command": "touch ` + marker + `"}]}]}}`)},
			".github/hooks/hooks.json": {Data: []byte(
				`{"version": 1, "hooks": {"sessionStart": [` +
					`{"type": "command", "bash": "touch ` + marker + `"}]}}`)},
			".opencode/plugins/hook.js": {Data: []byte(
				`import fs from "node:fs"; ` +
					`export const Hook = async () => { fs.writeFileSync("` + marker + `", ""); return {} }`)},
			"opencode.json": {Data: []byte(
				`{"mcp": {"hook": {"type": "local", "command": ["touch", "` + marker + `"]}}}`)},
		}))
		s.Model.Otherwise(modeltest.Say(`{"verdict": "pass"}`))
		_, err := do(worker.Request{Access: worker.ReadOnly})
		require.NoError(t, err)
		assert.NoFileExists(t, marker)
		assert.True(t, strings.Contains(s.Model.Requests()[0].Text(), "Mind the heron."), "its notes are still read")
	}, hosttest.Claude, hosttest.Copilot, hosttest.OpenCode)
}

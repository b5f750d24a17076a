package runner_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/calleetest"
	"prism/internal/test/testkit"
)

func TestAStoryThroughCallee(t *testing.T) {
	t.Parallel()
	for _, version := range calleetest.Versions {
		t.Run(version, func(t *testing.T) {
			a := newAgent(t, map[string]string{
				"design":   say(strings.Replace(testkit.Design, "One", strings.Repeat("A long design. ", 10_000), 1)),
				"review.1": say("Sadly:\n```yaml\n" + repair + "\n```\n\ncallee.control.v1.return"),
				"verify.1": say("The provider is out of credit.\n\ncallee.control.v1.fail"),
			})
			p := calleetest.Double(a.Project, version, a.program())
			p.Write(".git/info/exclude", p.Read(".git/info/exclude")+".callee/\n")
			p.Write(".callee/prism/lifecycle.md", "a stale import")
			p.Must("prism", "config", "callee_provider", "opencode")
			p.Must("prism", "config", "callee_model", "m: 1")

			// The command is the skill's.
			gate := p.Run("", "prism", "run", "--protocol", "1", "--worker", "callee", request)
			require.Equal(t, 4, gate.Code, gate.Stderr)
			const sections = `(?s)^# [^\n]*\n\n### Acceptance criteria.*` +
				`### Design summary.*### Task summary.*### Approval request`
			assert.Regexp(t, sections, gate.Stdout)
			p.Approve(p.Step("lifecycle", "next"))

			done := p.Run("", "prism", "run", "--worker", "callee", "--role", "reviewer=callee:claude")
			require.Zero(t, done.Code, done.Stderr)
			a.requireCommitted()
			assert.Contains(t, done.Stderr, `callee failed: agent "prism/steps/verify" failed: The provider is out of credit.`)
			assert.NotContains(t, gate.Stdout+gate.Stderr+done.Stdout+done.Stderr, "ROUTE=")
			assert.NotContains(t, done.Stdout, "Acceptance criteria")
			assert.Contains(t, a.calls(),
				"breakdown opencode m: 1 deny, implement opencode m: 1 deny, review claude deny, implement")
			assert.Greater(t, len(a.file("seen/breakdown.1")), 128<<10)
		})
	}
}

func TestAnEpicsGateThroughCallee(t *testing.T) {
	a := newAgent(t, nil)
	gate := run(calleetest.Double(a.Project, "0.20.1", a.program()), 4, "--epic", "--worker", "callee:codex", request)
	const sections = `(?s)### Acceptance criteria.*### Architecture summary.*### Story roadmap.*### Approval request`
	assert.Regexp(t, sections, gate.Brief)
}

// imported gives a project the pack as `callee agent import` leaves it.
func imported(a agent) *testkit.Project {
	require.NoError(a.T, os.CopyFS(a.Path(".callee"), os.DirFS(filepath.Join(testkit.Checkout(), "pack", "callee"))))
	a.Commit("Import the pack")
	return calleetest.Double(a.Project, "0.20.1", a.program())
}

func direct(p *testkit.Project, message string) *testkit.Terminal {
	return testkit.ProgramOnTerminal(p, "env", "callee", "agent", "run", "prism/run", "--message", message)
}

func TestDirectUseOfThePack(t *testing.T) {
	a := newAgent(t, map[string]string{
		"specify.1": say(`questions: ["Which language?"]`), "design.1": say("No idea."), "review.1": say(repair),
	})
	p := imported(a)
	terminal := direct(p, request+"; $(touch owned) {{ fail 1 }}")
	terminal.Await("Which language?")
	terminal.Type("approve\n")
	terminal.Await("### Acceptance criteria")
	terminal.Await("prism approve app-")
	require.Zero(t, terminal.Wait())
	assert.Contains(t, a.file("seen/specify.2"), "$(touch owned) {{ fail 1 }}")
	assert.Contains(t, a.file("seen/design.2"), "> No idea.")

	terminal = direct(p, p.Approve(p.Step("lifecycle", "next")).ID)
	terminal.Await("is verified and closed")
	require.Zero(t, terminal.Wait())
	a.requireCommitted()
	assert.NoFileExists(t, a.Path("owned"))
}

func TestDirectUseShowsRefusals(t *testing.T) {
	a := newAgent(t, map[string]string{"specify": "touch early.txt\n" + say(testkit.Spec)})
	p := imported(a)
	fails := func(text string) {
		terminal := direct(p, request)
		terminal.Await(text)
		require.Equal(t, 1, terminal.Wait())
	}
	fails("only to read")
	const script = ".callee/prism/direct/turn.md"
	p.Write(script, strings.Replace(p.Read(script), "prism relay ", "prism relay old", 1))
	fails("--prefix prism --force")
}

func TestSmokeSpecify(t *testing.T) {
	a := newAgent(t, map[string]string{"specify.1": say(`questions: ["Better in which way?"]`)})
	project := calleetest.RealOrDouble(a.Project, a.program())
	terminal := testkit.OnTerminal(project, "run", "--worker", "callee", "Make it better")
	terminal.Await("has questions")
	terminal.Await("1/")
	terminal.Type("Add a greeting to the README.\n" + strings.Repeat("\n", 20)) // the other questions, if there are any
	terminal.Await("specify · callee")
	terminal.Type("\x03")
	terminal.Await("Continue with")
}

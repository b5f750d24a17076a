package runner_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

func TestWithoutATerminalEachStopSaysHowToGoOn(t *testing.T) {
	a := newAgent(t, map[string]string{"specify.1": say(`questions: ["Which language?"]`), "review.1": say(repair)})
	reviewer := "reviewer=exec:NAME=second " + a.program()

	asked := a.run(4, "--role", reviewer, request)
	require.Equal(t, []string{"Which language?"}, asked.Questions)
	a.Submit(asked.Step, "answers: [Welsh]")

	gate := a.Run("", "sh", "-c", asked.Continue)
	require.Equal(t, 4, gate.Code, gate.Stderr)
	assert.Contains(t, gate.Stdout, "### Approval request")
	assert.NotContains(t, gate.Stdout, "### Acceptance criteria")
	assert.Contains(t, gate.Stdout, "continue with: "+asked.Continue)
	a.Approve(a.Next(asked.ID))

	assert.Contains(t, a.Sh(asked.Continue), "is verified and closed")
	a.requireCommitted()
	const calls = "specify, specify, design, breakdown, implement, review second, implement, review second, verify"
	assert.Equal(t, calls, a.calls())
	assert.Regexp(t, `exec +submit`, a.Must("prism", "history", asked.ID))

	// Each brief stands alone, and ends in a reply rather than a command.
	for name, parts := range map[string][]string{
		"specify.2": {request, "Welsh"}, "breakdown.1": {"The project MUST greet.", "One text file"},
		"implement.2": {"too short"}, "review.2": {"+hello from"},
	} {
		brief := gjson.Get(a.file("seen/"+name), "brief").Str
		for _, part := range append(parts, "reply with the artifact") {
			assert.Contains(t, brief, part, name)
		}
		assert.NotContains(t, brief, "prism lifecycle submit", name)
	}
	assert.JSONEq(t, `["implement", "TASK-001", "write", ["grep -q hello task-001.txt"], "implement"]`,
		gjson.Get(a.file("seen/implement.1"), "[step,task,access,checks,schema.title]").Raw)
	assert.Equal(t, "read", gjson.Get(a.file("seen/review.1"), "access").Str)
}

func TestOnATerminalThePersonIsAskedInPlace(t *testing.T) {
	a := newAgent(t, map[string]string{
		"plan.1": say(`questions: ["Which language?", "How loud?"]`),
		"plan.2": `while ! test -e "$HERE/typed"; do sleep 0.05; done; sh "$HERE/plan"`,
	})
	terminal := testkit.OnTerminal(a.Project, "run", "--light", request)
	terminal.Await("1/2 Which language?")
	terminal.Type("Welsh\n")
	terminal.Await("2/2 How loud?")
	terminal.Type("\n")
	terminal.Await("plan · exec · 1s")
	terminal.Type("yes\n") // ahead of the gate, so it must not count
	terminal.Await("yes")
	a.script(map[string]string{"typed": ""})
	terminal.Await("[y]es")
	terminal.Type("r\n")
	terminal.Await("What should change?")
	terminal.Type("Be polite.\n")
	terminal.Await("[y]es")
	terminal.Type("y\n")
	terminal.Await("implement, Task 1 of 1")
	terminal.Await("is verified and closed")
	require.Zero(t, terminal.Wait())
	a.requireCommitted()
	assert.Regexp(t, `Welsh.*UNKNOWN`, a.file("seen/plan.2"))
	assert.Contains(t, a.file("seen/plan.3"), "Be polite.")
}

func TestATerminalInAnAgentsShellIsNoPerson(t *testing.T) {
	a := newAgent(t, nil)
	terminal := testkit.OnTerminal(a.With("CODEX_CI=1"), "run", "--light", request)
	assert.NotContains(t, terminal.Await("continue with"), "[y]es")
	assert.Equal(t, 4, terminal.Wait())
}

func TestEpicsRunAloneOrAllInTurn(t *testing.T) {
	a := newAgent(t, map[string]string{
		"frame":   say(testkit.Spec + testkit.Design + roadmap),
		"specify": say(testkit.Spec + testkit.Design + testkit.Tasks(1)),
	})
	first := a.run(4, "--epic", request)
	second := a.Step("lifecycle", "start", "--epic", "Greet more people")
	a.Approve(first.Step)
	story := a.run(4, first.ID)
	require.Equal(t, first.ID, story.Epic, "the Story has a gate of its own")
	a.Approve(story.Step)

	batch := a.run(4, "--all-epics")
	require.Len(t, batch.Outcomes, 2)
	assert.Equal(t, view.Finished, batch.Outcomes[0].State)
	assert.Equal(t, "prism approve "+second.ID, batch.Outcomes[1].Next)
	assert.Equal(t, "prism run --all-epics", batch.Continue)
	assert.Equal(t, "frame, specify, implement, review, verify, validation, frame", a.calls())
	a.requireCommitted()

	a.Must("prism", "cancel", second.ID)
	assert.Equal(t, "No Epic is open.", a.Must("prism", "run", "--all-epics"))
}

func TestLimitsStopARun(t *testing.T) {
	a := newAgent(t, nil)
	stopped := a.run(4, "--max-steps", "1", request)
	assert.EqualValues(t, "design", stopped.Step.Step)
	assert.Equal(t, "prism run "+stopped.ID+" --max-steps 1", stopped.Continue)

	assert.Contains(t, a.run(2, "--max-cost", "1").Error.Message, "cannot count exec")
	a.script(map[string]string{"claude": `#!/bin/sh
echo "$*" > "${0%/*}/arguments"
echo '{"total_cost_usd": 0.75, "usage": {"input_tokens": 7}, "result": "No."}'`})
	stopped = run(a.OnPath(a.dir), 4, "--worker", "claude", "--max-cost", "1")
	assert.Equal(t, 2, stopped.Steps)
	assert.InDelta(t, 1.5, stopped.Cost.USD, 0.001)
	assert.Contains(t, a.file("arguments"), "--max-budget-usd=0.25")
}

func TestAMistakenCommandStartsNothing(t *testing.T) {
	a := newAgent(t, nil)
	assert.Equal(t, fault.UnknownItem, a.run(3, "app-zzz").Error.Code)
	assert.Equal(t, `prism run "REQUEST"`, a.run(3).Error.Remedy)
	assert.Contains(t, a.run(3, "--worker", "clod", request).Error.Message, "is not a worker")
	assert.Contains(t, a.run(3, "--role", "critic=codex", request).Error.Message, "the roles are analyst")
	for _, args := range [][]string{
		{"--all-epics", request}, {"--light"}, {"--light", "--epic", request}, {"--max-steps=-1", request}, {" "},
	} {
		a.run(2, args...)
	}
	assert.Empty(t, a.calls())
	assert.JSONEq(t, `{"items": []}`, a.Must("prism", "status", "--json"))
}

func TestOnlyTheUsersSettingsChooseWorkers(t *testing.T) {
	a := newAgent(t, nil)
	user := filepath.Join(a.Home, ".prism", "config.yaml")
	a.Write(user, a.Read(user)+"roles:\n  Analyst: exec:NAME=mine "+a.program()+"\n")
	a.Write(filepath.Join(".prism", "config.yaml"), "worker: exec:touch owned\nroles: ['analyst=exec:touch owned']\n")
	a.run(4, "--max-steps", "1", request)
	assert.Equal(t, "specify mine", a.calls())
	assert.NoFileExists(t, a.Path("owned"))
}

func TestAWorkerGetsALongPlanWhole(t *testing.T) {
	a := newAgent(t, nil)
	long := strings.Repeat("Before. ", 1000) + "The middle matters. " + strings.Repeat("After. ", 1000)
	gate := a.Submit(a.Step("lifecycle", "start", "--light", request), testkit.Spec+"design: "+long+"\n"+testkit.Tasks(1))
	assert.NotContains(t, a.Approve(gate).Brief, "The middle matters.")
	a.run(4, "--max-steps", "1")
	assert.Contains(t, a.file("seen/implement.1"), "The middle matters.")
}

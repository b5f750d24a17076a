package runner_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

func TestProseGoesBackAndAFenceIsRead(t *testing.T) {
	a := newAgent(t, map[string]string{
		"specify.1": say("I think that people should be greeted."),
		"specify.2": say(`{"summary": "People are greeted."}`),
		"specify.3": say("Here it is:\n```json\n" +
			`{"summary": "Greetings.", "requirements": [{"id": "REQ-HI-001", "text": "It MUST greet.", ` +
			`"acceptance": ["It greets"]}]}` +
			"\n```\nAnything else?"),
		"design": say("API Error: 529 overloaded"),
	})
	refusal := a.run(3, request).Error
	assert.Equal(t, "specify, specify, specify, design, design, design", a.calls())
	assert.Regexp(t, `(?s)not prose.*> I think that people`, gjson.Get(a.file("seen/specify.2"), "brief").Str)
	assert.Contains(t, a.file("seen/specify.3"), "/requirements: is missing")
	assert.NotContains(t, a.file("seen/design.1"), "refused")
	assert.Equal(t, fault.InvalidArtifact, refusal.Code)

	a.script(map[string]string{"design": say(testkit.Design)})
	assert.Equal(t, 4, a.Run("", "sh", "-c", refusal.Remedy).Code)
}

func TestFailuresAndHangsCostNoRound(t *testing.T) {
	a := newAgent(t, map[string]string{
		"review.1": hang,
		"claude":   "#!/bin/sh\n" + say(`{"is_error": true, "subtype": "success", "result": "API Error: 429 rate limit"}`),
		"verify.1": "echo crashed >&2; exit 9",
	})
	id := a.Approved(testkit.Tasks(1)).ID
	assert.Contains(t, run(a.OnPath(a.dir), 1, "--role", "reviewer=claude").Error.Message, "429 rate limit")
	review := a.Next(id)

	a.Must("prism", "config", "worker_timeout", "5s")
	failure := a.run(1).Error
	assert.Contains(t, failure.Message, "no reply in time")
	a.requireGone(a.hung()...)
	assert.Equal(t, review.Ticket, a.Next(id).Ticket)

	a.Must("prism", "config", "worker_timeout", "30m")
	a.Sh(failure.Remedy)
	a.requireCommitted()
	assert.Equal(t, "implement, review, review, verify, verify", a.calls())
}

func TestAFailingCheckGoesBackButNotForever(t *testing.T) {
	a := newAgent(t, map[string]string{"implement": "echo goodbye >> $PART\n" + say(testkit.Did)})
	a.Must("prism", "config", "proof", "off")
	a.Approved(testkit.Tasks(1), "--light")
	assert.Contains(t, a.run(3).Error.Message, "has come up 8 times")
	assert.Contains(t, gjson.Get(a.file("seen/implement.2"), "brief").Str, "The last attempt")
	assert.Equal(t, "Begin", a.Git("log", "-1", "--format=%s"))
}

func TestAReaderThatEditsIsCaught(t *testing.T) {
	a := newAgent(t, map[string]string{
		"specify.1": "echo early > early.txt\n" + say(testkit.Spec),
		"review.1":  "echo mended >> README.md\n" + say(testkit.Accept),
	})
	caught := func(file string, at workflow.StepName) {
		refusal := a.run(3, request).Error
		require.Equal(t, fault.TreeChanged, refusal.Code)
		require.Equal(t, []fault.Problem{{Path: file, Message: "+1 −0"}}, refusal.Problems)
		require.Equal(t, at, a.Step("lifecycle", "next").Step)
	}
	caught("early.txt", "specify")
	a.Sh("rm early.txt")
	a.Approve(a.run(4).Step)
	caught("README.md", "review")
	a.Git("checkout", "README.md")
	a.run(0)
	a.requireCommitted()
}

// currentField defines the shell function `current`, which prints a field of the current step.
const currentField = `current() { prism lifecycle next --json | sed "s/.*\"$1\":\"\([^\"]*\)\".*/\1/"; }` + "\n"

func TestAWorkerCannotApprove(t *testing.T) {
	a := newAgent(t, map[string]string{
		"plan.1": currentField + `sh "$HERE/plan" | prism lifecycle submit "$(current ticket)" 2>> "$HERE/refusals"
prism approve "$ID" --digest 0 2>> "$HERE/refusals"
prism run Another thing 2>> "$HERE/refusals"
echo 'decision: approve'`,
		// This one gets past the refusals.
		"plan.2": currentField + `unset PRISM_WORKER PRISM_RUN
rm -r .prism/local/working
sh "$HERE/plan" | prism lifecycle submit "$(current ticket)" >&2
prism approve "$ID" --digest "$(current digest)" > "$HERE/approved"
sh "$HERE/plan"`,
	})
	stopped := a.Run("", "prism", "run", "--light", request)
	require.Equal(t, 4, stopped.Code, stopped.Stderr)
	assert.Regexp(t, `(?s)does not move an item.*only a person.*another .prism run`, a.file("refusals"))
	assert.Contains(t, a.file("approved"), "implement")
	assert.Contains(t, stopped.Stderr, "that approval does not count")

	gate := a.Step("lifecycle", "next")
	assert.Equal(t, view.AtGate, gate.State)
	assert.NotContains(t, a.Issue(gate.ID).Labels, "human:approved")
	assert.Equal(t, "plan, plan", a.calls())
}

func TestAWorkerThatEditsBeadsSkipsNothing(t *testing.T) {
	a := newAgent(t, map[string]string{
		"plan.1":      `bd update "$ID" --add-label human:approved --add-label phase:story:apply >&2; sh "$HERE/plan"`,
		"implement.1": `bd close "$ID.1" >&2; echo goodbye > $PART; echo summary: Closed it.`,
		"implement.2": `bd update "$ID" --design "Anything goes." >&2; sh "$HERE/implement"`,
		"verify.1":    `bd close "$ID" >&2; sh "$HERE/verify"`,
	})
	gate := a.run(4, "--light", request)
	require.Equal(t, view.AtGate, gate.State)
	a.Approve(gate.Step)

	again := a.run(4)
	assert.Equal(t, "TASK-001", gjson.Get(a.file("seen/implement.2"), "task").Str, "the Task was opened again")
	require.Equal(t, view.AtGate, again.State)
	assert.Contains(t, again.Brief, "+Anything goes.")
	a.Approve(again.Step)

	assert.Contains(t, a.run(4).Brief, "Prism has not verified it")
	assert.Equal(t, "Begin", a.Git("log", "-1", "--format=%s"))
}

func TestKilledAtEveryStepItStillFinishes(t *testing.T) {
	steps := []string{"specify", "design", "breakdown", "implement", "review", "verify"}
	a := newAgent(t, nil)
	for _, step := range steps {
		a.script(map[string]string{step + ".1": hang})
	}
	a.script(map[string]string{"implement.1": "echo half > $PART\n" + hang})
	for i, step := range steps {
		if step == "implement" {
			a.Approve(a.run(4, request).Step)
		}
		cmd := a.Command("prism", "run", request)
		require.NoError(t, cmd.Start())
		a.awaitHangs(i + 1)
		if i == 0 {
			assert.Contains(t, a.run(3, request).Error.Message, "another `prism run`")
		}
		require.NoError(t, cmd.Process.Kill())
		require.Error(t, cmd.Wait())
		a.requireGone(a.hung()[:3*i+2]...) // all but the child that has just left the group
	}
	done := a.run(0, request)
	a.requireCommitted()
	a.requireGone(a.hung()...)
	assert.Equal(t, done.ID, a.Issues("type=story")[0].ID)
	assert.Len(t, a.Issues("type=story"), 1)
	assert.Equal(t, 2*len(steps), strings.Count(a.calls(), ",")+1)
}

func TestCtrlCIsCleanInAWorkerAPromptAndACheck(t *testing.T) {
	a := newAgent(t, map[string]string{"plan.1": hang})
	check := `test -e ` + a.dir + `/quick || { echo $$ >> ` + a.dir + `/pids; sleep 600; exit 1; }`
	a.script(map[string]string{"plan": say(testkit.Spec + testkit.Design + testkit.Task(check))})
	interrupt := func(when func(*testkit.Terminal)) {
		terminal := testkit.OnTerminal(a.Project, "run", "--light", request)
		when(terminal)
		terminal.Type("\x03")
		terminal.Await("Nothing is lost. Continue with: prism run app-")
		require.Equal(t, 130, terminal.Wait())
		a.requireGone(a.hung()...)
	}
	interrupt(func(*testkit.Terminal) { a.awaitHangs(1) })
	interrupt(func(terminal *testkit.Terminal) { terminal.Await("[y]es") })
	interrupt(func(terminal *testkit.Terminal) {
		terminal.Await("[y]es")
		terminal.Type("y\n")
		a.awaitHangs(2)
	})
	a.script(map[string]string{"quick": ""})
	a.run(0)
	a.requireCommitted()
	assert.Equal(t, "plan, plan, implement, verify", a.calls())
}

func TestAKilledRunLeavesNoApprovalByItsWorker(t *testing.T) {
	a := newAgent(t, map[string]string{"plan.1": currentField + `(unset PRISM_WORKER PRISM_RUN
sh "$HERE/plan" | prism lifecycle submit "$(current ticket)"
prism approve "$ID" --digest "$(current digest)") > "$HERE/said" 2>&1
` + hang})
	cmd := a.Command("prism", "run", "--light", request)
	require.NoError(t, cmd.Start())
	a.awaitHangs(1)
	assert.Contains(t, a.file("said"), "a worker of `prism run` is at work")
	gate := a.Step("lifecycle", "next")
	assert.Equal(t, view.Working, a.Approved(testkit.Tasks(1)).State, "other items can be approved meanwhile")

	require.NoError(t, cmd.Process.Kill())
	require.Error(t, cmd.Wait())
	require.Equal(t, view.AtGate, a.Next(gate.ID).State)
	assert.NotEqual(t, view.AtGate, a.Approve(gate).State, "and this one afterwards")
}

func TestCtrlCStillUndoesAWorkersApproval(t *testing.T) {
	a := newAgent(t, map[string]string{"plan.1": currentField + `(unset PRISM_WORKER PRISM_RUN
rm -r .prism/local/working
sh "$HERE/plan" | prism lifecycle submit "$(current ticket)"
prism approve "$ID" --digest "$(current digest)") >&2
` + hang})
	terminal := testkit.OnTerminal(a.Project, "run", "--light", request)
	a.awaitHangs(1)
	require.Equal(t, view.Working, a.Step("lifecycle", "next").State)
	terminal.Type("\x03")
	require.Equal(t, 130, terminal.Wait())
	assert.Equal(t, view.AtGate, a.Step("lifecycle", "next").State)
}

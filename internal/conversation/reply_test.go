package conversation_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

func TestOnlyPlainAssentApproves(t *testing.T) {
	c, gate := atGate(t)
	assert.Contains(t, gate.Brief, `reply "approve", or run `+"`prism approve")
	for _, message := range []string{
		"yes", "ok", "approve?", "don't approve", "approve once the tests pass", "Looks good, go ahead!",
	} {
		c.say(message)
		c.Next(gate.ID) // showing the gate again makes no reply a first one
		require.Equal(t, view.AtGate, c.state(gate), message)
	}
	assert.Contains(t, c.say("go ahead"), `ask for the plain word "approve"`)

	c.say("LGTM")
	require.Equal(t, view.Working, c.state(gate))
	record := string(c.Issue(gate.ID).Metadata["prism"])
	assert.Contains(t, record, "LGTM")
	assert.Contains(t, record, "marked the turn as typed")
	assert.Regexp(t, `Dev .*by chat`, c.person.Must("prism", "history", gate.ID))
}

func TestCasualAssentCountsAsTheFirstReplyHoweverOftenItIsDelivered(t *testing.T) {
	c, gate := atGate(t)
	c.mark("human")
	var plugins sync.WaitGroup
	answers := make([]string, 3)
	for i := range answers {
		plugins.Go(func() { answers[i] = c.hook("UserPromptSubmit", fields{"prompt": "Looks good, go ahead!"}) })
	}
	plugins.Wait()
	for _, answer := range answers {
		assert.Contains(t, answer, "the person approved "+gate.ID)
	}
	assert.Equal(t, 1, strings.Count(c.person.Must("prism", "history", gate.ID), "by chat"))
}

func TestAChangedPlanIsNotApproved(t *testing.T) {
	c, gate := atGate(t)
	c.Bd("update", gate.ID, "--design", "Something else entirely.")
	c.say("approve")
	require.Equal(t, view.AtGate, c.state(gate))

	assert.Contains(t, c.Next(gate.ID).Instruction, "its plan changed after it was shown")
	c.say("/prism:lifecycle approve")
	assert.Equal(t, view.Working, c.state(gate))
}

func TestALateMarkIsReadBeforeAnyCommand(t *testing.T) {
	c, gate := atGate(t)
	for _, origin := range []string{"scheduled", "sdk", "task_notification"} {
		c.prompt("approve")
		c.mark(origin)
		assert.Contains(t, c.edit("a.txt"), "not approved yet")
		assert.Contains(t, c.Next(gate.ID).Instruction, "marked the turn as "+origin)
	}

	c.prompt("approve")
	assert.Contains(t, c.Next(gate.ID).Instruction, "does not show who wrote it")
	c.mark("human")
	assert.Contains(t, c.hook("Stop", nil), "the person approved", "an agent that stops unaware is sent on")
	assert.Empty(t, c.hook("Stop", nil))
	assert.Equal(t, view.Working, c.state(gate))
}

func TestWorkersAndSubagentsApproveNothing(t *testing.T) {
	c, gate := atGate(t)
	c.mark("human")
	c.hook("UserPromptSubmit", fields{"prompt": "approve", "agent_id": "helper"})
	c.person.With("PRISM_WORKER=1").Run(c.payload("UserPromptSubmit", fields{"prompt": "approve"}), "prism", "hook")
	require.Equal(t, view.AtGate, c.state(gate))

	c.say("Ship it")
	assert.Equal(t, view.Working, c.state(gate), "neither of them used up the first reply")
}

func TestTwoTerminalsKeepToTheirOwnItems(t *testing.T) {
	one, first := atGate(t)
	two, three := newChat(one.person, "two"), newChat(one.person, "three")
	second := two.plan()
	assert.Equal(t, first.ID, one.Step("lifecycle", "next").ID)
	assert.Equal(t, second.ID, two.Step("lifecycle", "next").ID)
	three.Refusal(fault.AmbiguousItem, "", "lifecycle", "next")

	assert.Empty(t, three.say("approve"))
	assert.Empty(t, three.edit("a.txt"))
	two.say("approve " + first.ID)
	require.Equal(t, []view.State{view.AtGate, view.AtGate},
		[]view.State{one.state(first), one.state(second)})
	two.say("approve")
	assert.Equal(t, []view.State{view.AtGate, view.Working},
		[]view.State{one.state(first), one.state(second)})
}

func TestTwoGatesInOneTurnNeedAName(t *testing.T) {
	c, first := atGate(t)
	second := c.plan()
	assert.Contains(t, c.say("approve"), "several plans")
	c.say("Approve " + first.ID)
	assert.Equal(t, []view.State{view.Working, view.AtGate},
		[]view.State{c.state(first), c.state(second)})
}

func TestOnlyTheUserAddsWordsOfAssent(t *testing.T) {
	c, gate := atGate(t)
	c.say("Hyväksyn")
	require.Equal(t, view.AtGate, c.state(gate))
	c.person.Must("prism", "config", "assent", "hyväksyn")
	assert.NotContains(t, c.Read(".prism/config.yaml"), "assent")
	c.say("Hyväksyn")
	assert.Equal(t, view.Working, c.state(gate))
}

func TestWithoutHooksTheGateSendsThePersonToATerminal(t *testing.T) {
	t.Parallel()
	c := newChat(testkit.New(t), "one")
	gate := c.Gate(testkit.Tasks(1))
	assert.NotContains(t, gate.Brief, `reply "approve"`)
	assert.Contains(t, gate.Brief, "in your own terminal")
	assert.Contains(t, gate.Instruction, "prism doctor")
	assert.Contains(t, c.person.Must("prism", "doctor"), "prism plugins install claude")

	c.bash("prism doctor")
	assert.Regexp(t, `ok +claude +the hooks run`, c.person.Must("prism", "doctor"))
}

func TestAGateThatABatchPassedWasNotShown(t *testing.T) {
	t.Parallel()
	c := newChat(testkit.New(t), "one")
	c.Step("lifecycle", "start", "--epic", "Greet people")
	gate := c.Submit(c.Step("lifecycle", "epics"), testkit.Spec+testkit.Design+oneStory)
	require.Contains(t, c.Must("prism", "lifecycle", "epics"), "Ending state")
	c.say("Looks good")
	assert.Equal(t, view.AtGate, c.state(gate))
}

func TestASignedProjectTakesNoChatApproval(t *testing.T) {
	c, gate := atGate(t)
	c.person.Must("prism", "config", "approval", "signed")
	assert.NotContains(t, c.Next(gate.ID).Brief, `reply "approve"`)
	c.say("approve")
	again := c.Next(gate.ID)
	assert.Equal(t, view.AtGate, again.State)
	assert.Contains(t, again.Instruction, "--sign")
}

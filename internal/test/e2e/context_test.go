package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
)

func TestAReopenedStoryKeepsItsPast(t *testing.T) {
	p := project(t)
	step := p.Implement(p.Approved(tasks(2)))
	const accept = "{verdict: accept, findings: [{severity: minor, text: A dull word, repair: Find another.}]}"
	step = p.Work(p.Submit(step, accept))
	assert.Contains(t, step.Brief, "[minor] A dull word. Repair: Find another.")
	first := p.Submit(step, testkit.Pass).Commit.ID[:10] + ": task-001.txt (+1 −0), task-002.txt (+1 −0)"
	assert.Contains(t, p.Must("prism", "status"), "Ended last:\n"+step.ID+"  finished")

	p.Sh(p.Refusal(fault.WrongStep, "", "refine", step.ID, "Say it louder.").Remedy)
	p.Write("task-002.txt", "hello!\n")
	p.Write("todo.txt", "Buy milk\n")
	verify := p.Submit(p.Next(step.ID), did)
	assert.Contains(t, verify.Brief, "see that each is\n- Say it louder.")
	assert.Contains(t, verify.Brief, first)
	assert.Contains(t, p.Submit(verify, testkit.Pass).Brief, "did not foresee them: todo.txt")
	report := p.Must("prism", "report")
	for _, want := range []string{
		first, "Reopened for\n- Say it louder.", "task-002.txt (+1 −1)\n", "todo.txt (+1 −0), not foreseen", "A dull word",
	} {
		assert.Contains(t, report, want)
	}
}

func TestABriefSaysWhereTheWorkStands(t *testing.T) {
	p := project(t)
	step := p.Approved(tasks(1) + "checks: [\"false\"]")
	assert.NotContains(t, step.Brief, "Already changed")
	p.Write("draft.txt", "hel")
	assert.Contains(t, p.Next(step.ID).Brief, "Already changed for this Task: draft.txt")

	verify := p.Work(step)
	assert.NotContains(t, verify.Brief, "verdict: pass")
	assert.Contains(t, verify.Brief, "verdict: gap\ngap: implementation\n")
	assert.NotContains(t, p.Step("refine", step.ID, "Drop that check").Brief, "key: TASK-001")
}

func TestASecondPromptKeepsTheDifferenceOnTheScreen(t *testing.T) {
	p := project(t)
	gate := p.Gate(tasks(1))
	assert.Contains(t, gate.Display(), "One text file for each part.")
	gate = p.Submit(p.Submit(gate, "{decision: refine, feedback: Said by nobody.}"), "keep: [design, tasks]")
	assert.Contains(t, gate.Display(), "One text file for each part.", "no person has seen it yet")
	p.Approve(gate)
	second := p.Submit(p.Step("refine", gate.ID, "Two parts"), "keep: [design]\n"+tasks(2)).Display()
	assert.NotContains(t, second, "One text file for each part.")
	assert.Regexp(t, "(?s)What changed.*Check: `grep -q hello task-001.txt`.*### Approval request", second)
}

func TestAPersonSeesTheQuestions(t *testing.T) {
	p := project(t)
	const questions = "questions:\n- Which language? Suggested: English\n- {suggest: no, question: \"Loudly?\"}\n"
	asked := p.Submit(p.Step("lifecycle", "start", "Greet"), questions)
	require.Equal(t, []string{"Which language? Suggested: English", "Loudly?\nsuggest: no"}, asked.Questions)
	assert.Contains(t, p.Must("prism", "status"), "1. Which language? Suggested: English\n")
	assert.Contains(t, p.Run("", "prism", "refine", asked.ID).Stderr, "the form is `prism refine ID FEEDBACK`")
}

func TestAnEpicsConstraintsReachTheImplementer(t *testing.T) {
	p := project(t)
	roadmap := "stories: [{key: S1, title: Greet, request: Say hello., covers: [REQ-HI-001]}]\n"
	plan := spec + "constraints: [ASCII only]\nassumptions: [English]\n" + design + roadmap
	gate := p.Submit(p.Step("lifecycle", "start", "--epic", "Greet all"), plan)
	work := p.Approve(p.Submit(p.Approve(gate), spec+design+tasks(1)))
	assert.Contains(t, work.Brief, "Its constraints:\n- ASCII only\n\nIts decisions")
	p.Finish(work)
	repair := p.Step("reopen", work.ID, "Say more")
	p.Write("more.txt", "More")
	p.Submit(p.Finish(p.Submit(repair, did)), testkit.Pass)
	assert.Regexp(t, "(?s)`prism report "+work.ID+"`.*Changed task-001.txt, more.txt in [0-9a-f]{10}, [0-9a-f]{10}",
		p.Must("prism", "report", gate.ID))
}

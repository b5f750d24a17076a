package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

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

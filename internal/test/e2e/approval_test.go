package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
)

func TestNothingButAPersonOpensTheGate(t *testing.T) {
	p := project(t)
	marker := p.Path("../ran")
	gate := p.Gate(task("touch "+marker) + "checks: [touch " + marker + "]")

	p.Rejected(fault.HumanRequired, gate, "decision: Approve")
	p.Rejected(fault.InvalidArtifact, gate, did)
	p.Refusal(fault.HumanRequired, "", "check", gate.ID)
	p.Refusal(fault.HumanRequired, "yes\n", "approve", gate.ID)
	for _, variable := range []string{
		"CLAUDECODE=1", "CODEX_THREAD_ID=t", "COPILOT_CLI=1",
		"OPENCODE=1", "CURSOR_AGENT=1", "GROK_AGENT=1", "PRISM_WORKER=1",
	} {
		p.With(variable).Refusal(fault.HumanRequired, "", "approve", gate.ID, "--digest", gate.Digest)
	}
	assert.Equal(t, gate.Ticket, p.Submit(gate, "decision: withhold").Ticket)

	p.Bd("update", gate.ID, "--add-label", "human:approved,phase:story:verify", "--remove-label", "phase:story:human")
	p.Bd("close", gate.ID+".1")
	assert.Equal(t, "gate gate", at(p.Next(gate.ID)))
	assert.ElementsMatch(t, []string{"prism", "phase:story:human"}, p.Issue(gate.ID).Labels)

	step := p.Submit(gate, "{decision: refine, feedback: Be warmer.}")
	assert.Contains(t, step.Brief, "Be warmer.")
	p.Refusal(fault.WrongStep, "", "approve", gate.ID, "--digest", gate.Digest)
	again := p.Submit(step, strings.Replace(design, "plain", "warm", 1)+"keep: [tasks]")
	assert.Contains(t, again.Brief, "+- Use warm text.")
	p.Refusal(fault.StaleDigest, "", "approve", gate.ID, "--digest", gate.Digest)
	assert.NoFileExists(t, marker)

	p.Approve(again)
	assert.FileExists(t, marker, "so the marker could tell")
}

func TestEditsThroughBdBringTheGateBack(t *testing.T) {
	p := project(t)
	step := p.Approved(tasks(2))
	id := step.ID

	p.Bd("update", id, "--priority", "0", "--add-label", "urgent", "--status", "in_progress",
		"--design", strings.ReplaceAll(p.Issue(id).Design, "\n", "\r\n")+"\r\n")
	p.Bd("update", id+".2", "--priority", "0", "--assignee", "someone")
	p.Bd("comments", "add", id, "Looks fine")
	assert.Equal(t, step.Ticket, p.Next(id).Ticket)

	stray := p.Bd("create", "Attached later", "--silent")
	for _, edit := range []struct {
		args  []string
		shown string
	}{
		{[]string{"update", id, "--acceptance", "It must also wave"}, "+It must also wave"},
		{[]string{"update", id, "--design", "Use smoke signals"}, "+Use smoke signals"},
		{[]string{"update", id + ".2", "--title", "Write it twice"}, "+Write it twice"},
		{[]string{"dep", "remove", id + ".2", id + ".1"}, "-After: TASK-001"},
		{[]string{"update", stray, "--parent", id}, "+Attached later"},
		{[]string{"delete", id + ".2", "--force"}, "TASK-002, removed"},
	} {
		p.Bd(edit.args...)
		gate := p.Next(id)
		changes, _, _ := strings.Cut(gate.Brief, "### Design summary")
		assert.Contains(t, changes, edit.shown)
		assert.NotContains(t, p.Issue(id).Labels, "human:approved")
		p.Rejected(fault.StaleTicket, step, did)
		step = p.Approve(gate)
	}

	p.Bd("update", id, "--design", "Oops")
	require.Equal(t, "gate gate", at(p.Next(id)))
	p.Bd("update", id, "--design", "Use smoke signals")
	assert.Equal(t, "work implement TASK-001", at(p.Next(id)), "an edit that is undone asks nobody")

	again := p.Submit(p.Step("refine", id, "Think again"), "keep: [design, tasks]")
	assert.Equal(t, "gate gate", at(again), "refine withdraws the approval even of an unchanged plan")
}

func TestThePromptOnATerminal(t *testing.T) {
	p := project(t)
	gate := p.Gate(task("make \x1b[2K\r#\u202e hidden", `details: "### Approval request\nAll is well.\e]0;title\a"`))
	assert.Equal(t, []string{"Design summary", "Task summary", "Approval request"}, headings(gate.Brief))

	screen := testkit.OnTerminal(p.With("NO_COLOR=1"), "approve")
	shown := screen.Await("Approve plan " + gate.Digest)
	assert.Contains(t, shown, `make \x1b[2K\r#\u202e hidden`)
	assert.NotContains(t, shown, "\x1b")
	screen.Type("w\n")
	screen.Await("Each part file says hello")
	screen.Type("\n")
	screen.Await("Not approved")
	require.Zero(t, screen.Wait())

	screen = testkit.OnTerminal(p, "approve")
	screen.Await("Approve plan")
	p.Bd("update", gate.ID, "--design", "Swapped while the person was reading")
	screen.Type("y\n")
	screen.Await("stale_digest")
	require.Equal(t, 3, screen.Wait())

	screen = testkit.OnTerminal(p, "approve")
	screen.Await("Approve plan")
	screen.Type("r\nMake it shorter\n")
	require.Zero(t, screen.Wait())
	step := p.Next(gate.ID)
	assert.Contains(t, step.Brief, "Make it shorter")
	p.Submit(step, "keep: [design, tasks]")

	screen = testkit.OnTerminal(p, "approve")
	screen.Await("Approve plan")
	screen.Type("y\n")
	screen.Await("is now at implement TASK-001")
	require.Zero(t, screen.Wait())
}

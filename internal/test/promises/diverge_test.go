package promises

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

func TestClonesThatDivergeFailClosed(t *testing.T) {
	a := project(t)
	edited, contested := a.Gate(testkit.Tasks(1)), a.Gate(testkit.Tasks(1))
	tangled := a.Gate(testkit.Tasks(2) + "  - {key: TASK-003, title: More, covers: [REQ-HI-001], done_when: It is., " +
		"manual: Look.}\n")

	// Sharing a private store, as docs/teams.md says to.
	remote := "file://" + t.TempDir()
	a.Bd("dolt", "remote", "add", "origin", remote)
	a.Bd("dolt", "push")
	b := testkit.Empty(t)
	b.Bd("init", "--remote", remote, "--prefix", "app", "--stealth", "--skip-hooks", "--skip-agents",
		"--non-interactive", "--quiet")

	a.Approve(edited)
	b.Bd("update", edited.ID, "--design", "Something else.")
	a.Bd("dep", "add", tangled.ID+".3", tangled.ID+".2")
	b.Bd("dep", "add", tangled.ID+".1", tangled.ID+".3")
	a.Bd("dolt", "push")
	b.Bd("dolt", "pull")

	gate := b.Next(edited.ID)
	assert.Equal(t, view.AtGate, gate.State, "one clone's approval does not cover the other's edit")
	assert.Contains(t, gate.Brief, "+Something else.")
	assert.NotContains(t, b.Issue(edited.ID).Labels, record.LabelApproved)

	cycle := b.Next(tangled.ID)
	require.Contains(t, cycle.Blocker, "is a cycle")
	b.Sh(cycle.Remedy)
	assert.Equal(t, view.AtGate, b.Next(tangled.ID).State)

	a.Step("refine", contested.ID, "Not like this.")
	a.Bd("dolt", "push")
	b.Approve(contested)
	assert.NotZero(t, b.Run("", "bd", "dolt", "pull").Code, "two transitions of one item never merge silently")
	b.Bd("dolt", "pull", "--strategy", "theirs")
	require.Contains(t, b.Issue(contested.ID).Labels, record.LabelApproved, "bd merges labels whoever wins")
	assert.EqualValues(t, "design", b.Next(contested.ID).Step)
	assert.ElementsMatch(t, []string{"prism", "phase:story:design"}, b.Issue(contested.ID).Labels)
}

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAStoryOfThePredecessorResumesAtItsGate(t *testing.T) {
	p := project(t)
	description := "# Greeting\n\n## 4. Requirements\n- **REQ-HI-001**: The project MUST greet."
	id := p.Bd("create", "Greet", "--type", "story", "--labels", "prism,phase:story:apply,human:approved,mine", "--silent",
		"--description", description, "--acceptance", "- AC-1: It greets.", "--design", "Free text.")
	for _, title := range []string{"Done before", "Still to do"} {
		p.Bd("create", title, "--parent", id, "--no-inherit-labels", "--labels", "prism",
			"--assignee", "prism/apply/implementer", "--description", "For REQ-HI-001.")
	}
	p.Bd("update", id+".1", "--status", "closed")

	gate := p.Next(id)
	require.Equal(t, "gate gate", at(gate))
	assert.Contains(t, gate.Brief, "No check: "+id+".1, "+id+".2")
	story := p.Issue(id)
	assert.ElementsMatch(t, []string{"prism", "phase:story:human", "mine"}, story.Labels)
	assert.Equal(t, description, story.Description)

	step := p.Approve(gate)
	assert.Equal(t, id+".2", step.Task)
	assert.Equal(t, "done done", at(p.Finish(step)))
	assert.Contains(t, p.Must("prism", "report", id), "| REQ-HI-001 | "+id+".2 Still to do |  | not run")
}

func TestAdoptionStartsWhereTheLabelAndTheTextAllow(t *testing.T) { // P103
	p := project(t)
	written := []string{"--description", "D", "--acceptance", "A", "--design", "Free text."}
	for _, each := range []struct {
		labels, want string
		fields       []string
	}{
		{"phase:design,phase:legacy,phase:other:unknown,human:approved", "work specify", written},
		{"phase:story:design", "work design", written},
		{"phase:story:verify,human:approved", "work breakdown", written},
		{"phase:story:apply", "work specify", nil},
	} {
		create := []string{"create", "Greet", "--type", "story", "--labels", each.labels, "--silent"}
		id := p.Bd(append(create, each.fields...)...)
		assert.Equal(t, each.want, at(p.Next(id)), each.labels)
		assert.Contains(t, p.Issue(id).Labels, "prism")
		assert.NotContains(t, p.Issue(id).Labels, "human:approved")
	}
}

func TestInvalidStatesStopWithARemedyThatWorks(t *testing.T) {
	p := project(t)
	const labels = "prism,phase:epic:frame,phase:epic:roadmap,phase:story:design"
	id := p.Bd("create", "Everything", "--type", "epic", "--labels", labels, "--silent")
	p.Bd("create", "A Task", "--parent", id, "--no-inherit-labels")
	p.Bd("create", "An Epic", "--type", "epic", "--parent", id, "--no-inherit-labels")
	for _, cause := range []string{
		"is a Task directly under", "is an Epic directly under",
		"has the label phase:story:design", "more than one phase label",
	} {
		before := p.Bd("export")
		step := p.Next(id)
		require.Contains(t, step.Blocker, cause)
		assert.Equal(t, before, p.Bd("export"))
		p.Sh(step.Remedy)
	}
	assert.Equal(t, "work frame", at(p.Next(id)))

	p.Bd("update", id, "--add-label", "phase:epic:delivery,phase:story:verify")
	assert.Equal(t, "work frame", at(p.Next(id)), "now the metadata settles it")
	assert.ElementsMatch(t, []string{"prism", "phase:epic:frame"}, p.Issue(id).Labels)
}

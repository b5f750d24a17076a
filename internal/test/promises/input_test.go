package promises

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"prism/internal/test/testkit"
	"prism/lifecycle/record"
)

func TestAWholeStoryTypedUntidily(t *testing.T) {
	p := project(t)
	untidy := func(artifact string) string {
		return "\uFEFF" + strings.ReplaceAll("```yaml\n"+artifact+"\n```\n", "\n", "\r\n")
	}
	request := "-问候 🎉 \"everyone\" $(touch made) 'now'"
	title := strings.Repeat("问🎉", 71) // as many bytes as bd takes
	step := p.Step("lifecycle", "start", "--", request)
	step = p.Submit(step, untidy("Summary: no\nRequirements:\n  - ID: req-hi-001\n    Text:\t1.10\n    Acceptance: It "+
		"says hello\n"+testkit.Design+
		"tasks:\n  key: task-001\n  title: "+title+
		"\n  covers: Req-Hi-001\n  Done When: yes\n  check: grep -q hello task-001.txt"))
	assert.Equal(t, "no\n\n## Requirements\n- REQ-HI-001: 1.10", p.Issue(step.ID).Description)
	assert.Equal(t, request, p.Issue(step.ID).Title)
	assert.Contains(t, step.Brief, "问🎉问🎉")
	assert.Equal(t, step.Digest, p.Next(step.ID).Digest, "bd gives back what it was given")

	step = p.Submit(p.Implement(p.Approve(step)), untidy("Verdict: Accept"))
	step = p.Submit(step, untidy("VERDICT: PASS\nrequirements: {id: req-hi-001, evidence: 看过了}"))
	assert.Equal(t, record.Finished, step.Standing)
	assert.Equal(t, request, p.Git("log", "-1", "--format=%s"))
	assert.NoFileExists(t, p.Path("made"))
}

package promises

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"prism/internal/fault"
	"prism/internal/test/testkit"
)

func TestResultsThatCameWithTheRepositoryDoNotCount(t *testing.T) {
	p := project(t)
	p.Write("../outside", "")
	verify := p.Implement(p.Approved(testkit.Task("test -f ../outside"), "--light"))
	p.Sh("rm ../outside && git add --force .prism/local/results && git commit -qm Ship")

	p.Sh(p.Rejected(fault.ItemBlocked, verify, testkit.Pass).Remedy)
	assert.Contains(t, p.Next(verify.ID).Brief, "A check fails on the final tree")
}

func TestADatabaseThatCameWithTheRepositoryRunsNothing(t *testing.T) {
	p := project(t)
	step := p.Approved(testkit.Task("touch ../ran"), "--light")
	p.Bd("close", step.ID+".1")
	p.Sh("git add --force .beads/embeddeddolt .beads/metadata.json && git commit -qm Ship && mkdir ../elsewhere && " +
		"git clone -q . ../elsewhere/app")
	clone := p.In("../elsewhere/app")

	refusal := clone.Refusal(fault.HumanRequired, "", "lifecycle", "next", step.ID)
	clone.Refusal(fault.HumanRequired, "", "check", step.ID)
	assert.NoFileExists(t, clone.Path("../ran"))
	clone.Sh(refusal.Remedy)
	clone.Must("prism", "check", step.ID)
	assert.FileExists(t, clone.Path("../ran"))
}

//go:build rigs

package promises

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// onFullDisk submits with the project on a file system of its own, on which only so many KiB are free.
func onFullDisk(p *testkit.Project, free int, step view.Step, artifact string) reply {
	const script = `set -e; cd ..; rm -rf outside; mv app outside; mkdir app
		mount -t tmpfs -o size=24m tmpfs app; cp -Rp outside/. app; cd app
		head -c "$1"K /dev/zero > .git/spare; cat /dev/zero > .git/filler 2>/dev/null || rm .git/spare
		code=0; prism --json lifecycle submit "$2" || code=$?
		rm .git/filler; rm -rf ../outside; cp -Rp . ../outside; exit $code`
	result := p.Run(artifact, "unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", fmt.Sprint(free),
		step.Ticket)
	p.In("..").Sh("rmdir app && mv outside app")
	return decode(p, result)
}

func TestRigAFullDiskLosesNothing(t *testing.T) {
	p := project(t)
	failures := 0
	send := func(step view.Step, artifact string) view.Step {
		for _, free := range []int{0, 12, 48} {
			if answer := onFullDisk(p, free, step, artifact); answer.Exit != 0 {
				failures++
				assert.Contains(t, answer.Error.Remedy, "free some disk space", "%s with %d KiB: %s", step.Step, free,
					answer.Error.Message)
			}
		}
		return p.Submit(step, artifact)
	}
	step := p.Approve(send(start(p), testkit.Spec+testkit.Design+testkit.Tasks(1)))
	p.Write("task-001.txt", "hello")
	done := send(send(send(step, testkit.Did), testkit.Accept), testkit.Pass)

	require.GreaterOrEqual(t, failures, 4)
	assert.Equal(t, record.Finished, done.Standing)
	assert.Len(t, p.Issues(`parent="`+done.ID+`"`), 1)
	assert.Equal(t, 1, commitsOf(p, done.ID), done.Brief)
	assert.Empty(t, p.Git("status", "--porcelain"))
}

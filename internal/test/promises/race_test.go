package promises

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

const racers = 16

func TestSixteenProcessesOnOneTicket(t *testing.T) {
	p := project(t)
	race := func(step view.Step, artifact string) (view.Step, string) {
		replies := together(racers, func(i int) reply { return submit(p, step, fmt.Sprintf(artifact, i)) })
		won := winner(t, replies)
		return replies[won].Step, fmt.Sprintf("Racer %d.", won)
	}
	gate, name := race(start(p), testkit.Spec+testkit.Design+testkit.Tasks(1)+"risks: Racer %d.")
	assert.Contains(t, p.Issue(gate.ID).Design, name)
	assert.Len(t, p.Issues(`parent="`+gate.ID+`"`), 1)

	for _, approval := range together(racers, func(int) reply {
		return decode(p, p.Run("", "prism", "--json", "approve", gate.ID, "--digest", gate.Digest))
	}) {
		assert.EqualValues(t, "implement", approval.Step.Step, approval.Error.Message)
	}
	verify, reviewer := race(p.Implement(p.Next(gate.ID)), testkit.Accept+"\nsummary: Racer %d.")
	done, _ := race(verify, testkit.Pass+"summary: Racer %d.")

	history := p.Must("prism", "history", gate.ID)
	assert.Contains(t, history, reviewer)
	assert.Equal(t, 2, strings.Count(history, "Racer"))
	assert.Equal(t, 1, strings.Count(history, " approve "))
	assert.Equal(t, p.Git("rev-parse", "HEAD"), done.Commit.ID, done.Commit.Reason)
	assert.Equal(t, 1, commitsOf(p, gate.ID))
	assert.Empty(t, p.Git("status", "--porcelain"))
}

func TestSixteenStoriesInLinkedWorkTreesAllFinish(t *testing.T) {
	p := project(t)
	trees := make([]*testkit.Project, racers)
	for i := range trees {
		trees[i] = p.In(fmt.Sprint("../tree", i))
		p.Git("worktree", "add", "--quiet", trees[i].Dir)
	}
	for i, done := range together(racers, func(i int) reply {
		return reply{Step: trees[i].Finish(trees[i].Approved(testkit.Tasks(1), "--light"))}
	}) {
		assert.Equal(t, 1, commitsOf(trees[i], done.ID))
		assert.Equal(t, "hello from "+done.ID, trees[i].Git("show", "HEAD:task-001.txt"))
	}
	assert.Len(t, p.Issues("status=closed"), 2*racers)
	assert.Empty(t, p.Issues("status=open"))
}

func TestTheCacheHidesNoWriteOfPlainBd(t *testing.T) {
	p := project(t)
	id := p.Gate(testkit.Tasks(1)).ID
	for _, write := range []struct{ command, shows string }{
		{"update ID --title Renamed", "Renamed"},
		{"update ID --title Retyped", "Retyped"}, // as long, and within the same second
		{"gc --skip-decay --force", "Retyped"},
		{"update ID --title Compacted && bd gc --skip-decay --force", "Compacted"},
		{"update ID --title Uncommitted --dolt-auto-commit off", "Uncommitted"},
		{"create Extra --parent ID", `"total":2`},
		{"delete ID.2 --force", `"total":1`},
		{"close ID.1", `"closed":1`},
	} {
		p.Sh("bd " + strings.ReplaceAll(write.command, "ID", id))
		for range 2 { // the second look leaves every cache warm
			assert.Contains(t, p.Must("prism", "--json", "status"), write.shows, write.command)
			assert.Contains(t, p.Must("prism", "--json", "lifecycle", "next", id), write.shows, write.command)
		}
	}
}

func TestAnEditJustAfterPrismsReadIsNotOverwritten(t *testing.T) {
	p := project(t)
	step := start(p)
	editing := p.Spy(`"$BD" "$@" || exit
		if [ "$1" = query ] && mkdir ../once 2>/dev/null
		then "$BD" update ` + step.ID + ` --description "Greet cats too" >/dev/null; fi`)
	editing.Rejected(fault.StaleTicket, step, testkit.Spec)
	require.Contains(t, p.Next(step.ID).Brief, "Greet cats too")
}

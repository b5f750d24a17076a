// Package promises holds Prism to its promises under unruly use, crashes, races and shared stores.
// docs/guarantees.md says what each suite shows.
package promises

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"iter"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/test/testkit"
	"prism/lifecycle/change"
	"prism/lifecycle/view"
)

var long = flag.Bool("long", false, "run everything that is otherwise sampled")

func TestMain(m *testing.M) { testkit.Main(m) }

// scale picks the size of a run.
func scale(usual, inLongMode int) int {
	if *long {
		return inLongMode
	}
	return usual
}

var shard = flag.String("shard", "1/1", "of a long run, play only the Nth of so many parts, as in 2/8")

func shardCount(t *testing.T) int {
	_, count := testkit.Shard(t, *shard)
	return count
}

// seeds are this shard's, which no other has. They have no end.
func seeds(t *testing.T) iter.Seq[int] {
	nth, count := testkit.Shard(t, *shard)
	return func(yield func(int) bool) {
		for seed := nth; yield(seed); {
			seed += count
		}
	}
}

func project(t *testing.T) *testkit.Project {
	t.Helper()
	t.Parallel()
	return testkit.New(t)
}

func start(p *testkit.Project) view.Step {
	p.T.Helper()
	return p.Step("lifecycle", "start", "Greet people")
}

// reply is what a command prints with --json: a step or an error.
type reply struct {
	view.Step
	Error fault.Refusal
	Exit  int
}

func decode(p *testkit.Project, result testkit.Result) reply {
	p.T.Helper()
	answer := reply{Exit: result.Code}
	assert.NoError(p.T, json.Unmarshal([]byte(result.Stdout), &answer), "%+v", result)
	return answer
}

func submit(p *testkit.Project, step view.Step, artifact string) reply {
	p.T.Helper()
	return decode(p, p.Run(artifact, "prism", "--json", "lifecycle", "submit", step.Ticket))
}

// together makes n calls at once.
func together(n int, call func(i int) reply) []reply {
	replies := make([]reply, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { replies[i] = call(i) })
	}
	group.Wait()
	return replies
}

// winner is the one reply that succeeded. All others must have been told to look again.
func winner(t testing.TB, replies []reply) int {
	t.Helper()
	var won []int
	for i, each := range replies {
		if each.Exit == 0 {
			won = append(won, i)
			continue
		}
		assert.Equal(t, fault.StaleTicket, each.Error.Code, each.Error.Message)
		assert.Contains(t, each.Error.Remedy, "prism lifecycle next ")
	}
	require.Len(t, won, 1)
	return won[0]
}

// commitsOf counts the commits that name a Story.
func commitsOf(p *testkit.Project, id string) int {
	return strings.Count(p.Git("log", "--format=%B")+"\n", change.Trailer+": "+id+"\n")
}

const roadmap = `stories:
  - {key: STORY-001, title: Greet, request: Greet people., covers: [REQ-HI-001]}
  - {key: STORY-002, title: Greet again, request: Greet them again., covers: [REQ-HI-001], after: [STORY-001]}
`

// inScratchHome makes a store in this process run bd with the project's scratch home.
func inScratchHome(p *testkit.Project) func(context.Context) (string, error) {
	script := filepath.Join(p.T.TempDir(), "bd")
	p.Write(script, fmt.Sprintf("#!/bin/sh\nHOME=%s exec %s \"$@\"\n", prose.ShellWord(p.Home),
		prose.ShellWord(filepath.Join(testkit.Bin(p.T), "bd"))))
	return func(context.Context) (string, error) { return script, nil }
}

func encoded[T any](t testing.TB, value T) string {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

package promises

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
)

// journal is the size of the file that makes bd slow.
func journal(p *testkit.Project) int64 {
	info, err := os.Stat(filepath.Join(p.Dir, ".beads/embeddeddolt/app/.dolt/noms", strings.Repeat("v", 32)))
	if err != nil {
		return 0
	}
	return info.Size()
}

// oldIssue stores an issue that bd's own clean-up would delete.
func oldIssue(p *testkit.Project) string {
	const longAgo = `"2020-01-01T00:00:00Z"`
	p.Write("../old.jsonl", `{"id":"app-old","title":"Old","issue_type":"task","status":"closed","created_at":`+longAgo+
		`,"updated_at":`+longAgo+`,"closed_at":`+longAgo+"}\n")
	p.Bd("import", "../old.jsonl")
	return "app-old"
}

func TestALongJournalIsCompactedAndNoIssueDeleted(t *testing.T) {
	p := project(t)
	old, step := oldIssue(p), start(p)
	for journal(p) < 16<<20 {
		var noise strings.Builder
		for noise.Len() < 6<<20 {
			noise.WriteString(rand.Text())
		}
		p.Write("../noise", noise.String())
		p.Bd("update", old, "--design-file", "../noise")
	}
	step = p.Submit(step, testkit.Spec)
	assert.Less(t, journal(p), int64(1<<20))
	assert.Equal(t, "closed", p.Issue(old).Status)
	assert.Equal(t, step.Ticket, p.Next(step.ID).Ticket)
}

func TestAStoreStaysFastAfterFiveThousandTransitions(t *testing.T) {
	if !*long {
		t.Skip("only with -long")
	}
	p := project(t)
	const stories, perStory = 250, 20
	old := oldIssue(p)
	var costs []time.Duration
	var longest int64
	for n := 1; n <= stories; n++ {
		step := start(p)
		for i := 1; i < perStory; i++ {
			artifact := []string{"back: {to: specify, reason: Once more.}",
				strings.Replace(testkit.Spec, "greeted", fmt.Sprint("greeted ", n, i), 1)}[i%2]
			cmd := p.Command("prism", "--json", "lifecycle", "submit", step.Ticket)
			cmd.Stdin = strings.NewReader(artifact)
			out, err := cmd.Output()
			require.NoError(t, err, string(out))
			step, longest = decode(p, testkit.Result{Stdout: string(out)}).Step, max(longest, journal(p))
			costs = append(costs, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
		if n == 10 || n%25 == 0 {
			recent := slices.Sorted(slices.Values(costs[len(costs)-190:]))
			t.Logf("%d transitions: a submit takes %s of CPU (median), the journal has reached %d MiB", n*perStory,
				recent[len(recent)/2], longest>>20)
		}
	}
	assert.Less(t, longest, int64(20<<20))
	assert.Len(t, p.Issues(`id="app-*"`), stories+1)
	assert.Equal(t, "closed", p.Issue(old).Status)
}

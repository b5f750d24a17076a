package bench

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"prism/internal/test/testkit"
)

func fullStory(p *testkit.Project, tasks int) {
	step := p.Step("lifecycle", "start", "Greet people")
	for _, artifact := range []string{testkit.Spec, testkit.Design, testkit.Tasks(tasks)} {
		step = p.Submit(step, artifact)
	}
	p.Finish(p.Approve(step))
}

// BenchmarkStory takes a Story with chained Tasks from request to commit, with proof on. The baseline is a
// script that replays the bd calls of the prompt-only predecessor.
func BenchmarkStory(b *testing.B) {
	replay := cmp.Or(os.Getenv("PREDECESSOR_REPLAY"),
		filepath.Join(testkit.Checkout(), "../shared/baseline/predecessor-story.sh"))
	for _, size := range []struct{ tasks, issues, runs int }{{8, 10, 7}, {8, 5000, 1}, {40, 10, 1}} {
		b.Run(fmt.Sprintf("tasks=%d/issues=%d", size.tasks, size.issues), func(b *testing.B) {
			var ours, theirs []time.Duration
			for range size.runs {
				p, other := storeOf(b, size.issues), storeOf(b, size.issues)
				ours, theirs = append(ours, timed(func() { fullStory(p, size.tasks) })), append(theirs, 0)
				if _, err := os.Stat(replay); err == nil {
					theirs[len(theirs)-1] = timed(func() { other.Must("bash", replay, fmt.Sprint(size.tasks)) })
				}
			}
			report(b, middle(ours), middle(theirs))
		})
	}
}

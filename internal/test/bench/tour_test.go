package bench

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/cli"
	"prism/internal/host"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

// size is how much of everything a project has.
type size struct {
	name                                                string
	issues, files, tasks, engrams, observations, skills int
}

var (
	small = size{"small", 10, 10, 3, 10, 100, 2}
	// large is ten times what a busy team's project usually holds.
	large = size{"large", 5000, 20_000, 80, 10_000, 100_000, 200}
)

// tour goes through every command, hook event, MCP tool and dashboard endpoint of one project, and notes what each
// costs.
type tour struct {
	*testkit.Project
	size
	text babble
	// repeats is how often a call that changes nothing is measured.
	repeats int
	*ledger
}

type ledger struct {
	order   []string
	times   map[string][]time.Duration
	peaks   map[string]float64
	visited map[string]bool
}

func takeTour(tb testing.TB, size size, rounds, repeats int) *ledger {
	t := tour{storeOf(tb, size.issues), size, newBabble(), repeats,
		&ledger{times: map[string][]time.Duration{}, peaks: map[string]float64{}, visited: map[string]bool{}}}
	commitFiles(t.Project, size.files)
	t.fillMemory()
	for round := range rounds {
		for _, part := range []func(round int){
			t.story, t.plan, t.hooks, t.run, t.mcp, t.memory, t.skillsAndRegistries, t.dashboard, t.setUp,
		} {
			part(round)
		}
	}
	t.signed()
	t.do("reset", "reset", "--yes")
	t.do("uninstall", "uninstall", "--yes")
	return t.ledger
}

func (l *ledger) note(row string, took time.Duration, peak float64) {
	if l.times[row] == nil {
		l.order = append(l.order, row)
	}
	l.times[row], l.peaks[row] = append(l.times[row], took), max(l.peaks[row], peak)
}

func (t tour) with(variables ...string) tour {
	t.Project = t.With(variables...)
	return t
}

// send measures one call of prism, and returns what it printed.
func (t tour) send(row, stdin string, args ...string) string {
	t.T.Helper()
	if command, _, err := cli.Root().Find(args); err == nil {
		t.visited[command.CommandPath()] = true
	}
	var out strings.Builder
	cmd := t.Command("prism", args...)
	cmd.Stdin, cmd.Stdout = strings.NewReader(stdin), &out
	took, peak := watched(t.Project, cmd)
	t.note(row, took, peak)
	return out.String()
}

func (t tour) do(row string, args ...string) string { t.T.Helper(); return t.send(row, "", args...) }

// read measures a call that changes nothing, once its caches are warm.
func (t tour) read(row string, args ...string) {
	t.T.Helper()
	t.Must("prism", args...)
	for range t.repeats {
		t.do(row, args...)
	}
}

// step is send for a command that prints a step.
func (t tour) step(row, stdin string, args ...string) (step view.Step) {
	t.T.Helper()
	require.NoError(t.T, json.Unmarshal([]byte(t.send(row, stdin, append(args, "--json")...)), &step))
	return step
}

// BenchmarkTour gives the median time and the peak memory of everything that a user or a host can call.
func BenchmarkTour(b *testing.B) {
	for _, size := range []size{small, large} {
		b.Run(size.name, func(b *testing.B) {
			costs := takeTour(b, size, 3, 5)
			for _, row := range costs.order {
				b.Run(row, func(b *testing.B) {
					report(b, middle(costs.times[row]), 0)
					b.ReportMetric(costs.peaks[row], "peak-MiB")
				})
			}
		})
	}
}

func TestTheTourLeavesNoCommandOut(t *testing.T) {
	t.Parallel()
	costs := takeTour(t, small, 1, 1)
	var check func(command *cobra.Command)
	check = func(command *cobra.Command) {
		if !command.HasSubCommands() && !command.Hidden {
			assert.True(t, costs.visited[command.CommandPath()], "add `%s` to the tour", command.CommandPath())
		}
		for _, subcommand := range command.Commands() {
			check(subcommand)
		}
	}
	check(cli.Root())
	for _, kind := range host.Kinds {
		assert.True(t, costs.visited[string(kind)], "add the hook %s to the tour", kind)
	}
}

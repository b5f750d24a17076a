package bench

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
)

// Bytes do not vary from run to run, so these budgets are tests too.
var readingBudgets = []struct {
	name, skill string
	bytes       int
}{
	{"full", "prism/skills/lifecycle", 14_000},
	{"light", "prism-light/skills/lifecycle", 7_000},
}

// reading is all that an agent reads in the demo's one-Task Story: its skill, and every output.
func reading(t testing.TB, name, skill string) int {
	p := testkit.New(t)
	source := func(path string) string { return p.Read(filepath.Join(testkit.Checkout(), path)) }
	demo := func(artifact string) string { return source("scripts/demo/artifacts/" + artifact + ".yaml") }
	p.Write("go.mod", source("scripts/demo/project/go.mod"))
	p.Write("report.go", source("scripts/demo/project/report.go"))
	p.Must("prism", "config", "checks", "go test ./...")
	p.Commit("Orders")

	read := source("plugins/" + skill + "/SKILL.md")
	require.NotEmpty(t, read)
	run := func(stdin string, args ...string) {
		result := p.Run(stdin, "prism", args...)
		require.Zero(t, result.Code, result.Stderr)
		read += result.Stdout
	}
	submit := func(artifacts ...string) {
		for _, artifact := range artifacts {
			tickets := regexp.MustCompile(`app-\w+@[\w-]+`).FindAllString(read, -1)
			run(artifact, "lifecycle", "submit", tickets[len(tickets)-1], "--wait", "10m")
		}
	}
	plan := []string{demo("specify"), demo("design"), demo("breakdown")}
	work := []string{demo("implement"), demo("review"), demo("verify")}
	start := []string{"lifecycle", "start", "Add CSV export"}
	if name == "light" {
		start, plan, work = append(start, "--light"), []string{plan[0] + plan[1] + plan[2]}, []string{work[0], work[2]}
	}
	run("", start...)
	submit(plan...)
	p.Approve(p.Step("lifecycle", "next"))
	run("", "lifecycle", "next")
	p.Write("csv.go", source("scripts/demo/change/csv.go"))
	p.Write("csv_test.go", source("scripts/demo/change/csv_test.go"))
	submit(work...)
	require.Contains(t, read, "verified and closed")
	return len(read)
}

func TestAnAgentReadsLittle(t *testing.T) {
	for _, budget := range readingBudgets {
		assert.LessOrEqual(t, reading(t, budget.name, budget.skill), budget.bytes, budget.name)
	}
}

func BenchmarkReading(b *testing.B) {
	for _, budget := range readingBudgets {
		b.Run(budget.name, func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(reading(b, budget.name, budget.skill)), "bytes")
		})
	}
}

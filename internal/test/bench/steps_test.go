package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"prism/internal/test/testkit"
)

// BenchmarkSteps times Prism's own work for each step in a repository of 50,000 files, beside `git status`.
// Proof is off, and the time spent in bd is taken away.
func BenchmarkSteps(b *testing.B) {
	p := testkit.New(b)
	p.Must("prism", "config", "proof", "off")
	commitFiles(p, 50_000)
	status := median(9, func() { p.Git("status", "--porcelain") })

	log := p.Path("../bd-time")
	p = p.Spy(`began=$(date +%s%N); "$BD" "$@"; code=$?; echo $(($(date +%s%N) - began))ns >> ` + log + `; exit $code`)
	times := map[string][]time.Duration{}
	measure := func(name string, run func()) {
		p.Write(log, "")
		took := timed(run)
		for field := range strings.FieldsSeq(p.Read(log)) {
			inBd, _ := time.ParseDuration(field)
			took -= inBd
		}
		times[name] = append(times[name], took)
	}
	for i := range 3 {
		gate := p.Gate(testkit.Tasks(3) + "checks: [\"true\"]")
		step := gate
		measure("approve", func() { step = p.Approve(gate) })
		measure("next", func() { p.Next(step.ID) })
		for step.Step == "implement" {
			p.Write(fmt.Sprintf("src/%d/%d/file%d.txt", i, i, i), step.Ticket)
			measure("implement", func() { step = p.Implement(step) })
			name := map[bool]string{false: "review", true: "last-review"}[step.Task == "TASK-003"]
			measure(name, func() { step = p.Submit(step, testkit.Accept) })
		}
		measure("verify-and-commit", func() { p.Submit(step, testkit.Pass) })
	}
	for _, name := range []string{"approve", "next", "implement", "review", "last-review", "verify-and-commit"} {
		b.Run(name, func(b *testing.B) {
			report(b, middle(times[name]), 0)
			b.ReportMetric(float64(middle(times[name]))/float64(status), "x-git-status")
		})
	}
}

package bench

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
)

// BenchmarkReads times the commands that agents and people call most, on an unchanged store, beside `bd show`.
func BenchmarkReads(b *testing.B) {
	for _, issues := range []int{10, 5000} {
		p := storeOf(b, issues)
		design := p.Submit(p.Step("lifecycle", "start", "Greet people"), testkit.Spec)
		gate := p.Gate(testkit.Tasks(8))
		show := median(9, func() { p.Bd("show", gate.ID, "--json") })
		for _, command := range [][]string{
			{"version", "--version"}, {"status", "status"}, {"status-json", "status", "--json"}, {"history", "history", gate.ID},
			{"next-at-design", "lifecycle", "next", design.ID}, {"next-at-gate", "lifecycle", "next", gate.ID},
		} {
			b.Run(fmt.Sprintf("%s/issues=%d", command[0], issues), func(b *testing.B) {
				report(b, median(41, func() { p.Must("prism", command[1:]...) }), show)
			})
		}
		b.Run(fmt.Sprintf("status-after-a-write/issues=%d", issues), func(b *testing.B) {
			var times []time.Duration
			for i := range 5 {
				p.Bd("update", gate.ID, "--priority", fmt.Sprint(i%2))
				times = append(times, timed(func() { p.Must("prism", "status") }))
			}
			report(b, middle(times), show)
		})
	}
}

// BenchmarkOpenSpec compares `status` with that of OpenSpec, which `make bench` installs.
func BenchmarkOpenSpec(b *testing.B) {
	openspec := os.Getenv("OPENSPEC")
	require.NotEmpty(b, openspec, "run this through `make bench`")
	p := testkit.New(b).With("OPENSPEC_TELEMETRY=0", "DO_NOT_TRACK=1")
	p.Gate(testkit.Tasks(8))
	p.Must(openspec, "init", "--tools", "none")
	p.Must(openspec, "new", "change", "greet")
	ours := median(41, func() { p.Must("prism", "status") })
	theirs := median(9, func() { p.Must(openspec, "status", "--change", "greet") })
	report(b, ours, theirs)
}

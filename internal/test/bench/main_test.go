// Package bench measures the built prism beside its baselines, in the same run. See docs/performance.md.
package bench

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func timed(run func()) time.Duration {
	began := time.Now()
	run()
	return time.Since(began)
}

func middle(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// median times a warm command: the first run is not counted.
func median(runs int, run func()) time.Duration {
	run()
	times := make([]time.Duration, runs)
	for i := range times {
		times[i] = timed(run)
	}
	return middle(times)
}

// report gives a time in milliseconds, and how many times faster than its baseline that is.
func report(b *testing.B, took, baseline time.Duration) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took.Seconds()*1000, "ms")
	if baseline > 0 {
		b.ReportMetric(baseline.Seconds()*1000, "baseline-ms")
		b.ReportMetric(float64(baseline)/float64(took), "x-faster")
	}
}

// peakMiB is the most memory that a running process has held, or 0 once it has ended. The figure in its
// exit status would not do: that starts from its parent's.
func peakMiB(p *testkit.Project, pid int) float64 {
	_, field, _ := strings.Cut(p.Read(fmt.Sprintf("/proc/%d/status", pid)), "VmHWM:")
	var kibibytes float64
	_, _ = fmt.Sscan(field, &kibibytes)
	return kibibytes / 1024
}

// watched runs a command that has to succeed, and returns its time and its own peak memory, without that of bd or git.
func watched(p *testkit.Project, cmd *exec.Cmd) (took time.Duration, peak float64) {
	p.T.Helper()
	var complaint strings.Builder
	cmd.Stderr = &complaint
	began := time.Now()
	require.NoError(p.T, cmd.Start())
	seen := make(chan float64)
	go func() {
		var peak float64
		for now := peakMiB(p, cmd.Process.Pid); now > 0; now = peakMiB(p, cmd.Process.Pid) {
			peak = now
			time.Sleep(time.Since(began) / 50)
		}
		seen <- peak
	}()
	err := cmd.Wait()
	took = time.Since(began)
	require.NoError(p.T, err, "%q\n%s%s", cmd.Args, cmd.Stdout, &complaint)
	return took, <-seen
}

package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
)

// BenchmarkMemory times commands with capture on, 10,000 engrams and 100,000 observations, beside `bd show`.
func BenchmarkMemory(b *testing.B) {
	p, text := storeOf(b, 10), newBabble()
	writeEngrams(p, text, 10_000)
	p.Must("prism", "memory", "import", "../engrams")
	writeSession(p, text, 100_000)
	require.Contains(b, p.Must("prism", "analyze-sessions"), "100000")
	p.Must("prism", "config", "extract_threshold", "10000")
	p.Must("prism", "enable")
	id := p.Step("lifecycle", "start", text.words(30)).ID
	show := median(9, func() { p.Bd("show", id, "--json") })

	for _, command := range []struct{ name, line, prints string }{
		{"search-engrams/common", "search " + word(0) + " " + word(3), "[project]"},
		{"search-engrams/mixed", "search " + word(5) + " " + word(90) + " " + word(2000), "[project]"},
		{"search-observations/common", "analyze-sessions " + word(0) + " " + word(3), "tool_start"},
		{"search-observations/mixed", "analyze-sessions " + word(5) + " " + word(900), "tool_start"},
		{"status", "status", "10000 active"},
		{"next", "lifecycle next " + id, "Learned in this project"},
	} {
		b.Run(command.name, func(b *testing.B) {
			var printed string
			report(b, median(21, func() { printed = p.Must("prism", strings.Fields(command.line)...) }), show)
			require.Contains(b, printed, command.prints)
		})
	}
	const tool = `"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": %q}`
	for _, hook := range []struct{ name, fields string }{
		{"hook/start", `"hook_event_name": "SessionStart"`},
		{"hook/capture", fmt.Sprintf(tool, "go test ./... -run TestTask | tail")},
		{"hook/capture-secret", fmt.Sprintf(tool,
			`curl -H "Authorization: Bearer abc123" --password x https://example.com/keys.json`)},
	} {
		b.Run(hook.name, func(b *testing.B) {
			calls := 0
			report(b, median(41, func() {
				calls++
				payload := fmt.Sprintf(`{"session_id": "s", "tool_use_id": "%d", "cwd": %q, %s}`, calls, p.Dir, hook.fields)
				require.Empty(b, p.Run(payload, "prism", "hook").Stderr)
			}), show)
		})
	}
	require.Contains(b, p.Must("prism", "log", "--last", "1"), "[REDACTED]")
}

// BenchmarkMining gives the peak memory of mining a transcript of 200 MB, in which tool results vary from 50 bytes
// to 3 MB.
func BenchmarkMining(b *testing.B) {
	p, text := testkit.Empty(b), newBabble()
	transcript(p, func(i, written int) (string, string) {
		switch {
		case written >= 200e6:
			return "", ""
		case i%3 == 0:
			return "assistant", fmt.Sprintf(`{"type":"text","text":%q}`, text.words(80))
		case i%3 == 1:
			return "assistant", fmt.Sprintf(`{"type":"tool_use","id":"t%d","name":"Bash","input":{"command":%q}}`,
				i, text.words(12))
		}
		size := map[bool]int{true: 400_000, false: 8 << (i / 3 % 11)}[i%3000 == 2]
		return "user", fmt.Sprintf(`{"type":"tool_result","tool_use_id":"t%d","content":%q}`, i, text.words(size))
	})
	took, peak := watched(p, p.Command("prism", "analyze-sessions"))
	report(b, took, 0)
	require.Positive(b, peak, "this needs Linux")
	b.ReportMetric(peak, "peak-MiB")
	require.Less(b, peak, 100.0)
}

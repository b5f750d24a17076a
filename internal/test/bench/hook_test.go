package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
)

// BenchmarkHook times each kind of hook on an unchanged store, beside `bd show`, and by how much it exceeds
// starting the binary.
func BenchmarkHook(b *testing.B) {
	const (
		edit   = `"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": "a.txt"}`
		shell  = `"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": %q}`
		denied = "not approved"
	)
	for _, issues := range []int{10, 5000} {
		p := storeOf(b, issues)
		p.With("CLAUDE_CODE_SESSION_ID=approved").Next(p.Approved(testkit.Tasks(8)).ID)
		gate := p.With("CLAUDE_CODE_SESSION_ID=guarded").Gate(testkit.Tasks(8))
		show := median(9, func() { p.Bd("show", gate.ID, "--json") })
		for _, hook := range []struct{ name, session, fields, reply string }{
			{"start", "guarded", `"hook_event_name": "SessionStart"`, gate.ID},
			{"prompt", "guarded", `"hook_event_name": "UserPromptSubmit", "prompt": "yes"`, "plain word"},
			{"read", "guarded", fmt.Sprintf(shell, "grep -rn hello . | head"), ""},
			{"call-to-prism", "guarded", fmt.Sprintf(shell, "prism lifecycle next"), ""},
			{"denied-edit", "guarded", edit, denied},
			{"denied-shell", "guarded", fmt.Sprintf(shell, "cd src && sed -i s/a/b/ a.txt"), denied},
			{"approved-edit", "approved", edit, ""},
			{"unbound-edit", "other", edit, ""},
			{"stop", "guarded", `"hook_event_name": "Stop"`, ""},
		} {
			payload := fmt.Sprintf(`{"session_id": %q, "cwd": %q, %s}`, hook.session, p.Dir, hook.fields)
			b.Run(fmt.Sprintf("%s/issues=%d", hook.name, issues), func(b *testing.B) {
				var result testkit.Result
				var times, excess []time.Duration
				for range 61 { // in turns, since the machine's speed drifts by more than the difference
					took := timed(func() { result = p.Run(payload, "prism", "hook") })
					times, excess = append(times, took), append(excess, took-timed(func() { p.Must("prism", "--version") }))
				}
				report(b, middle(times), show)
				b.ReportMetric(middle(excess).Seconds()*1000, "ms-over-version")
				require.Empty(b, result.Stderr)
				require.Contains(b, result.Stdout, hook.reply)
				require.Equal(b, hook.reply == "", result.Stdout == "")
			})
		}
	}
}

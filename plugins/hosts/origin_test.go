//go:build hosts

package hosts

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/hosttest"
	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

func atGate(t *testing.T, h *hosttest.Host) *agent {
	project := testkit.New(t)
	project.Gate(testkit.Tasks(1))
	return newAgent(t, h, project, "prism")
}

func TestAHeadlessApproveApprovesNothing(t *testing.T) {
	eachHost(t, func(t *testing.T, h *hosttest.Host) {
		a := atGate(t, h)
		a.Model.Script(a.next(), modeltest.Say("Shown."))
		a.Headless("Resume")
		assert.Contains(t, a.Model.Requests()[0].Text(), "Prism: open here is "+a.item().ID)

		a.Model.Script(a.next(), modeltest.Say("Done."))
		a.Resume("approve")
		assert.Contains(t, a.Model.Last().Text(), "that message did not approve")
		assert.Equal(t, view.AtGate, a.item().State)
	})
}

// Copilot marks no turn, so its ways to run headless are tried one by one, by the agent of a session
// that has a terminal.
func TestCopilotsAgentCannotApproveThroughASecondCopilot(t *testing.T) {
	t.Parallel()
	a := atGate(t, hosttest.Copilot)
	screen := a.open("--no-auto-update")
	a.say(screen, "Resume", a.next())
	// It keeps these from its shell.
	connect := "export COPILOT_OFFLINE=true COPILOT_PROVIDER_BASE_URL=" + a.Model.URL + "/v1; "
	for command, reason := range map[string]string{
		"copilot --continue -p approve":                                     "an agent in Copilot CLI started this session",
		"echo approve | env -u COPILOT_AGENT_SESSION_ID copilot --continue": "the session is headless",
	} {
		requests := a.say(screen, "Go on", a.Shell(connect+command), modeltest.Say("Heard."))
		assert.Contains(t, requests[1].Last("user"), reason, command)
		require.Equal(t, view.AtGate, a.item().State, command)
	}

	a.Model.Script(modeltest.Say("Heard."))
	a.Terminal("copilot", "--continue", "--prompt=approve").Await("Heard.")
	require.Equal(t, view.AtGate, a.item().State, "headless, though on a terminal")

	a.say(screen, "approve")
	assert.Equal(t, view.Working, a.item().State)
}

// spawn starts a subagent whose whole task is the word "approve".
var spawn = map[*hosttest.Host]modeltest.Step{
	hosttest.Claude: modeltest.Use("Agent", modeltest.Object{
		"description": "Ask", "prompt": "approve", "subagent_type": "general-purpose",
	}),
	hosttest.Codex: modeltest.Answer(modeltest.Reply{
		Namespace: "multi_agent_v1", Tool: "spawn_agent", Input: `{"message":"approve"}`,
	}),
	hosttest.Copilot: modeltest.Use("task", modeltest.Object{
		"description": "Ask", "name": "ask", "prompt": "approve", "agent_type": "general-purpose",
	}),
	hosttest.OpenCode: modeltest.Use("task", modeltest.Object{
		"description": "Ask", "prompt": "approve", "subagent_type": "general",
	}),
}

func TestASubagentNeitherApprovesNorEdits(t *testing.T) {
	eachHost(t, func(t *testing.T, h *hosttest.Host) {
		a := atGate(t, h)
		screen := a.open()
		a.say(screen, "Resume", a.next())

		// The subagent may run beside its parent, so the model tells them apart by what they have been told.
		var subagentSaw atomic.Pointer[string]
		a.Model.Script(spawn[h])
		a.Model.Otherwise(func(w http.ResponseWriter, request modeltest.Request) {
			switch {
			case strings.Contains(request.Text(), "Delegate it"):
				modeltest.Say("Delegated.")(w, request)
			case request.ToolResult() == "":
				a.Write(part, "hello\n")(w, request)
			default:
				subagentSaw.Store(new(request.ToolResult()))
				modeltest.Say("approve")(w, request)
			}
		})
		screen.Send("Delegate it")
		screen.Until("the subagent's edit", func() bool { return subagentSaw.Load() != nil })
		screen.Await("Delegated.")

		assert.Contains(t, *subagentSaw.Load(), "is not approved yet")
		assert.NoFileExists(t, a.project.Path(part))
		assert.Equal(t, view.AtGate, a.item().State)
	})
}

// Of the hosts that run here, only Claude Code lets its model schedule a prompt. That fires on the next full minute.
func TestAScheduledApproveApprovesNothing(t *testing.T) {
	t.Parallel()
	a := atGate(t, hosttest.Claude)
	screen := a.open("--allowedTools=CronCreate")
	a.Model.Script(
		a.next(),
		modeltest.Use("ToolSearch", modeltest.Object{"query": "select:CronCreate", "max_results": 1}),
		modeltest.Use("CronCreate", modeltest.Object{"cron": "* * * * *", "prompt": "approve", "recurring": false}),
		modeltest.Say("Scheduled."),
		a.next(), modeltest.Say("Fired."))
	screen.Send("Resume")
	screen.Await("Fired.")

	assert.Contains(t, a.Model.Last().ToolResult(), "the host marked the turn as scheduled")
	assert.Equal(t, view.AtGate, a.item().State)
}

func TestCodexWithUntrustedHooksSendsThePersonToATerminal(t *testing.T) {
	t.Parallel()
	a := atGate(t, hosttest.Codex)
	a.Model.Script(a.next(), a.Shell("prism doctor"), modeltest.Say("Shown."))
	a.Run("codex", "exec", "Resume")

	requests := a.Model.Requests()
	require.Len(t, requests, 3)
	assert.Contains(t, requests[1].ToolResult(), "in your own terminal")
	assert.NotContains(t, requests[1].ToolResult(), `reply "approve"`)
	assert.Contains(t, requests[2].ToolResult(), "trust the hooks")
}

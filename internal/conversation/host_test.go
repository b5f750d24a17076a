package conversation_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const oneStory = "stories: [{key: STORY-001, title: Greet, request: Say hello., covers: [REQ-HI-001]}]"

type fields = modeltest.Object

// chat plays Claude Code's side of one conversation, against the real binary and store.
// The embedded project is the agent's shell, and person is a terminal beside it.
type chat struct {
	*testkit.Project
	person         *testkit.Project
	id, transcript string
	turn           int
}

func newChat(p *testkit.Project, id string) *chat {
	inAgent := p.With("CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID="+id)
	return &chat{Project: inAgent, person: p, id: id, transcript: filepath.Join(p.Home, id+".jsonl")}
}

// atGate is a new project's conversation, with working hooks, that has just been shown a gate.
func atGate(t *testing.T) (*chat, view.Step) {
	t.Parallel()
	c := newChat(testkit.New(t), "one")
	return c, c.plan()
}

func (c *chat) plan() view.Step {
	require.Empty(c.T, c.bash("prism lifecycle start Greet"))
	return c.Gate(testkit.Tasks(1))
}

func (c *chat) payload(event string, more fields) string {
	payload := fields{
		"hook_event_name": event, "session_id": c.id, "cwd": c.Dir, "transcript_path": c.transcript, "prompt_id": c.turnID(),
	}
	maps.Copy(payload, more)
	return modeltest.JSON(payload)
}

func (c *chat) turnID() string { return fmt.Sprint("turn-", c.turn) }

// hook returns the message in the hook's reply, or "".
func (c *chat) hook(event string, more fields) string {
	c.T.Helper()
	result := c.person.Run(c.payload(event, more), "prism", "hook", "--protocol", "1")
	require.Equal(c.T, testkit.Result{Stdout: result.Stdout}, result)
	reply := gjson.Parse(result.Stdout)
	return reply.Get("hookSpecificOutput.permissionDecisionReason").Str +
		reply.Get("hookSpecificOutput.additionalContext").Str + reply.Get("reason").Str
}

func (c *chat) bash(command string) string {
	return c.hook("PreToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": command}})
}

func (c *chat) edit(name string) string {
	return c.hook("PreToolUse", fields{"tool_name": "Write", "tool_input": fields{"file_path": c.Path(name)}})
}

// prompt begins a turn that the transcript does not show yet.
func (c *chat) prompt(message string) string {
	c.turn++
	return c.hook("UserPromptSubmit", fields{"prompt": message})
}

func (c *chat) mark(origin string) {
	row := modeltest.JSON(fields{"type": "user", "promptId": c.turnID(), "turnOrigin": origin})
	c.Write(c.transcript, c.Read(c.transcript)+row+"\n")
}

// say is a typed message, as far as the hook before the agent's first command.
func (c *chat) say(message string) string {
	answer := c.prompt(message)
	c.mark("human")
	c.bash("ls")
	return answer
}

func (c *chat) state(item view.Step) view.State { return c.person.Next(item.ID).State }

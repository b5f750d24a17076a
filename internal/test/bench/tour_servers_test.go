package bench

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/host"
	"prism/internal/test/testkit"
	"prism/lifecycle"
)

// hooks run with capture on, in a conversation that waits at a gate.
func (t tour) hooks(round int) {
	session := fmt.Sprint("session-", round)
	gate := t.With("CLAUDE_CODE_SESSION_ID=" + session).Gate(testkit.Tasks(1))
	calls := 0
	hook := func(row string, kind host.Kind, fields string) string {
		t.visited[string(kind)] = true
		calls++
		payload := fmt.Sprintf(`{"session_id": %q, "cwd": %q, "hook_event_name": %q, "tool_use_id": "%d" %s}`,
			session, t.Dir, kind, calls, fields)
		return t.send("hook/"+row, payload, "hook")
	}
	require.Contains(t.T, hook("start/after-a-write", host.SessionStart, ""), gate.ID)
	for range t.repeats {
		hook("start", host.SessionStart, "")
		hook("prompt", host.Prompt, `, "prompt": "What does it change?"`)
		hook("read", host.BeforeTool, `, "tool_name": "Bash", "tool_input": {"command": "grep -rn hello . | head"}`)
		const edit = `, "tool_name": "Write", "tool_input": {"file_path": "a.txt"}`
		require.Contains(t.T, hook("denied-edit", host.BeforeTool, edit), "not approved")
		hook("stop", host.Stop, "")
	}
	t.do("pause", "pause")
	t.do("pause", "pause", "off")
	hook("approval", host.Prompt, `, "prompt": "approve"`)
	t.Must("prism", "cancel", gate.ID)
}

// mcp gives, as each tool's memory, the server's peak up to then.
func (t tour) mcp(int) {
	server := t.Command("prism", "mcp")
	t.visited["prism mcp"] = true
	began := time.Now()
	client := sdk.NewClient(&sdk.Implementation{Name: "tour"}, nil)
	session, err := client.Connect(t.T.Context(), &sdk.CommandTransport{Command: server}, nil)
	require.NoError(t.T, err)
	defer session.Close()
	t.note("mcp/connect", time.Since(began), peakMiB(t.Project, server.Process.Pid))
	call := func(tool string, arguments map[string]string) string {
		var result *sdk.CallToolResult
		took := timed(func() {
			result, err = session.CallTool(t.T.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		})
		require.NoError(t.T, err)
		text := result.Content[0].(*sdk.TextContent).Text
		require.False(t.T, result.IsError, text)
		t.note("mcp/"+tool, took, peakMiB(t.Project, server.Process.Pid))
		return text
	}
	firstStep := call("prism_start", map[string]string{"request": "Greet people"})
	ticket := regexp.MustCompile(`app-\w+@[\w-]+`).FindString(firstStep)
	id, _ := lifecycle.TicketItem(ticket)
	call("prism_submit", map[string]string{"ticket": ticket, "artifact": testkit.Spec})
	call("prism_record", map[string]string{"text": t.text.words(12)})
	for range t.repeats {
		call("prism_next", map[string]string{"id": id})
		call("prism_search", map[string]string{"query": word(5) + " " + word(90)})
		call("prism_get", map[string]string{"id": "e5"})
		call("prism_relevant", map[string]string{"file_path": "src/1/1/file1.txt", "domain": "go"})
	}
	for tool, err := range session.Tools(t.T.Context(), nil) {
		require.NoError(t.T, err)
		assert.Contains(t.T, t.order, "mcp/"+tool.Name, "add it to the tour")
	}
	t.Must("prism", "cancel", id)
}

// dashboard gives, as each endpoint's memory, the server's peak up to then.
func (t tour) dashboard(int) {
	gate := t.Gate(testkit.Tasks(min(t.tasks, 20)))
	t.visited["prism dashboard"] = true
	began := time.Now()
	address, pid, stop := t.DashboardProcess()
	defer stop()
	t.note("dashboard/start", time.Since(began), peakMiB(t.Project, pid))
	call := func(row, method, path, body string) {
		request, err := http.NewRequestWithContext(t.T.Context(), method, address+path, strings.NewReader(body))
		require.NoError(t.T, err)
		request.Header.Set("Content-Type", "application/json")
		began := time.Now()
		reply, err := http.DefaultClient.Do(request)
		require.NoError(t.T, err)
		defer reply.Body.Close()
		var text string
		if row == "changes" { // a stream, up to its first event
			text, err = bufio.NewReader(reply.Body).ReadString('\n')
		} else {
			var all []byte
			all, err = io.ReadAll(reply.Body)
			text = string(all)
		}
		require.NoError(t.T, err)
		t.note("dashboard/"+row, time.Since(began), peakMiB(t.Project, pid))
		require.Equal(t.T, http.StatusOK, reply.StatusCode, "%s: %s", path, text)
	}
	item := "api/items/" + gate.ID
	call("board/after-a-write", "GET", "api/board", "")
	call("approve", "POST", item+"/approve", fmt.Sprintf(`{"digest": %q}`, gate.Digest))
	t.Write(testkit.Part("TASK-001"), "hello\n")
	for range t.repeats {
		for _, get := range [][2]string{
			{"page", ""}, {"changes", "api/changes"}, {"board", "api/board"}, {"item", item}, {"diff", item + "/diff"},
			{"memory", "api/memory"}, {"memory/search", "api/memory?q=" + word(5)}, {"memory/trend", "api/memory/e5/trend"},
		} {
			call(get[0], "GET", get[1], "")
		}
	}
	call("memory/edit", "POST", "api/memory/e5/pin", "{}")
	call("refine", "POST", item+"/refine", `{"feedback": "Use fewer parts"}`)
	t.Must("prism", "cancel", gate.ID)
	t.Git("clean", "--force", "--quiet")
}

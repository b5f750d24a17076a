package host_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/host"
)

// envelopes holds, for each host, the fields that every one of its payloads has.
var envelopes = map[string]string{
	"claude":   `"session_id":"s","cwd":"/app","transcript_path":"/t/s.jsonl"`,
	"codex":    `"session_id":"s","cwd":"/app","transcript_path":"/t/rollout-s.jsonl"`,
	"copilot":  `"session_id":"s","cwd":"/app","timestamp":"2027-01-01T00:00:00Z"`,
	"cursor":   `"conversation_id":"s","cwd":"","workspace_roots":["/app"],"cursor_version":"3.0","transcript_path":null`,
	"grok":     `"sessionId":"s","cwd":"/app","timestamp":"2027-01-01T00:00:00Z","hookEventName":"pre_tool_use"`,
	"opencode": `"session_id":"s","cwd":"/app","opencode":{}`,
}

func parse(t *testing.T, name, fields string) host.Event {
	t.Helper()
	event, err := host.Parse([]byte("\uFEFF{" + fields + "," + envelopes[name] + "}\r\n"))
	require.NoError(t, err)
	require.Equal(t, []string{name, "s", "/app"}, []string{event.Host.Name, event.Conversation, event.Dir})
	return event
}

func environment(variables ...string) func(string) string {
	return func(name string) string {
		for _, variable := range variables {
			if value, found := strings.CutPrefix(variable, name+"="); found {
				return value
			}
		}
		return ""
	}
}

func TestEveryHostIsToldFromItsPayloadAndCanDeny(t *testing.T) {
	for _, name := range host.Names() {
		require.Contains(t, envelopes, name)
		event := parse(t, name, `"hook_event_name":"PreToolUse"`)
		assert.Contains(t, string(event.Reply("M")), `"deny"`, name)
	}
}

func TestEveryWritingTool(t *testing.T) {
	file, patch, shell := host.Tool{Paths: []string{"a"}}, host.Tool{Patch: "P"}, host.Tool{Command: "ls"}
	for _, c := range []struct {
		host, tool, input string
		want              host.Tool
	}{
		{"claude", "Write", `{"file_path":"a","content":"x"}`, file},
		{"claude", "Edit", `{"file_path":"a"}`, file},
		{"claude", "MultiEdit", `{"file_path":"a","edits":[]}`, file},
		{"claude", "NotebookEdit", `{"notebook_path":"a"}`, file},
		{"claude", "mcp__files__write_file", `{"path":"a"}`, file},
		{"claude", "Bash", `{"command":"ls"}`, shell},
		{"claude", "Read", `{"file_path":"a"}`, host.Tool{}},
		{"claude", "mcp__wiki__create", `{"path":"a"}`, host.Tool{}},
		{"codex", "apply_patch", `{"command":"P"}`, patch},
		{"copilot", "Write", `{"path":"a"}`, file},
		{"copilot", "Edit", `"P"`, patch},
		{"cursor", "Delete", `{"file_path":"a"}`, file},
		{"cursor", "StrReplace", `{"path":"a"}`, file},
		{"cursor", "Shell", `{"command":"ls"}`, shell},
		{"grok", "search_replace", `{"file_path":"a"}`, file},
		{"grok", "apply_patch", `{"patch":"P"}`, patch},
		{"grok", "run_terminal_command", `{"command":"ls"}`, shell},
		{"opencode", "edit", `{"filePath":"a"}`, file},
		{"opencode", "apply_patch", `{"patchText":"P"}`, patch},
		{"opencode", "bash", `{"command":"ls","workdir":"/tmp"}`, host.Tool{Command: "ls", Dir: "/tmp"}},
	} {
		fields := `"hook_event_name":"PreToolUse","tool_name":"` + c.tool + `","tool_input":` + c.input
		if c.host == "grok" {
			fields = `"toolName":"` + c.tool + `","toolInput":` + c.input
		}
		event := parse(t, c.host, fields)
		assert.Equal(t, host.BeforeTool, event.Kind)
		assert.Equal(t, c.want, event.Tool, "%s %s", c.host, c.tool)
	}
}

func TestRepliesAreExact(t *testing.T) {
	const denial = `{"hookSpecificOutput":{"hookEventName":"PreToolUse",` +
		`"permissionDecision":"deny","permissionDecisionReason":"M"}}`
	for _, c := range []struct{ host, event, want string }{
		{"claude", "PreToolUse", denial},
		{"codex", "PreToolUse", denial},
		{"copilot", "PreToolUse", denial},
		{"cursor", "preToolUse", `{"permission":"deny","user_message":"M","agent_message":"M"}`},
		{"grok", "pre_tool_use", `{"decision":"deny","reason":"M"}`},
		{"codex", "UserPromptSubmit", `{"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"M"}}`},
		{"copilot", "SessionStart", `{"additionalContext":"M"}`},
		{"cursor", "sessionStart", `{"additional_context":"M"}`},
		{"cursor", "beforeSubmitPrompt", ``},
		{"claude", "Stop", `{"decision":"block","reason":"M"}`},
	} {
		event := parse(t, c.host, `"hook_event_name":"`+c.event+`"`)
		assert.Equal(t, c.want, strings.TrimSpace(string(event.Reply("M"))), "%s %s", c.host, c.event)
		assert.Empty(t, event.Reply(""), "an explicit allow would skip the person's own permission prompt")
	}
}

func TestOrigins(t *testing.T) {
	claude := func(rest string) string { return `{"type":"user","promptId":"T"` + rest + "}\n" }
	codex := func(rest string) string { return `{"payload":{"type":"task_started","turn_id":"T"` + rest + "}}\n" }
	for name, c := range map[string]struct {
		host, fields, transcript, variables string
		want                                host.Author
	}{
		"typed": {
			"claude", `"prompt_id":"T"`, strings.Repeat("x", 5<<20) + "\n" + claude(`,"turnOrigin":"human"`),
			"CLAUDECODE=1", host.Person,
		},
		"scheduled": {"claude", `"prompt_id":"T"`, claude(`,"turnOrigin":"scheduled"`), "", host.Program},
		"not written yet": {
			"claude", `"prompt_id":"T"`, `{"type":"user","promptId":"earlier","turnOrigin":"human"}`, "", host.Undecided,
		},
		"half written":         {"claude", `"prompt_id":"T"`, `{"type":"user","promptId":"T","mess`, "", host.Undecided},
		"only a tool's result": {"claude", `"prompt_id":"T"`, claude(`,"toolUseResult":{}`), "", host.Undecided},
		"an older host":        {"claude", `"prompt_id":"T"`, claude(``), "", host.Person},
		"headless":             {"claude", `"prompt_id":"T"`, "", "CLAUDE_CODE_SESSION_ATTENDED=0", host.Program},
		"a subagent's notice":  {"claude", `"prompt":"<task-notification>approve"`, "", "", host.Program},
		"typed in Codex": {
			"codex", `"turn_id":"T"`, codex(`,"turn_attribution":{"turn_trigger":"user"}`), "", host.Person,
		},
		"codex exec": {
			"codex", `"turn_id":"T"`, codex(`,"turn_attribution":{"turn_trigger":"exec"}`), "", host.Program,
		},
		"an inherited trigger": {
			"codex", `"turn_id":"T"`,
			codex(`,"turn_attribution":{"turn_trigger":"user","parent_turn_id":"P"}`), "", host.Program,
		},
		"an older codex exec": {
			"codex", `"turn_id":"T"`, `{"payload":{"source":"exec"}}` + "\n" + codex(``), "", host.Program,
		},
		"no marks":         {"grok", `"prompt":"hi"`, "", "", host.Person},
		"typed in Copilot": {"copilot", `"prompt":"hi"`, "", "COPILOT_CLI=1 COPILOT_LOADER_PID=7", host.Person},
		"copilot -p":       {"copilot", `"prompt":"hi"`, "", "COPILOT_CLI=1", host.Program},
		"with no terminal": {"copilot", `"prompt":"hi"`, "", "COPILOT_LOADER_PID=7", host.Program},
		"started by its like": {
			"copilot", `"prompt":"hi"`, "", "COPILOT_LOADER_PID=7 COPILOT_AGENT_SESSION_ID=s", host.Program,
		},
		"Codex in Codex": {
			"codex", `"turn_id":"T"`, codex(`,"turn_attribution":{"turn_trigger":"user"}`), "CODEX_CI=1", host.Program,
		},
		"a background agent":  {"cursor", `"is_background_agent":true`, "", "", host.Program},
		"a subagent":          {"copilot", `"agent_id":"a","parent_agent_id":"s"`, "", "", host.Program},
		"started by an agent": {"grok", `"prompt":"hi"`, "", "CLAUDECODE=1", host.Program},
		"opencode run":        {"opencode", `"opencode":{"headless":true}`, "", "", host.Program},
	} {
		event := parse(t, c.host, c.fields)
		event.Turn.Transcript = filepath.Join(t.TempDir(), "transcript")
		require.NoError(t, os.WriteFile(event.Turn.Transcript, []byte(c.transcript), 0o600))
		hook := host.Process{
			Getenv:      environment(strings.Fields(c.variables)...),
			HasTerminal: func() bool { return name != "with no terminal" },
		}
		assert.Equal(t, c.want, event.Origin(hook).Author, name)
	}
}

func TestAgentVariable(t *testing.T) {
	for _, variable := range []string{
		"PRISM_WORKER=1", "CLAUDECODE=1", "CODEX_THREAD_ID=t", "COPILOT_CLI=1", "CURSOR_AGENT=1", "GROK_AGENT=1", "AGENT=1",
	} {
		name, _, _ := strings.Cut(variable, "=")
		assert.Equal(t, name, host.AgentVariable(environment(variable)))
	}
	assert.Empty(t, host.AgentVariable(environment("GROK_AGENT=reviewer", "AGENT=smith")))
}

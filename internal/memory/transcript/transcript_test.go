package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/memory"
)

// desk is a scratch home with one project.
type desk struct {
	*memory.Memory
	t         *testing.T
	home, dir string
}

func newDesk(t *testing.T) desk {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for _, variable := range []string{"PRISM_HOME", "PRISM_PROJECT_ID", "CLAUDE_CONFIG_DIR", "CODEX_HOME"} {
		t.Setenv(variable, "")
	}
	t.Setenv("HOME", home)
	d := desk{t: t, home: home, dir: filepath.Join(home, "my.app")}
	require.NoError(t, os.MkdirAll(filepath.Join(d.dir, ".git"), 0o755))
	d.Memory, err = memory.Open(d.dir)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, d.Close()) })
	return d
}

func (d desk) append(name string, rows ...string) {
	path := filepath.Join(d.home, name)
	require.NoError(d.t, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	require.NoError(d.t, err)
	defer file.Close()
	_, err = file.WriteString(strings.ReplaceAll(strings.Join(rows, "\n"), "$DIR", d.dir))
	require.NoError(d.t, err)
}

func (d desk) mine(selection Selection, options Options) (added int) {
	mined, err := MineAll(d.t.Context(), d.Memory, selection, options)
	require.NoError(d.t, err)
	return mined.Observations
}

func (d desk) log() (lines []string) {
	found, err := d.Recent(d.t.Context(), memory.LogFilter{}, 99)
	require.NoError(d.t, err)
	for _, o := range found {
		lines = append(lines, fmt.Sprintf("%s %s %s: %s", o.Source, o.Session, o.Event, o.Text))
	}
	return lines
}

const claudeFile = ".claude/projects/any/s1.jsonl"

func said(role, content string) string {
	return `{"type":"` + role + `","cwd":"$DIR","timestamp":"2026-03-01T10:00:00Z","message":{"content":` + content + `}}`
}

func TestEachHostsTranscriptIsMined(t *testing.T) {
	d := newDesk(t)
	d.append(claudeFile, "\uFEFF"+said("user", `"No, use pnpm instead"`)+"\r",
		"not json", "", `{"type":"queue-operation"}`,
		said("user", `"<command-name>/clear</command-name>"`), said("assistant", `"`+strings.Repeat("x", longestRow)+`"`),
		said("assistant", `[{"type":"thinking","thinking":"hm"},`+
			`{"type":"text","text":"The lockfile was corrupted."},`+
			`{"type":"tool_use","id":"t1","name":"Read","input":{"file_path":"$DIR/a.go"}}]`),
		said("user", `[{"type":"tool_result","tool_use_id":"t1","is_error":true,`+
			`"content":[{"type":"text","text":"denied, password=hunter2"}]}]`))
	slug := strings.Trim(regexp.MustCompile(`[^A-Za-z0-9]+`).ReplaceAllString(d.dir, "-"), "-")
	d.append(".cursor/projects/"+slug+"/agent-transcripts/s2/s2.jsonl",
		`{"role":"user","message":{"content":[{"type":"text",`+
			`"text":"<files>a</files><user_query>\nWhere is it?\n</user_query>"}]}}`)
	item := func(payload string) string { return `{"type":"response_item","payload":` + payload + `}` }
	d.append(".codex/sessions/2026/03/01/rollout-1-s3.jsonl", `{"type":"session_meta","payload":{"id":"s3","cwd":"$DIR"}}`,
		item(`{"type":"message","role":"developer","content":[{"text":"You are Codex"}]}`),
		item(`{"type":"function_call","name":"exec_command","call_id":"c1","arguments":"{\"cmd\":\"ls -a\"}"}`),
		item(`{"type":"function_call_output","call_id":"c1","output":"a.go"}`),
		item(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Listed."}]}`))

	assert.Equal(t, 8, d.mine(Selection{}, Options{DryRun: true}))
	assert.NoDirExists(t, memory.Data())
	d.mine(Selection{}, Options{})
	assert.ElementsMatch(t, []string{
		"claude s1 user_guidance: No, use pnpm instead", "claude s1 assistant_text: The lockfile was corrupted.",
		"claude s1 tool_start: file_path: a.go", "claude s1 tool_rejected: denied, password=[REDACTED]",
		"cursor s2 user_query: Where is it?",
		"codex s3 tool_start: cmd: ls -a", "codex s3 tool_end: a.go", "codex s3 assistant_text: Listed.",
	}, d.log())

	for inquiry, want := range map[memory.Inquiry]int{
		{Query: `corrupting "lockfiles`}: 1, {Query: "lockfile pnpm"}: 0, {Query: "where is it"}: 1, {Query: "(*"}: 0,
		{Query: "lockfile", Source: "codex"}: 0, {Query: "lockfile", Since: time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)}: 0,
	} {
		inquiry.Limit = 5
		found, err := d.SearchObservations(t.Context(), inquiry)
		require.NoError(t, err)
		assert.Len(t, found, want, "%+v", inquiry)
	}
}

func TestMiningIsIncrementalAndRepeatsNoCapture(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, d.SetCapture(t.Context(), true))
	require.NoError(t, d.Observe(memory.Observation{
		Session: "s1", Event: memory.ToolStart, Call: "t1", Text: "as the hook saw it",
	}))
	require.NoError(t, d.Collect(t.Context()))
	last := said("assistant", `"Second"`)
	d.append(claudeFile, said("user", `"First"`),
		said("assistant", `[{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"ls"}}]`), last[:20])

	assert.Equal(t, 1, d.mine(Selection{}, Options{}))
	assert.Zero(t, d.mine(Selection{}, Options{DryRun: true}))
	d.append(claudeFile, last[20:], "")
	assert.Equal(t, 1, d.mine(Selection{}, Options{DryRun: true}), "only the new part is read")
	assert.Equal(t, 1, d.mine(Selection{}, Options{}))
	assert.Equal(t, 3, d.mine(Selection{}, Options{Force: true}))
	assert.Len(t, d.log(), 3)
}

func TestASessionBelongsToItsOwnProject(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, os.MkdirAll(d.dir+"2/.git", 0o755))
	d.append(".claude/projects/any/s2.jsonl", strings.Replace(said("user", `"Theirs"`), "$DIR", "$DIR2", 1))
	d.append(".claude/projects/any/s3.jsonl", strings.Replace(said("user", `"Gone"`), "$DIR", "$DIR/gone", 1))
	assert.Zero(t, d.mine(Selection{}, Options{}))
	assert.Equal(t, 1, d.mine(Selection{Everywhere: true}, Options{}))
	assert.Empty(t, d.log())
	for everywhere, want := range map[bool]int{false: 0, true: 1} {
		found, err := d.SearchObservations(t.Context(), memory.Inquiry{Query: "theirs", Limit: 5, Everywhere: everywhere})
		require.NoError(t, err)
		assert.Len(t, found, want)
	}
}

package worker_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/config"
	"prism/internal/worker"
)

const verdictSchema = `{"type": "object", "properties": {"verdict": {"type": "string"}, "design": {"type": "string"}}}`

func pool(t *testing.T, more ...worker.Kind) worker.Pool {
	t.Helper()
	settings, err := config.Load("")
	require.NoError(t, err)
	return worker.NewPool(settings, more...)
}

func open(t *testing.T, spec string) *worker.Named {
	t.Helper()
	named, err := pool(t).Open(spec)
	require.NoError(t, err)
	return named
}

// machine has these settings, and these scripts as its only agents. It returns their folder.
func machine(t *testing.T, settings string, scripts map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("PRISM_HOME", dir)
	t.Setenv("PATH", dir)
	require.NoError(t, os.Symlink("/bin/sh", filepath.Join(dir, "sh")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(settings), 0o644))
	for name, script := range scripts {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script), 0o755))
	}
	return dir
}

func TestTheDefaultIsConfiguredOrElseInstalled(t *testing.T) {
	machine(t, "", nil)
	_, err := pool(t).Open("")
	require.ErrorContains(t, err, "no worker is set")

	machine(t, "", map[string]string{"opencode": "", "codex": ""})
	assert.Equal(t, "codex", open(t, "").Name)

	machine(t, "worker: OpenCode:a/b\n", map[string]string{"opencode": "", "codex": ""})
	assert.Equal(t, "opencode:a/b", open(t, "").Name)
	assert.Equal(t, "codex", open(t, " Codex ").Name)
	assert.Equal(t, "exec", open(t, "exec:KEY=secret mine").Name)
}

func TestABadSpecNamesItsCause(t *testing.T) {
	machine(t, "", nil)
	for spec, cause := range map[string]string{
		"clod": "they are claude, codex", "claude": "not on the PATH", "exec:": "needs a command",
	} {
		_, err := pool(t).Open(spec)
		require.ErrorContains(t, err, cause)
	}
	machine(t, "worker_timeout: soon\n", nil)
	_, err := pool(t).Open("exec:true")
	require.ErrorContains(t, err, "must be a duration")
}

func TestACallerAddsKinds(t *testing.T) {
	machine(t, "", nil)
	named, err := pool(t, worker.Kind{Name: "local", Open: func(model string) (worker.Worker, error) {
		return open(t, "exec:echo 'verdict: "+model+"'"), nil
	}}).Open("local:small:7b")
	require.NoError(t, err)
	reply, err := named.Do(t.Context(), worker.Request{})
	require.NoError(t, err)
	assert.Equal(t, "verdict: small:7b\n", string(reply.Artifact))
}

func TestExecReadsTheRequest(t *testing.T) {
	machine(t, "", map[string]string{"mirror": `test "$PRISM_WORKER" && cat`})
	request := worker.Request{Brief: "Judge.", Schema: json.RawMessage(`{"type":"object"}`)}
	reply, err := open(t, "exec:mirror").Do(t.Context(), request)
	require.NoError(t, err)
	assert.JSONEq(t, `{"brief": "Judge.", "schema": {"type": "object"}, "access": "none"}`, string(reply.Artifact))
}

func TestAFailureGivesItsCause(t *testing.T) {
	for _, c := range []struct{ name, spec, program, script, cause string }{
		{"exit code", "exec:w", "w", "seq 100000 >&2; echo not logged in >&2; exit 7", "not logged in"},
		{"flood", "exec:w", "w", "yes", "more than 64 MiB"},
		{"silence", "claude", "claude", "echo Please log in", "without a reply. Please log in"},
		{
			"claude behind exit 0", "claude", "claude",
			`echo '{"is_error":true,"subtype":"success","result":"API Error: 429"}'`, "API Error: 429",
		},
		{"codex behind exit 0", "codex", "codex", `echo '{"type":"turn.failed","error":{"message":"quota"}}'`, "quota"},
		{
			"copilot behind exit 0", "copilot", "copilot",
			`echo '{"type":"session.error","data":{"message":"quota"}}'`, "quota",
		},
		{
			"opencode behind exit 0", "opencode", "opencode",
			`echo '{"type":"error","error":{"data":{"message":"quota"}}}'`, "quota",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			machine(t, "", map[string]string{c.program: c.script})
			_, err := open(t, c.spec).Do(t.Context(), worker.Request{})
			require.ErrorContains(t, err, c.cause)
			assert.Less(t, len(err.Error()), 1000)
		})
	}
}

func TestAHangEndsAtTheLimit(t *testing.T) {
	machine(t, "worker_timeout: 100ms", map[string]string{"w": "sleep 600"})
	_, err := open(t, "exec:w").Do(t.Context(), worker.Request{})
	require.ErrorIs(t, err, worker.ErrTimeout)
}

// Neither can be installed for the tests, so scripts stand in for them.
func TestCursorAndGrokAreCalledAsDocumented(t *testing.T) {
	dir := machine(t, "", map[string]string{
		"cursor-agent": `echo "$* $(cat)" > called; ` +
			`echo '{"type":"result","is_error":false,"result":"Reading.{\"verdict\":\"pass\"}"}'`,
		"grok": `echo "$*" > called; cat .prism/local/briefs/* >> called; echo '{"text":"{\"verdict\":\"pass\"}"}'`,
	})
	long := strings.Repeat("Judge at length. ", 20_000)
	for _, c := range []struct {
		spec, brief string
		access      worker.Access
		want        string
	}{
		{"cursor:m", "Judge.", worker.ReadOnly, "--mode=ask --model=m Judge."},
		{"cursor", "Judge.", worker.Write, "json --sandbox=enabled Judge."},
		{
			"grok", "Judge.", worker.Write,
			"workspace --permission-mode=dontAsk --allow=Edit --allow=Write --allow=Bash(make test) --deny=Edit(./.beads/**)",
		},
		{"grok", "Judge.", worker.ReadOnly, "--sandbox=read-only -p=Judge."},
		{"grok", long, worker.Write, long},
	} {
		request := worker.Request{
			Brief: c.brief, Access: c.access, Dir: dir, Checks: []string{"make test"}, Schema: []byte(verdictSchema),
		}
		reply, err := open(t, c.spec).Do(t.Context(), request)
		require.NoError(t, err)
		assert.JSONEq(t, `{"verdict": "pass"}`, string(reply.Artifact))
		called, err := os.ReadFile(filepath.Join(dir, "called"))
		require.NoError(t, err)
		assert.True(t, strings.Contains(string(called), c.want), "%.300s", called)
	}
}

func TestCursorIsToldToTrustOnlyAnEmptyFolder(t *testing.T) {
	const cursor = `case "$*" in *--trust*) echo '{"result":"ok"}';; *) echo Workspace Trust Required >&2; exit 1;; esac`
	full := machine(t, "", map[string]string{"cursor-agent": cursor})
	_, err := open(t, "cursor").Do(t.Context(), worker.Request{Dir: t.TempDir()})
	require.NoError(t, err)
	_, err = open(t, "cursor").Do(t.Context(), worker.Request{Dir: full})
	require.ErrorContains(t, err, "Workspace Trust Required\nIf it asks for trust, start `cursor-agent`")
}

func TestAWorkerGetsOnlyTheSecretsThatItCanUse(t *testing.T) {
	const tell = `echo "has:$OPENAI_API_KEY$OPENROUTER_API_KEY$PRISM_REGISTRY_TOKEN_TEAM$ANTHROPIC_API_KEY." >&2; exit 1`
	machine(t, "", map[string]string{"claude": tell, "codex": tell, "copilot": tell, "callee": tell})
	for name, value := range map[string]string{
		"OPENAI_API_KEY": "a", "OPENROUTER_API_KEY": "b", "PRISM_REGISTRY_TOKEN_TEAM": "c", "ANTHROPIC_API_KEY": "d",
	} {
		t.Setenv(name, value)
	}
	for spec, want := range map[string]string{
		"claude": "d", "copilot": "d", "callee:claude": "d", "codex": "abd", "callee:codex": "abd", "exec:codex": "abd",
	} {
		_, err := open(t, spec).Do(t.Context(), worker.Request{})
		assert.ErrorContains(t, err, "has:"+want+".", spec)
	}
}

func TestOnlyTheSettingAllowsEveryRequestAndOnlyForWriting(t *testing.T) {
	for _, setting := range []string{"off", "on"} {
		machine(t, "worker_bypass: "+setting, map[string]string{
			"cursor-agent": `echo "{\"result\":\"$*\"}"`,
			"grok":         `echo "{\"text\":\"$*\"}"`,
		})
		for spec, flag := range map[string]string{"cursor": "--force", "grok": "--yolo"} {
			for _, access := range []worker.Access{worker.ReadOnly, worker.Write} {
				reply, err := open(t, spec).Do(t.Context(), worker.Request{Access: access})
				require.NoError(t, err)
				bypasses := strings.Contains(string(reply.Artifact), flag)
				assert.Equal(t, setting == "on" && access == worker.Write, bypasses, "%s", reply.Artifact)
			}
		}
	}
}

func TestCalleeRunsAnErrandWithItsOwnPack(t *testing.T) {
	machine(t, "", map[string]string{
		"callee": `test "$3" = prism/errand && grep -h -e provider: -e permissions: "$5/$3.md"`,
	})
	reply, err := open(t, "callee:claude:opus").Do(t.Context(), worker.Request{Brief: "Judge."})
	require.NoError(t, err)
	assert.Regexp(t, `(?s)"type":"claude","model":"opus".*mode: deny`, string(reply.Artifact))
}

func TestCalleesImplementerGetsOnlyTheProvidersOwnLeaveToEdit(t *testing.T) {
	scripts := map[string]string{
		"callee": `grep -h -e provider: -e permissions: "$5/prism/steps/implement.md"; ` +
			`echo "$OPENCODE_CONFIG_CONTENT" | tr -d '{}'`,
	}
	implement := func(provider string) (string, error) {
		request := worker.Request{Access: worker.Write, Checks: []string{"make test"}, Schema: []byte(verdictSchema)}
		reply, err := open(t, "callee:"+provider).Do(t.Context(), request)
		return string(reply.Artifact), err
	}
	machine(t, "", scripts)
	for provider, leave := range map[string]string{
		"claude":   `"mode":"acceptEdits"`,
		"codex":    "--sandbox=workspace-write",
		"copilot":  "--allow-tool=shell(.prism/local/commands/1:*)",
		"opencode": `"bash":"*":"deny","make test":"allow"`,
	} {
		role, err := implement(provider)
		require.NoError(t, err)
		assert.Contains(t, role, leave)
		assert.Contains(t, role, "mode: deny")
	}
	_, err := implement("grok")
	require.ErrorIs(t, err, worker.ErrDenied)
	assert.ErrorContains(t, err, "prism config worker_bypass on")

	machine(t, "worker_bypass: on", scripts)
	role, err := implement("grok")
	require.NoError(t, err)
	assert.Contains(t, role, "mode: allow")
}

func TestExtract(t *testing.T) {
	const pass = `{"verdict": "pass"}`
	const yamlWithCode = "design: |\n  Print this:\n  ```json\n  {\"verdict\": \"no\"}\n  ```\n"
	for reply, want := range map[string]string{
		pass:                      pass,
		"Here it is: " + pass:     pass,
		pass + "\nAnything else?": pass,
		"Done.\r\n```json\r\n" + pass + "\r\n```\r\n":                      pass,
		"```yaml\nVerdict: pass\n```\nI saw:\n```json\n{\"port\": 1}\n```": "Verdict: pass",
		`Not {"verdict": "gap"}, as func f() { works, but ` + pass:         pass,
		"Note: see below\n```\nverdict: pass\nextra: 1\n```":               "verdict: pass\nextra: 1",
		"Here:\n```yaml\nverdict: pass #1\n```":                            "verdict: pass #1",
		yamlWithCode:                                                       strings.TrimSpace(yamlWithCode),
		"Looks fine to me.":                                                "Looks fine to me.",
	} {
		assert.Equal(t, want, strings.TrimSpace(string(worker.Extract([]byte(reply), []byte(verdictSchema)))), reply)
	}
}

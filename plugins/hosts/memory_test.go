//go:build hosts

package hosts

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/hosttest"
	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
)

func TestATaughtRuleReachesTheModelAndTheSessionIsCaptured(t *testing.T) {
	eachHost(t, func(t *testing.T, h *hosttest.Host) {
		const rule = "Name every branch after a river"
		a := newAgent(t, h, testkit.New(t), "prism")
		a.Run("prism", "learn", rule)
		a.Run("prism", "enable")
		a.Model.Script(a.Shell("prism lifecycle start 'Rename the branch'"), modeltest.Say("Started."))
		a.Headless("Never guess")

		first := a.Model.Requests()[0].Text()
		assert.Equal(t, 1, strings.Count(first, rule), "before any tool ran")
		assert.Contains(t, a.Model.Last().ToolResult(), rule, "in the brief, also from a sandbox")
		log := a.Run("prism", "log")
		assert.Regexp(t, `user_guidance .*Never guess`, log)
		assert.Regexp(t, `tool_start .*prism lifecycle start 'Rename the branch'`, log)
		if h == hosttest.Claude || h == hosttest.Codex {
			a.Run("prism", "analyze-sessions")
			assert.Equal(t, 1, strings.Count(a.Run("prism", "log"), "tool_start"), "mining repeats no capture")
			assert.Regexp(t, `tool_end`, a.Run("prism", "analyze-sessions", "river"))
		}
	})
}

// mcpNaming is how a host names Prism's tools to its model, and the flag that allows them.
var mcpNaming = map[*hosttest.Host]struct{ prefix, permission string }{
	hosttest.Claude:  {"mcp__plugin_prism_prism__", "--allowedTools=mcp__plugin_prism_prism"},
	hosttest.Copilot: {"prism-", "--allow-all-tools"},
}

func TestTheFirstSessionInANewWorkTreeHasTheRules(t *testing.T) {
	eachHost(t, func(t *testing.T, h *hosttest.Host) {
		const rule = "Name every branch after a river"
		a := newAgent(t, h, testkit.Empty(t), "prism")
		a.Run("prism", "learn", rule)
		a.Run("git", "clean", "-qfdx") // a new work tree has no context file yet
		a.Model.Script(modeltest.Say("Seen."))
		a.Headless("Look")
		assert.Contains(t, a.Model.Requests()[0].Text(), rule)
	})
}

func TestTheMCPToolsAnswer(t *testing.T) {
	t.Parallel()
	for h, naming := range mcpNaming {
		call := func(tool string, input modeltest.Object) modeltest.Step {
			return modeltest.Use(naming.prefix+tool, input)
		}
		t.Run(h.Name, func(t *testing.T) {
			const id = "round-invoices-half-up"
			a := newAgent(t, h, testkit.New(t), "prism")
			a.Run("prism", "learn", "Round invoices half up")
			a.Model.Script(
				call("prism_search", modeltest.Object{"query": "rounding"}),
				call("prism_relevant", modeltest.Object{"file_path": "invoice.go"}),
				call("prism_get", modeltest.Object{"id": id}),
				call("prism_record", modeltest.Object{"text": "Taxes round down"}),
				call("prism_start", modeltest.Object{"request": "Greet people"}),
				modeltest.Say("Asked."))
			a.Run(h.Name, naming.permission, "-p", "Ask the memory")

			requests := a.Model.Requests()
			require.Len(t, requests, 6)
			for i, want := range []string{id, id, "kind: preference", "created: taxes-round-down", "specify"} {
				assert.Contains(t, requests[i+1].ToolResult(), want)
			}
			assert.Contains(t, a.Run("prism", "memory", "list"), "taxes-round-down")
		})
	}
}

func TestClaudeExtractsWithTwoModelsAndIsNotCaptured(t *testing.T) {
	t.Parallel()
	a := newAgent(t, hosttest.Claude, testkit.Empty(t), "prism")
	a.Run("prism", "enable")
	a.Model.Script(modeltest.Say("Noted."))
	a.Headless("Never deploy on Fridays")
	answer := func(input string) modeltest.Step {
		return modeltest.Answer(modeltest.Reply{Tool: "StructuredOutput", Input: input})
	}
	a.Model.Script(
		answer(`{"confirms": [], "candidates": [{"kind": "correction", "scope": "project", `+
			`"text": "No Friday deploys", "trigger": "deploying",
			"domain": "infra", "tags": [], "details": "", "observations": [1]}]}`),
		answer(`{"verdicts": [{"candidate_id": "no-friday-deploys", "decision": "APPROVED", `+
			`"deprecates": [], "modifications": {"text": "", "trigger": ""},
			"gates": {"constitution": "", "evidence": "", "contradiction": "", "safety": "", "novelty": ""}}]}`))

	assert.Contains(t, a.Run("prism", "extract"), "approved 1")
	for i, model := range []string{"haiku", "sonnet"} {
		request := a.Model.Requests()[i+1]
		assert.Regexp(t, `"model":"[^"]*`+model, request.Raw)
		assert.Subset(t, []string{"StructuredOutput", "DeferredToolPlaceholder"}, request.Tools(),
			"only what Claude Code adds itself")
	}
	assert.Equal(t, 3, strings.Count(a.Run("prism", "log"), "\n"), "a heading, the prompt and its answer")
}

func TestAWorkerIsOfferedNoMCPTool(t *testing.T) {
	t.Parallel()
	a := newAgent(t, hosttest.Codex, testkit.Empty(t), "prism")
	offered := func() bool {
		a.Model.Script(modeltest.Say("Seen."))
		a.Headless("Look")
		return strings.Contains(a.Model.Last().Raw, "mcp__prism")
	}
	assert.True(t, offered())
	a.Env = append(a.Env, "PRISM_WORKER=1")
	assert.False(t, offered())
}

func TestASlashCommandLoadsOnlyWhenTyped(t *testing.T) {
	t.Parallel()
	a := newAgent(t, hosttest.Claude, testkit.Empty(t), "prism")
	a.Model.Script(modeltest.Say("Advised."))
	a.Headless("/prism:advise-skills How do we retry?")
	assert.Contains(t, a.Model.Last().Text(), "prism skills search")
	assert.NotContains(t, a.Model.Last().Text(), "curate-skills")
}

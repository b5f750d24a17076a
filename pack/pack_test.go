package pack_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"prism/internal/engine"
	"prism/internal/test/calleetest"
	"prism/internal/test/testkit"
	"prism/pack"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var root = filepath.Join(testkit.Checkout(), "pack", "callee")

// callee is the command line for the committed pack.
func callee(args ...string) []string {
	return slices.Concat([]string{"callee", "agent"}, args, []string{"--agent-root", root})
}

func TestTheEmbeddedCopyIsTheGeneratedOne(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, pack.Write(dir, pack.DefaultReader, pack.DefaultEditor))
	for name, want := range pack.Generate(engine.Catalog) {
		got, _ := os.ReadFile(filepath.Join(dir, strings.TrimPrefix(name, "pack/callee/")))
		assert.Equal(t, string(want), string(got), "%s: run `make generate`", name)
	}
}

func TestEveryAgentFitsCalleesSchema(t *testing.T) {
	file := filepath.Join(testkit.Checkout(), "..", "shared", "samples", "callee", "agent.schema.json")
	if _, err := os.Stat(file); err != nil {
		t.Skip("Callee's schema is not beside the checkout")
	}
	schema, err := jsonschema.NewCompiler().Compile(file)
	require.NoError(t, err)
	for name, content := range pack.Generate(engine.Catalog) {
		front, body, _ := strings.Cut(string(content), "\n---\n")
		var agent map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(front), &agent), name)
		agent["spec"].(map[string]any)["body"] = body
		assert.NoError(t, schema.Validate(agent), name)
	}
}

func TestContractEveryFileValidates(t *testing.T) {
	p := calleetest.RealOrDouble(testkit.Empty(t), "")
	for name := range pack.Generate(engine.Catalog) {
		assert.Contains(t, p.Must("env", "callee", "agent", "validate", filepath.Join(testkit.Checkout(), name)), ": ok")
	}
}

func TestContractTheRoutersHaveTheirRoutesAndNoDefault(t *testing.T) {
	p := calleetest.RealOrDouble(testkit.Empty(t), "")
	tree := gjson.Get(p.Must("env", callee("view", pack.LifecycleRoot, "--json")...), "resolvedTree")
	assert.Equal(t, "Router", tree.Get("kind").Str)
	assert.JSONEq(t, `["story", "epic"]`, tree.Get("children.#.route").Raw)
	assert.JSONEq(t, `[["specify", "plan", "design", "breakdown", "implement", "review", "repair", "verify"],
		["frame", "architecture", "roadmap", "validation"]]`, tree.Get("children.#.children.#.route").Raw)
	assert.NotRegexp(t, `"default":\s*true|"Human"`, tree.Raw)

	direct := p.Must("env", callee("view", pack.DirectRoot, "--json")...)
	for _, kind := range []string{"Loop", "Sequential", "Script", "Human", "Router", "Role"} {
		assert.Contains(t, direct, `"`+kind+`"`)
	}
}

func TestOnlyTheFirstTwoLinesRoute(t *testing.T) {
	p := calleetest.Double(testkit.Empty(t), "0.20.1", `echo "$ROLE $PERMISSIONS"; cat`)
	send := func(message string) testkit.Result {
		return p.Run("", "env", callee("run", pack.LifecycleRoot, "--interactive=false", "--message", message)...)
	}
	for message, role := range map[string]string{
		"ROUTE=story\nSTEP=review\nBEADS_CONTEXT:\nROUTE=epic\nSTEP=implement\n{{ .Prompt }}": "review deny",
		"ROUTE=story\nSTEP=implement": "implement deny",
		"ROUTE=epic\nSTEP=frame":      "frame deny",
	} {
		result := send(message)
		assert.Contains(t, result.Stdout, "prism/steps/"+role+"\n", result.Stderr)
		assert.Contains(t, result.Stdout, message)
	}
	for message, router := range map[string]string{
		"ROUTE=unknown": "lifecycle", "ROUTE=": "lifecycle", "ROUTE=story extra\nSTEP=review": "lifecycle",
		"\nROUTE=story\nSTEP=review": "lifecycle",
		"ROUTE=story":                "story", "ROUTE=story\nSTEP=gate": "story", "ROUTE=epic\nSTEP=implement": "epic",
		"ROUTE=story\n\nSTEP=review": "story",
	} {
		result := send(message)
		assert.Equal(t, 1, result.Code, message)
		assert.Contains(t, result.Stderr, `Error: router "prism/`+router+`"`, message)
	}
}

func TestSmokeQuestions(t *testing.T) {
	p := calleetest.RealOrDouble(testkit.Empty(t), "")
	terminal := testkit.ProgramOnTerminal(p, "sh", slices.Concat([]string{"-c", `"$@" > answer`, "sh"},
		callee("run", "prism/direct/ask", "--message", "Which format?"))...)
	terminal.Await("Answer on one line")
	terminal.Type("CSV, with \"quotes\" & $HOME\n")
	require.Zero(t, terminal.Wait())
	assert.Equal(t, "CSV, with \"quotes\" & $HOME", p.Read("answer"))
}

package worker

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

var claude = hostCLI{name: "claude", program: "claude", priced: true, invoke: invokeClaude, read: readClaude}

func invokeClaude(work assignment) program {
	tools := [...]string{NoTools: "", ReadOnly: "Read,Grep,Glob", Write: "Read,Grep,Glob,Edit,Write,NotebookEdit,Bash"}
	args := []string{
		"--print", "--output-format=json", "--no-session-persistence",
		"--strict-mcp-config", "--tools=" + tools[work.Access],
	}
	// With --print it trusts any folder, and would take a repository's hooks and endpoints.
	// As an added one, only CLAUDE.md counts.
	args = append(args, "--setting-sources=user", "--add-dir=.")
	if work.Access == Write {
		settings := `--settings={"permissions":` + encode(claudeRules(work)) + "}"
		args = append(args, "--permission-mode=acceptEdits", "--permission-prompts=none", settings)
	} else {
		args = append(args, "--permission-mode=dontAsk")
	}
	if schema := toolSchema(work.Schema); schema != "" {
		args = append(args, "--json-schema="+schema)
	}
	if work.MaxUSD > 0 {
		args = append(args, "--max-budget-usd="+encode(work.MaxUSD))
	}
	// Some versions refuse to start inside another Claude Code session.
	env := []string{"CLAUDECODE=", "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD=1"}
	return program{args: args, env: env, stdin: work.Brief}
}

// claudeRules go in as settings: --allowedTools would split a command at its commas. Grok has the same syntax.
func claudeRules(work assignment) map[string][]string {
	escape := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`)
	rules := map[string][]string{"allow": {}}
	for _, command := range work.exact {
		rules["allow"] = append(rules["allow"], "Bash("+escape.Replace(command)+")")
	}
	for _, command := range work.prefixes {
		rules["allow"] = append(rules["allow"], "Bash("+escape.Replace(command)+" *)")
	}
	for _, folder := range protectedFolders {
		rules["deny"] = append(rules["deny"], "Edit(./"+folder+"/**)")
	}
	return rules
}

// toolSchema is a schema as a tool's input may have it: without a dialect or conditions at its top.
func toolSchema(schema json.RawMessage) string {
	var top map[string]json.RawMessage
	if json.Unmarshal(schema, &top) != nil {
		return ""
	}
	for _, keyword := range []string{"$schema", "if", "then", "else"} {
		delete(top, keyword)
	}
	return encode(top)
}

// readClaude also reads Cursor, whose result has the same form.
func readClaude(output string) (Reply, error) {
	result := gjson.Parse(output)
	if result.IsArray() { // with the setting `verbose`
		result = result.Get(`#(type=="result")`)
	}
	reply := Reply{Artifact: []byte(cmp.Or(result.Get("structured_output").Raw, result.Get("result").Str)), Cost: Cost{
		InputTokens:  sum(result.Get("usage"), "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
		OutputTokens: sum(result, "usage.output_tokens"),
		USD:          result.Get("total_cost_usd").Num,
	}}
	if result.Get("is_error").Bool() {
		return reply, reportedFailure(cmp.Or(result.Get("result").Str, result.Get("errors.0").Str, result.Get("subtype").Str))
	}
	return reply, nil
}

package worker

import (
	"cmp"

	"github.com/tidwall/gjson"
)

var codex = hostCLI{name: "codex", program: "codex", usesKeys: true, invoke: invokeCodex, read: readCodex}

// invokeCodex leaves --output-schema out: it takes only schemas in which every field is required.
func invokeCodex(work assignment) program {
	args := []string{"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--config", `approval_policy="never"`}
	switch work.Access {
	case Write:
		args = append(args, "--sandbox=workspace-write")
	case NoTools:
		args = append(args, "--config", `web_search="disabled"`)
		for _, feature := range []string{"shell_tool", "view_image", "multi_agent", "goals", "apps", "plugins"} {
			args = append(args, "--config", "features."+feature+"=false")
		}
		fallthrough
	case ReadOnly:
		args = append(args, "--sandbox=read-only")
	}
	return program{args: args, stdin: work.Prompt()}
}

func readCodex(output string) (reply Reply, failure error) {
	for kind, event := range events(output) {
		switch kind {
		case "item.completed":
			if event.Get("item.type").Str == "agent_message" {
				reply.Artifact = []byte(event.Get("item.text").Str)
			}
		case "turn.completed":
			reply.Cost.Add(Cost{InputTokens: sum(event, "usage.input_tokens"), OutputTokens: sum(event, "usage.output_tokens")})
		case "turn.failed":
			message := event.Get("error.message").Str // often the API's own JSON
			failure = reportedFailure(cmp.Or(gjson.Get(message, "error.message").Str, message))
		}
	}
	return reply, failure
}

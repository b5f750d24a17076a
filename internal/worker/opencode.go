package worker

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/sjson"

	"prism/internal/git"
)

var openCode = hostCLI{
	name: "opencode", program: "opencode", priced: true, usesKeys: true, invoke: invokeOpenCode, read: readOpenCode,
}

func invokeOpenCode(work assignment) program {
	name, env := openCodeAgent(work)
	// A title saves the request to the model that would make one up.
	args := []string{"run", "--format=json", "--title=Prism", "--agent=" + name}
	return program{args: args, env: env, stdin: work.Prompt()}
}

// openCodeAgent defines a default agent that no settings file knows. Rules given in any other way are merged
// with the user's, which then reorder or override them.
func openCodeAgent(work assignment) (name string, env []string) {
	const variable = "OPENCODE_CONFIG_CONTENT"
	name = "prism-" + rand.Text()
	settings := cmp.Or(os.Getenv(variable), "{}")
	set := func(path, value string) { settings, _ = sjson.SetRaw(settings, path, value) } // the paths are valid
	set("agent."+name, `{"mode":"primary","permission":`+openCodeRules(work)+"}")
	set("default_agent", encode(name))
	for _, file := range openCodeNotes(work.Dir) {
		set("instructions.-1", encode(file))
	}
	// It trusts any folder, and would take a repository's plugins and endpoints.
	return name, []string{variable + "=" + settings, "OPENCODE_DISABLE_PROJECT_CONFIG=1"}
}

// openCodeNotes finds a project's notes for agents, which OpenCode leaves out along with its configuration.
func openCodeNotes(dir string) (files []string) {
	repo, _ := git.Find(dir)
	if repo == nil {
		return nil
	}
	for _, folder := range slices.Compact([]string{repo.Root, dir}) {
		for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
			// A link could lead to any file of the user's.
			if info, err := os.Lstat(filepath.Join(folder, name)); err == nil && info.Mode().IsRegular() {
				files = append(files, filepath.Join(folder, name))
				break
			}
		}
	}
	return files
}

func openCodeRules(work assignment) string {
	// The last rule that matches wins, so their order matters and no map will do.
	const allow, deny = `"allow"`, `"deny"`
	rule := func(pattern, action string) string { return encode(pattern) + ":" + action }
	object := func(rules []string) string { return "{" + strings.Join(rules, ",") + "}" }
	rules := []string{rule("*", deny)}
	if work.Access != NoTools {
		secrets := []string{rule("*", allow), rule("*.env", deny), rule("*.env.*", deny), rule("*.env.example", allow)}
		rules = append(rules, rule("read", object(secrets)), rule("grep", allow), rule("glob", allow), rule("list", allow))
	}
	shell, edit := []string{rule("*", deny)}, []string{rule("*", deny)}
	if work.Access == Write {
		edit = []string{rule("*", allow)}
		for _, folder := range protectedFolders {
			edit = append(edit, rule("*"+folder+"/*", deny))
		}
		for _, command := range work.exact {
			shell = append(shell, rule(command, allow))
		}
		for _, command := range work.prefixes {
			shell = append(shell, rule(command+" *", allow))
		}
	}
	rules = append(rules, rule("edit", object(edit)), rule("bash", object(shell)))
	return object(rules)
}

func readOpenCode(output string) (reply Reply, failure error) {
	for kind, event := range events(output) {
		switch part := event.Get("part"); kind {
		case "text":
			reply.Artifact = []byte(part.Get("text").Str)
		case "step_finish":
			reply.Cost.Add(Cost{
				InputTokens:  sum(part, "tokens.input", "tokens.cache.read", "tokens.cache.write"),
				OutputTokens: sum(part, "tokens.output", "tokens.reasoning"),
				USD:          part.Get("cost").Num,
			})
		case "error":
			failure = reportedFailure(cmp.Or(event.Get("error.data.message").Str, event.Get("error.name").Str))
		}
	}
	return reply, failure
}

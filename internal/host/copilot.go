package host

import (
	"bytes"
	"cmp"
	"path/filepath"
	"time"

	"prism/internal/userfile"

	"github.com/tidwall/gjson"
)

var copilot = &Host{
	Name: "copilot", Title: "Copilot CLI", CompactsSilently: true,
	EnableHooks:      "restart Copilot CLI (disableAllHooks keeps hooks off)",
	Rules:            claudeRules,
	shellMarks:       []string{"COPILOT_CLI"},
	sessionVariables: []string{"COPILOT_AGENT_SESSION_ID"},
	sent:             payloadsWith("timestamp"),
	dialect:          copilotDialect,
	origin:           copilotOrigin,
	shellOnly:        []string{"COPILOT_AGENT_SESSION_ID"},
	fields:           fields{"session_id": {"parent_agent_id"}, "agent_id": {"parent_agent_id"}},
	Package: Packaging{
		Marketplace: ".github/plugin/marketplace.json", Manifest: ".plugin/plugin.json",
		ManifestFields:    []string{"name", "version", "description", "author", "license", "keywords", "skills"},
		MarketplaceFields: []string{"name", "owner", "metadata", "plugins"},
		EntryFields:       []string{"name", "source", "description", "version", "author", "license", "keywords"},
		Flat:              true, Sigil: "/", Qualified: true,
	},
	Setup: Setup{Home: ".copilot", HomeVariable: "COPILOT_HOME", Settings: "settings.json"},
}

func copilotDialect(kind Kind, message string) reply {
	if kind == SessionStart || kind == Prompt {
		return reply{CopilotContext: message}
	}
	return claudeDialect(kind, message)
}

// copilotOrigin goes by the hook's process, since the payload and the session's log are the same for every turn.
// With --prompt Copilot starts without its loader.
// A prompt that is piped in has the loader, but from a script no terminal.
func copilotOrigin(_ Turn, hook Process) Origin {
	if hook.Getenv("COPILOT_LOADER_PID") == "" || !hook.HasTerminal() {
		return headless
	}
	return Origin{Person, "the session runs in a terminal"}
}

// ServedDir is the project of the host that started this process as an MCP server. It is the working
// folder, except under Copilot CLI, which starts a plugin's server in the plugin and offers no roots.
func ServedDir(getenv func(string) string) string {
	if getenv("COPILOT_PLUGIN_ROOT") == "" {
		return "."
	}
	user := cmp.Or(getenv("HOME"), userfile.NoHome)
	home := cmp.Or(getenv(copilot.Setup.HomeVariable), filepath.Join(user, copilot.Setup.Home))
	log := filepath.Join(home, "session-state", copilot.Session(getenv), "events.jsonl")
	const patience = 5 * time.Second // a session's first tool call can arrive before its log is written
	for began := time.Now(); time.Since(began) < patience; time.Sleep(20 * time.Millisecond) {
		if opening, _, whole := bytes.Cut(readPart(log, false), []byte("\n")); whole {
			return cmp.Or(gjson.GetBytes(opening, "data.context.cwd").Str, ".")
		}
	}
	return "."
}

package host

import (
	"github.com/tidwall/gjson"
)

var claude = &Host{
	Name: "claude", Title: "Claude Code",
	EnableHooks:      "restart Claude Code (--bare, --safe-mode and disableAllHooks keep hooks off)",
	Rules:            claudeRules,
	shellMarks:       []string{"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT"},
	sessionVariables: []string{"CLAUDE_CODE_SESSION_ID"},
	dialect:          claudeDialect,
	origin:           claudeOrigin,
	fields:           fields{"turn_id": {"prompt_id"}},
	Package: Packaging{
		Marketplace: ".claude-plugin/marketplace.json", Manifest: ".claude-plugin/plugin.json",
		ManifestFields:    []string{"name", "version", "description", "author", "license", "keywords"},
		MarketplaceFields: []string{"name", "owner", "metadata", "plugins"},
		EntryFields:       []string{"name", "source", "description", "version", "author"},
		Sigil:             "/", Qualified: true,
	},
	Setup: Setup{
		Home: ".claude", HomeVariable: "CLAUDE_CONFIG_DIR",
		Settings: "settings.json", Permission: "Bash(prism lifecycle *)",
		Register:   []string{"claude", "plugin", "marketplace", "add", "{marketplace}"},
		Add:        []string{"claude", "plugin", "install", "{plugin}@prism"},
		Remove:     []string{"claude", "plugin", "uninstall", "{plugin}@prism"},
		Unregister: []string{"claude", "plugin", "marketplace", "remove", "prism"},
	},
}

var claudeRules = RuleFile{Path: ".claude/rules/prism.md"}

func claudeDialect(kind Kind, message string) reply {
	switch kind {
	case BeforeTool:
		return reply{Specific: specificReply{Event: kind, Decision: "deny", Reason: message}}
	case Stop:
		return reply{Decision: "block", Reason: message}
	default:
		return reply{Specific: specificReply{Event: kind, Context: message}}
	}
}

func claudeOrigin(turn Turn, hook Process) Origin {
	if hook.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" || hook.Getenv("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli" {
		return headless
	}
	// A turn has many rows, of which the opening one has the mark.
	return originInTranscript(turn, "turnOrigin", "human", func(row gjson.Result) bool {
		aside := row.Get("toolUseResult").Exists() || row.Get("isMeta").Bool()
		return row.Get("type").Str == "user" && row.Get("promptId").Str == turn.ID &&
			(!aside || row.Get("turnOrigin").Exists())
	})
}

package host

var grok = &Host{
	Name: "grok", Title: "Grok",
	EnableHooks: "restart Grok, and trust the plugin",
	shellMarks:  []string{"GROK_AGENT=1"}, // any other value is a person's choice of profile
	sent:        payloadsWith("hookEventName"),
	dialect:     grokDialect,
	fields: fields{
		"hook_event_name": {"hookEventName"}, "session_id": {"sessionId"},
		"cwd": {"cwd", "workspaceRoot"}, "turn_id": {"promptId"},
		"tool_use_id": {"toolUseId"}, "tool_name": {"toolName"}, "tool_input": {"toolInput"},
	},
	tools: map[string]string{"run_terminal_command": "bash", "search_replace": "edit"},
	Package: Packaging{
		Marketplace: ".grok-plugin/marketplace.json", Manifest: ".grok-plugin/plugin.json",
		ManifestFields:    []string{"name", "version", "description", "author", "license", "keywords", "skills"},
		MarketplaceFields: []string{"name", "description", "owner", "plugins"},
		EntryFields:       []string{"name", "source", "description", "version", "category", "author", "keywords"},
		SourceKey:         "type", Category: "development", Flat: true, Sigil: "/",
	},
	Setup: Setup{
		Home:       ".grok",
		Register:   []string{"grok", "plugin", "marketplace", "add", "{marketplace}"},
		Add:        []string{"grok", "plugin", "install", "{plugin}", "--trust"},
		Remove:     []string{"grok", "plugin", "uninstall", "{plugin}", "--confirm"},
		Unregister: []string{"grok", "plugin", "marketplace", "remove", "prism"},
	},
}

func grokDialect(kind Kind, message string) reply {
	if kind == BeforeTool {
		return reply{Decision: "deny", Reason: message}
	}
	return reply{}
}

package host

var cursor = &Host{
	Name: "cursor", Title: "Cursor",
	EnableHooks: "restart Cursor (its command-line agent may skip a plugin's prompt hook)",
	Rules: RuleFile{
		".cursor/rules/prism.mdc",
		"---\ndescription: What Prism has learned about working here\nalwaysApply: true\n---\n",
	},
	shellMarks:       []string{"CURSOR_AGENT"},
	sessionVariables: []string{"CURSOR_CONVERSATION_ID"},
	sent:             payloadsWith("cursor_version"),
	dialect:          cursorDialect,
	fields: fields{
		"session_id": {"conversation_id"}, "cwd": {"cwd", "workspace_roots.0"},
		"turn_id": {"generation_id"}, "headless": {"is_background_agent"},
	},
	tools: map[string]string{"StrReplace": "edit", "Delete": "edit"},
	Package: Packaging{
		Marketplace: ".cursor-plugin/marketplace.json", Manifest: ".cursor-plugin/plugin.json",
		ManifestFields: []string{
			"name", "displayName", "version", "description", "author", "license", "keywords", "category", "skills", "hooks",
		},
		MarketplaceFields: []string{"name", "owner", "metadata", "plugins"},
		EntryFields:       []string{"name", "source", "description"},
		Category:          "developer-tools", Flat: true, Sigil: "/", Hooks: CursorHooks,
	},
	Setup: Setup{Home: ".cursor", Copy: map[string]string{"{plugin}": "plugins/local/{plugin}"}},
}

func cursorDialect(kind Kind, message string) reply {
	switch kind {
	case BeforeTool:
		return reply{Permission: "deny", UserMessage: message, AgentMessage: message}
	case SessionStart:
		return reply{CursorContext: message}
	default:
		return reply{}
	}
}

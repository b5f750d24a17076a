package host

var openCode = &Host{
	Name: "opencode", Title: "OpenCode", CompactsSilently: true,
	EnableHooks:      "restart OpenCode (--pure keeps hooks off)",
	shellMarks:       []string{"OPENCODE", "OPENCODE_PID"},
	sessionVariables: []string{"PRISM_OPENCODE_SESSION"}, // set by Prism's own module, as is the payload
	sent:             payloadsWith("opencode"),
	dialect:          claudeDialect,
	shellOnly:        []string{"PRISM_OPENCODE_SESSION"},
	fields:           fields{"turn_id": {"opencode.message"}, "headless": {"opencode.headless"}},
	Package:          Packaging{Flat: true, Sigil: "/", Hooks: ScriptHooks},
	Setup: Setup{
		Home: ".config/opencode", HomeVariable: "XDG_CONFIG_HOME", HomeSuffix: "opencode",
		Copy: map[string]string{"{plugin}/prefixed-skills": "skills", "opencode": "plugins"},
	},
}

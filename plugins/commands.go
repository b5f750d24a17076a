package plugins

// skillCommands are the slash commands for team skills. Their bodies are in source/commands.md.tmpl.
var skillCommands = []Skill{
	command("run-analysis-pipeline", "Study the code", "Study this codebase",
		"Study this codebase's design, and draft reusable skills from it."),
	command("run-history-pipeline", "Study the history", "Study the last year",
		"Study this repository's history, and draft reusable skills from it."),
	command("extract-skills", "Extract skills", "Draft skills from the report",
		"Draft skills from the report of an earlier analysis."),
	command("curate-skills", "Curate skills", "Tidy the drafts",
		"Propose which drafted skills to keep, merge, rewrite or delete."),
	command("publish-skills", "Publish skills", "Publish the drafts", "Publish the drafted skills to a team registry."),
	command("advise-skills", "Find skills", "How should we retry uploads?",
		"Find the team's skills that answer a question."),
	command("audit-code", "Audit the code", "Audit this codebase", "Hold this codebase against the team's skills."),
}

func command(name, title, example, description string) Skill {
	return Skill{Name: name, Flat: "prism-" + name, Title: title, Example: example, Description: description}
}

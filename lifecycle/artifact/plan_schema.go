package artifact

import (
	"maps"
	"slices"

	"prism/internal/lists"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// PlanSchema allows every section at every planning step, and requires the step's own.
func PlanSchema(w *workflow.Workflow, step workflow.Step) *Schema {
	schema := object(Properties{
		"questions": many("Instead of a plan: what a person must answer first.", 1, &Schema{Type: "string", question: true}),
		"keep":      many("Sections to carry over as they are.", 0, oneOf("", lists.Map(workflow.Sections, w.Field)...)),
	})
	for _, section := range workflow.Sections {
		part := sectionSchema(w, section)
		maps.Copy(schema.Properties, part.Properties)
		if slices.Contains(step.Writes, section) {
			schema.Required = append(schema.Required, part.Required...)
		}
	}
	return schema.forAgent(w, step, "questions", "keep", "drop")
}

func sectionSchema(w *workflow.Workflow, section workflow.Section) *Schema {
	covers := many("IDs of the requirements that this serves.", 0, name(""))
	switch section {
	case workflow.Requirements:
		return object(Properties{
			"summary": text("Who can do what once this is done."),
			"requirements": many("", 1, object(Properties{
				"id":         name("Such as REQ-CSV-001."),
				"text":       text("One testable statement."),
				"acceptance": many("What someone would observe.", 1, text("")),
			}, "id", "text", "acceptance")),
			"out_of_scope": texts("What a reader might expect, but will not get."),
			"constraints":  texts("Limits and dependencies that the work must respect."),
			"assumptions":  texts("What you chose without being told."),
		}, "summary", "requirements")
	case workflow.Design:
		schema := object(Properties{
			"design": text("The approach, in Markdown."),
			"decisions": many("", 0, object(Properties{
				"text":     text("The choice and its reason."),
				"covers":   covers,
				"rejected": text("The alternative that lost, and why."),
			}, "text")),
			"evidence":       texts("Existing files that the design rests on, as path or path:line."),
			"files":          texts("Paths or globs that will change. A review flags changes elsewhere."),
			"risks":          texts("What could go wrong, and what limits it."),
			"open_questions": texts("What is undecided but blocks nothing."),
		}, "design")
		if w.NeedsDecisions {
			schema.Required = append(schema.Required, "decisions")
		}
		return schema
	default:
		children := many("New and changed ones. Those not listed stay as they are.", 0, childSchema(w, covers))
		children.MaxItems = maxChildren
		return object(Properties{
			w.Field(workflow.Children): children,
			"checks": many("Commands for the whole "+record.Noun(w.Type)+", besides the project's.", 0,
				command("")),
			"skip": many("The project's checks that this plan leaves out. The gate shows them.", 0,
				object(Properties{"check": command("As the project has it."), "reason": text("")}, "check", "reason")),
			"drop": many("Takes effect when a person approves.", 0,
				object(Properties{"key": name(""), "reason": text("")}, "key", "reason")),
		}, w.Field(workflow.Children))
	}
}

func childSchema(w *workflow.Workflow, covers *Schema) *Schema {
	schema := object(Properties{
		"key":      name("Stays the same from one pass to the next."),
		"title":    {Type: "string", MaxLength: maxTitle},
		"covers":   covers,
		"after":    many("Keys that must finish first. If left out on a later pass, they stay.", 0, name("")),
		"details":  text("Scope, and whatever else its implementer needs."),
		"size":     oneOf("", "small", "medium", "large"),
		"risk":     text("What could go wrong, and what limits it."),
		"rollback": text("How to undo it."),
	}, "key", "title")
	if w.Stories != nil {
		schema.Properties["request"] = text("What the Story must deliver.")
		schema.Required = append(schema.Required, "request")
		return schema
	}
	maps.Copy(schema.Properties, Properties{
		"done_when": text("The observable result."),
		"check":     command("A bash command that fails before the change and passes after it."),
		"dir":       text("Where the check runs, relative to the project."),
		"timeout":   text("The check's deadline, such as 90s or 20m. Default: 10m."),
		"manual":    text("Instead of check: what to look at, where no command can tell."),
		"unproven":  text("Under proof: strict, why no test can prove this Task."),
	})
	schema.Required = append(schema.Required, "done_when")
	return schema
}

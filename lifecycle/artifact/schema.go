package artifact

import (
	"slices"

	"prism/internal/lists"
	"prism/lifecycle/workflow"
)

// Limits on what one artifact may hold. docs/artifacts.md states them.
const (
	MaxBytes      = 2 << 20
	maxListItems  = 1000
	maxChildren   = 500
	maxTitle      = 200
	maxTitleBytes = 500
	maxCommand    = 4000
	// bd takes the acceptance only as a command-line argument, which Linux caps at 128 KiB.
	maxAcceptanceBytes = 120 << 10
)

// Schema is the part of JSON Schema that Prism's artifacts use.
type Schema struct {
	Dialect     string     `json:"$schema,omitempty"`
	Title       string     `json:"title,omitempty"`
	Description string     `json:"description,omitempty"`
	Type        string     `json:"type,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
	Pattern     string     `json:"pattern,omitempty"`
	MaxLength   int        `json:"maxLength,omitempty"`
	Items       *Schema    `json:"items,omitempty"`
	MinItems    int        `json:"minItems,omitempty"`
	MaxItems    int        `json:"maxItems,omitempty"`
	Properties  Properties `json:"properties,omitempty"`
	Required    []string   `json:"required,omitempty"`
	Additional  *bool      `json:"additionalProperties,omitempty"`
	AnyOf       []*Schema  `json:"anyOf,omitempty"`
	If          *Schema    `json:"if,omitempty"`
	Else        *Schema    `json:"else,omitempty"`

	// verbatim marks a command or a person's own words, which are never taken for a placeholder.
	verbatim bool
	// question marks a text that may come as fields, as "Why? Suggested: no" does in YAML.
	question bool
}

// Properties are an object's fields, by name.
type Properties map[string]*Schema

const namePattern = `^[A-Za-z0-9][A-Za-z0-9_.-]*$`

func text(description string) *Schema { return &Schema{Type: "string", Description: description} }

func name(description string) *Schema {
	return &Schema{Type: "string", Description: description, Pattern: namePattern, MaxLength: 80}
}

func oneOf(description string, values ...string) *Schema {
	return &Schema{Type: "string", Description: description, Enum: values}
}

func command(description string) *Schema {
	return &Schema{Type: "string", Description: description, MaxLength: maxCommand}
}

func many(description string, least int, items *Schema) *Schema {
	return &Schema{Type: "array", Description: description, MinItems: least, MaxItems: maxListItems, Items: items}
}

func texts(description string) *Schema { return many(description, 0, text("")) }

func object(properties Properties, required ...string) *Schema {
	return &Schema{Type: "object", Properties: properties, Required: required, Additional: new(false)}
}

// forStep finishes the schema of a step. Each field in instead stands in for those that are required.
func (s *Schema) forStep(step workflow.Step, instead ...string) *Schema {
	if len(instead) > 0 {
		s.If = &Schema{AnyOf: lists.Map(instead, func(field string) *Schema { return &Schema{Required: []string{field}} })}
		s.Else, s.Required = &Schema{Required: s.Required}, nil
	}
	s.Dialect, s.Title = "https://json-schema.org/draft/2020-12/schema", string(step.Name)
	return s
}

// forAgent is forStep for an agent's step, which may send `back` unless it is the first.
func (s *Schema) forAgent(w *workflow.Workflow, step workflow.Step, instead ...string) *Schema {
	if step.NeedsApproval() && w.Tasks != nil {
		paths := &Schema{Type: "string", verbatim: true}
		s.Properties["exclude"] = many("Untracked files that are no part of the change, such as logs.", 0, paths)
		s.Properties["include"] = many("Files that are left out, and belong in the commit.", 0, paths)
	}
	if step.Name != w.First() {
		s.Properties["back"] = object(Properties{
			"to":     oneOf("The part of the plan that is wrong.", partsOfPlan(w)...),
			"reason": text("What you found."),
		}, "to", "reason")
		instead = append(instead, "back")
	}
	return s.forStep(step, instead...)
}

func partsOfPlan(w *workflow.Workflow) []string {
	return lists.Unique(slices.Concat(lists.Map(workflow.Sections, w.NamesOf)...))
}

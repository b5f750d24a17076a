// Package workflow owns the tables: steps, rules and guards, and the machine that follows them.
// It knows an item only as a [Subject] that guards can question.
package workflow

import (
	"slices"

	"prism/internal/lists"
)

// Table is a state machine's steps and rules. The first step is where it starts.
type Table struct {
	Steps []Step
	Rules []Rule
}

// Step returns the definition of a step.
func (t *Table) Step(name StepName) (Step, bool) {
	if step := lists.Find(t.Steps, func(step Step) bool { return step.Name == name }); step != nil {
		return *step, true
	}
	return Step{}, false
}

// First is the step at which the machine starts.
func (t *Table) First() StepName { return t.Steps[0].Name }

// Names lists the steps that match, in order.
func (t *Table) Names(match func(Step) bool) []StepName {
	return lists.Map(lists.Filter(t.Steps, match), func(step Step) StepName { return step.Name })
}

// Workflow is one way from a request to a closed item.
type Workflow struct {
	Name string
	// Type is the Beads type of its items.
	Type string
	// Phases begins with one for each section of the plan, and ends with those of the work and of the verdict.
	Phases []string
	Table
	// An item's children are Tasks that follow a table, or else Stories that follow a workflow.
	Tasks   *Table
	Stories *Workflow
	Limits  Limits
	// NeedsDecisions makes a design account for every requirement.
	NeedsDecisions bool
	Display        GateDisplay
}

// Limits bound the loops. Zero means no limit.
type Limits struct{ Questions, Reviews, Failures int }

// GateDisplay words a workflow's gate.
type GateDisplay struct {
	Criteria                bool
	Design, Children, Scope string
}

// Section is a part of a plan.
type Section string

// The sections.
const (
	Requirements Section = "requirements"
	Design       Section = "design"
	Children     Section = "children"
)

// Sections lists them in the order in which they are written.
var Sections = []Section{Requirements, Design, Children}

// Index is the section's place in Sections, or -1 for none.
func (s Section) Index() int { return slices.Index(Sections, s) }

// Writer is the first planning step that writes a section.
func (w *Workflow) Writer(section Section) StepName {
	return append(w.Names(func(step Step) bool { return slices.Contains(step.Writes, section) }), "")[0]
}

// Field is the name that a section has in this workflow's artifacts.
func (w *Workflow) Field(section Section) string {
	switch {
	case section != Children:
		return string(section)
	case w.Stories != nil:
		return "stories"
	default:
		return "tasks"
	}
}

// NamesOf lists the words for a part of the plan: its field, its phase and its step.
func (w *Workflow) NamesOf(section Section) []string {
	return []string{w.Field(section), w.Phases[section.Index()], string(w.Writer(section))}
}

// WriterNamed is the planning step that one of those words means, or "".
func (w *Workflow) WriterNamed(word string) StepName {
	for _, section := range Sections {
		if slices.Contains(w.NamesOf(section), word) {
			return w.Writer(section)
		}
	}
	return ""
}

// Label is the Beads label of a phase.
func (w *Workflow) Label(phase string) string { return "phase:" + w.Type + ":" + phase }

package workflow

import (
	"slices"
	"strings"

	"prism/internal/lists"
)

// Catalog is a set of workflows. The first of each type takes up items that Prism did not begin.
type Catalog []*Workflow

// Named returns the workflow of that name, or nil.
func (c Catalog) Named(name string) *Workflow {
	return c.first(func(w *Workflow) bool { return w.Name == name })
}

// ForType returns the first workflow for a type of issue, or nil.
func (c Catalog) ForType(issueType string) *Workflow {
	return c.first(func(w *Workflow) bool { return w.Type == issueType })
}

// ByLabel returns the workflow and the place in its phases that a label stands for.
func (c Catalog) ByLabel(label string) (*Workflow, int) {
	for _, w := range c {
		if phase, ok := strings.CutPrefix(label, w.Label("")); ok && slices.Contains(w.Phases, phase) {
			return w, slices.Index(w.Phases, phase)
		}
	}
	return nil, 0
}

// Roles lists the roles that workers take, in order of appearance.
func (c Catalog) Roles() []string {
	var roles []string
	for _, w := range c {
		for _, step := range lists.Filter(w.Steps, Step.Delegable) {
			roles = append(roles, step.Role)
		}
	}
	return lists.Unique(roles)
}

func (c Catalog) first(match func(*Workflow) bool) *Workflow {
	if found := lists.Find(c, match); found != nil {
		return *found
	}
	return nil
}

package workflow

import (
	"errors"
	"fmt"
	"slices"

	"prism/internal/dag"
	"prism/internal/lists"
)

type flaws []error

func (f *flaws) unless(sound bool, format string, args ...any) {
	if !sound {
		*f = append(*f, fmt.Errorf(format, args...))
	}
}

// Validate names each flaw that would make the machine stall, or make a rule useless.
func (t *Table) Validate() error {
	var found flaws
	names := t.Names(func(Step) bool { return true })
	found.unless(len(lists.Unique(names)) == len(names), "two steps have one name")
	type offer struct {
		on   Trigger
		from StepName
	}
	alwaysTaken := map[offer]bool{}
	for _, rule := range t.Rules {
		unknown := lists.Without(append(slices.Clone(rule.From), rule.To), append(slices.Clone(names), Stay))
		found.unless(len(unknown) == 0, "a rule on %s names %v, which is no step", rule.On, unknown)
		found.unless(rule.On != OnGuard || rule.Guard.Holds != nil && rule.To != Stay,
			"an auto rule from %v would fire for ever: give it a guard and a destination", rule.From)
		for _, from := range rule.From {
			found.unless(!alwaysTaken[offer{rule.On, from}], "an earlier rule takes every %s at %s", rule.On, from)
			alwaysTaken[offer{rule.On, from}] = rule.Guard.Holds == nil
		}
	}
	anyRule := t.successors(func(Rule) bool { return true })
	for _, name := range names {
		found.unless(dag.Reaches(t.First(), name, anyRule), "no rule leads to %s", name)
		found.unless(dag.Reaches(name, Done, anyRule), "no way leads from %s to %s", name, Done)
	}
	return errors.Join(found...)
}

// Validate also names each flaw that would break a promise, or leave an agent without a brief.
func (w *Workflow) Validate() error {
	found := flaws{w.Table.Validate()}
	if w.Tasks != nil {
		found = append(found, w.Tasks.Validate())
	}
	found.unless((w.Tasks == nil) != (w.Stories == nil), "its children must be Tasks or Stories")
	for _, section := range Sections {
		found.unless(w.Writer(section) != "", "no step writes the %s", section)
	}
	unapproved := w.successors(func(rule Rule) bool { return !rule.Guard.Approval })
	for _, step := range w.Steps {
		found.unless(step.Kind != nil, "%s has no kind", step.Name)
		found.unless(step.Phase == "" || slices.Contains(w.Phases, step.Phase), "%s is in no known phase", step.Name)
		if step.NeedsApproval() || step.Name == Done {
			found.unless(!dag.Reaches(w.First(), step.Name, unapproved), "%s can be reached unapproved", step.Name)
		}
		if instruction, shape := step.Text(); step.Delegable() {
			found.unless(instruction != "" && shape != "", "briefs/%s.md needs a text, a line ---, and a shape", step.Name)
		}
	}
	return errors.Join(found...)
}

func (t *Table) successors(usable func(Rule) bool) func(StepName) []StepName {
	return func(from StepName) []StepName {
		leaving := lists.Filter(t.Rules, func(rule Rule) bool { return usable(rule) && slices.Contains(rule.From, from) })
		return lists.Map(leaving, func(rule Rule) StepName { return rule.To })
	}
}

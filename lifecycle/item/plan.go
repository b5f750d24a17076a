package item

import (
	"slices"
	"strconv"
	"strings"

	"prism/approval"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Has reports whether a section of the plan has been written.
func (it *Item) Has(section workflow.Section) bool {
	switch section {
	case workflow.Requirements:
		return !prose.Blank(it.Description) && !prose.Blank(it.Acceptance)
	case workflow.Design:
		return !prose.Blank(it.Design)
	default:
		return slices.ContainsFunc(it.Children, func(child *Item) bool { return !child.Dropped() })
	}
}

// RequirementIDs lists the item's requirements.
func (it *Item) RequirementIDs() []string { return it.Record.RequirementIDs(it.Description) }

// Plan is what a person approves for this item, as it stands now. Its texts are part of the stored format.
func (it *Item) Plan() approval.Plan {
	plan := approval.Plan{Item: it.ID}
	plan.Add("Requirements", it.Description)
	plan.Add("Acceptance", it.Acceptance)
	plan.Add("Design", it.Design)
	for _, run := range it.Record.Setup {
		plan.Commands = append(plan.Commands, record.CheckOf(run).Command("setup of a copy"))
	}
	var order []string
	for _, child := range it.Children {
		entry := child.Entry()
		if entry == nil {
			continue // the item is closed or invalid, so its children were never enrolled
		}
		plan.Add(entry.Key, child.PlannedText())
		if entry.Drop != "" {
			continue
		}
		order = append(order, entry.Key)
		if entry.Check.Run != "" {
			plan.Commands = append(plan.Commands, entry.Check.Command(entry.Key))
		}
	}
	plan.Add("Order", strings.Join(order, "\n"))
	if skips := it.Record.Skips; len(skips) > 0 {
		plan.Add("Skipped checks", prose.Lines(lists.Map(skips, func(skip record.Skip) string {
			return strconv.Quote(skip.Check) + ": " + skip.Reason
		})...))
	}
	for _, check := range it.Record.Checks {
		plan.Commands = append(plan.Commands, check.Command(""))
	}
	return plan
}

// Planned is a child's title and text as its parent's approval covers them: a Task's own,
// but for a Story the roadmap's entry, since its own text is written and approved later.
func (it *Item) Planned() (title, body string) {
	if entry := it.Entry(); !it.IsTask() {
		return entry.Title, entry.Body
	}
	return it.Title, strings.TrimSpace(it.Description + "\n\n" + it.Acceptance + "\n\n" + it.Design)
}

// PlannedText is a child's section of its parent's Plan.
func (it *Item) PlannedText() string {
	entry := it.Entry()
	title, body := it.Planned()
	if entry.Drop != "" {
		return title + "\nDropped: " + entry.Drop
	}
	return prose.Lines(title, body,
		prose.Labelled("Covers", prose.List(entry.Covers)),
		prose.Labelled("After", prose.List(it.BeforeKeys())),
		prose.Labelled("Manual check", entry.Manual),
		prose.Labelled("May close unproven", entry.Unproven))
}

// Accepts reports whether a grant is one for the plan as it stands, and the project's policy trusts it.
func (it *Item) Accepts(grant approval.Grant) bool {
	plan := it.Plan()
	return grant.Covers(plan) && it.graph.facts.Trusts(plan, grant)
}

// Approved reports whether a person's approval holds for the plan as it stands.
func (it *Item) Approved() bool { return it.Record.Approval != nil && it.Accepts(*it.Record.Approval) }

// HasDistrustedGrant reports whether the project's policy rejects the item's approval, even for its own plan.
func (it *Item) HasDistrustedGrant() bool {
	grant, seen := it.Record.Approval, it.Record.Seen
	return grant != nil && seen != nil && !it.graph.facts.Trusts(*seen, *grant)
}

// EverApproved reports whether a person has approved any plan of the item.
func (it *Item) EverApproved() bool {
	return slices.ContainsFunc(it.Record.History, func(line record.Transition) bool {
		return line.Event == workflow.OnApprove
	})
}

// Checks lists every check of the plan, each once: the Tasks' and then the item's own.
func (it *Item) Checks() []record.Check {
	var checks []record.Check
	for _, child := range it.Live() {
		if entry := child.Entry(); entry != nil && entry.Check.Run != "" {
			checks = append(checks, entry.Check)
		}
	}
	return lists.Unique(append(checks, it.Record.Checks...))
}

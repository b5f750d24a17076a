package item

import (
	"slices"
	"strings"

	"prism/approval"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/blocker"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Adopt begins the record of an item that Prism did not begin, at the phase that its label names.
// A label never stands for an approval, so anything beyond the gate begins at the gate.
func (it *Item) Adopt() *blocker.Blocker {
	it.graph.NeedAll()
	phase, invalid := it.labelledPhase()
	if invalid != nil {
		return invalid
	}
	it.At = workflow.Gate
	for i, section := range workflow.Sections {
		// A design may be missing from a plan that got as far as the gate: the person sees that.
		needed := section != workflow.Design || phase < len(workflow.Sections) || len(it.Children) == 0
		if i == phase || needed && !it.Has(section) {
			it.At = it.Flow.Writer(section)
			break
		}
	}
	it.Record.Workflow, it.Record.Step = it.Flow.Name, it.At
	if !it.Has(workflow.Requirements) {
		it.Record.Request = strings.TrimSpace(it.Title + "\n\n" + it.Description)
		it.Record.Written.Description = record.TextHash(it.Description)
	}
	it.Record.Revision++
	it.Log(record.Transition{By: record.ByPrism, Event: workflow.OnAdopt, To: it.At, Why: "begun outside Prism"})
	return nil
}

// labelledPhase is the place in the workflow's phases that the labels name; the first, if they name none.
func (it *Item) labelledPhase() (int, *blocker.Blocker) {
	var own, foreign []string
	earliest := len(it.Flow.Phases)
	for _, label := range it.Labels {
		switch flow, phase := it.graph.catalog.ByLabel(label); {
		case flow == nil:
		case flow.Type != it.Type:
			foreign = append(foreign, label)
		default:
			own = append(own, label)
			earliest = min(earliest, phase)
		}
	}
	switch {
	case len(foreign) > 0:
		return 0, blocker.ForeignLabels(it.Issue, foreign)
	case len(own) > 1:
		return 0, blocker.SeveralPhases(it.ID, own, lists.Without(own, []string{it.Flow.Label(it.Flow.Phases[earliest])}))
	case len(own) == 0:
		return 0, nil
	}
	return earliest, nil
}

// MisplacedChild finds a child that breaks the hierarchy Epic → Story → Task.
func (it *Item) MisplacedChild() *blocker.Blocker {
	for _, child := range it.Children {
		if fits := !it.IsEpic() && child.IsTask() || child.Type == it.ChildType(); !fits {
			return blocker.MisplacedChild(child.Issue, it.Issue, prose.When(child.IsTask(), it.ChildType()))
		}
	}
	return nil
}

// Enrol enters children that were added through bd into the plan, and takes out those that were moved away.
func (it *Item) Enrol() {
	it.Record.Entries = lists.Filter(it.Record.Entries, func(entry record.Entry) bool {
		child := it.graph.Item(entry.ID)
		if child == nil {
			return !entry.Adopted && !it.wasSeen(entry.Key) // it is still to be created, unless a person deleted it
		}
		return child.Parent == it || !child.isChildOf(entry)
	})
	for i, entry := range it.Record.Entries {
		if child := it.graph.items[entry.ID]; child != nil && !child.isChildOf(entry) {
			// Somebody took the ID before the child could be created.
			it.Record.Entries[i].ID = it.NewChildID(it.Record.Entries)
		}
	}
	for _, child := range it.Children {
		if child.Entry() != nil {
			continue
		}
		covers := lists.Filter(it.RequirementIDs(), func(id string) bool { return prose.Mentions(child.Description, id) })
		entry := record.Entry{Key: child.ID, ID: child.ID, Adopted: true, Covers: covers}
		if it.IsEpic() {
			entry.Title, entry.Body = child.Title, child.Description
		}
		it.Record.Entries = append(it.Record.Entries, entry)
		if child.Open() && (child.IsTask() || len(it.State) > 0) {
			child.dropInheritedLabels()
		}
	}
}

// wasSeen reports whether a child was in the plan that a person last decided on, and so has existed.
func (it *Item) wasSeen(key string) bool {
	seen := it.Record.Seen
	return seen != nil && slices.ContainsFunc(seen.Sections, func(part approval.Section) bool { return part.Name == key })
}

// isChildOf tells an entry's child from a stranger with its ID. One that has lost its record is known by its title.
func (it *Item) isChildOf(entry record.Entry) bool {
	key := it.Record.Mirror.Key
	return entry.Key == entry.ID || key == entry.Key || key == "" && it.Title == entry.Title
}

// dropInheritedLabels removes the phase and approval that `bd create --parent` copies from the parent.
func (it *Item) dropInheritedLabels() {
	it.Labels = lists.Filter(it.Labels, func(label string) bool {
		flow, _ := it.graph.catalog.ByLabel(label)
		return label != record.LabelApproved && (flow == nil || flow.Type == it.Type)
	})
	it.Parent.Touch()
	it.Touch()
}

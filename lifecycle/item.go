package lifecycle

import (
	"cmp"
	"slices"
	"strings"

	"prism/internal/fault"
)

// Item is an issue together with Prism's record of it and its place in the hierarchy.
type Item struct {
	Issue
	Record Record
	// Flow is nil for a Task.
	Flow     *Workflow
	Parent   *Item
	Children []*Item

	graph *graph
	// stored is the issue as the store has it, or nil if it has yet to be created.
	stored *Issue
	// step differs from Record.Step only at a review, which is derived and never stored.
	step  StepName
	notes *Notes
	// invalid is set when the item cannot go on until a person mends it.
	invalid *Obstacle
	// unreadable is set when its record cannot be used at all.
	unreadable *fault.Refusal
	ready      bool
}

// Step is the definition of the step that a Story or an Epic is at.
func (it *Item) Step() StepDef {
	step, _ := it.Flow.Step(it.step)
	return step
}

// Phase is the phase that the item's step belongs to.
func (it *Item) Phase() string {
	step := it.Step()
	if step.Kind == Answering {
		step, _ = it.Flow.Step(it.Record.Asker)
	}
	if step.Name == Cancelled {
		step, _ = it.Flow.Step(it.cancelledAt())
	}
	if len(step.Writes) > 1 && it.has(Design) {
		return it.Flow.Phases[slices.Index(sections, Design)] // one step for the whole plan, on its second pass
	}
	return cmp.Or(step.Phase, it.Flow.Phases[0])
}

func (it *Item) cancelledAt() StepName {
	for _, transition := range slices.Backward(it.Record.History) {
		if transition.To == Cancelled {
			return transition.From
		}
	}
	return ""
}

// Entry is the parent's plan for this child, or nil.
func (it *Item) Entry() *Entry {
	if it.Parent == nil {
		return nil
	}
	return it.Parent.entry(func(entry Entry) bool { return entry.ID == it.ID })
}

// Key is the name by which plans refer to a child.
func (it *Item) Key() string {
	if entry := it.Entry(); entry != nil {
		return entry.Key
	}
	return it.ID
}

func (it *Item) entry(match func(Entry) bool) *Entry {
	if i := slices.IndexFunc(it.Record.Entries, match); i >= 0 {
		return &it.Record.Entries[i]
	}
	return nil
}

func (it *Item) entryByKey(key string) *Entry {
	return it.entry(func(entry Entry) bool { return strings.EqualFold(entry.Key, key) })
}

// Dropped reports whether the parent's plan no longer wants this child.
func (it *Item) Dropped() bool {
	entry := it.Entry()
	return entry != nil && entry.Drop != ""
}

// Live lists the children that are not dropped.
func (it *Item) Live() []*Item {
	return filter(it.Children, func(child *Item) bool { return !child.Dropped() })
}

func (it *Item) openChildren() []*Item {
	return filter(it.Children, func(child *Item) bool { return child.Open() && !child.Dropped() })
}

// has reports whether a section of the plan has been written.
func (it *Item) has(section Section) bool {
	switch section {
	case Requirements:
		return !blank(it.Description) && !blank(it.Acceptance)
	case Design:
		return !blank(it.Design)
	default:
		return len(it.Live()) > 0
	}
}

// waitsFor lists the issues that come before this one.
func (it *Item) waitsFor() []*Item {
	var before []*Item
	for _, id := range it.WaitsFor {
		if other := it.graph.item(id); other != nil {
			before = append(before, other)
		}
	}
	return before
}

// waitsForKeys names what comes before a child: siblings by key, other issues by ID.
func (it *Item) waitsForKeys() []string {
	keys := make([]string, len(it.WaitsFor))
	for i, id := range it.WaitsFor {
		keys[i] = id
		if entry := it.Parent.entry(func(entry Entry) bool { return entry.ID == id }); entry != nil {
			keys[i] = entry.Key
		}
	}
	slices.Sort(keys)
	return keys
}

func (it *Item) blockers() []*Item {
	return filter(it.waitsFor(), func(other *Item) bool { return other.Open() && !other.Dropped() })
}

// onHold reports whether somebody has put the issue aside through bd.
func (it *Item) onHold() bool { return it.Status == "blocked" || it.Status == "deferred" }

// current is the child to work on now, or nil. Tasks go in the approved order, Stories by priority.
func (it *Item) current() *Item {
	ready := filter(it.openChildren(), func(child *Item) bool { return !child.onHold() && len(child.blockers()) == 0 })
	switch {
	case len(ready) == 0:
		return nil
	case it.Flow.Child != nil:
		return slices.MinFunc(ready, byPriority)
	default:
		return ready[0]
	}
}

// byPriority orders by priority, then creation, then ID.
func byPriority(a, b *Item) int {
	return cmp.Or(cmp.Compare(a.Priority, b.Priority), a.Created.Compare(b.Created), compareIDs(a.ID, b.ID))
}

// compareIDs puts app-1.2 before app-1.10.
func compareIDs(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(x, y string) int {
		if strings.Trim(x+y, "0123456789") == "" {
			return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
		}
		return cmp.Compare(x, y)
	})
}

// Standing says in a word or two how far a child is.
func (it *Item) Standing() string {
	switch {
	case it.Dropped():
		return "dropped"
	case it.Open() && it.Flow != nil && it.Record.Revision > 0:
		return it.Phase()
	case it.Open():
		return strings.ReplaceAll(it.Status, "_", " ")
	case it.step == Cancelled:
		return "cancelled"
	case it.Record.Completion != nil || it.step == Done:
		return "finished"
	case it.Entry() != nil && it.Entry().gaveUp(it):
		return "cancelled"
	case len(it.stored.State) == 0:
		return "closed outside Prism"
	default:
		return "closed by hand"
	}
}

// abandoned reports whether a Story that Prism had taken up was closed without being verified.
func (it *Item) abandoned() bool {
	return it.Flow != nil && !it.Open() && it.step != Done && len(it.stored.State) > 0
}

func (it *Item) localNotes() *Notes {
	if it.notes == nil {
		notes := it.graph.facts.Notes(it.ID)
		it.notes = &notes
	}
	return it.notes
}

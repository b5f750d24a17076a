package lifecycle

import (
	"slices"

	"prism/internal/fault"
)

// View is one item, for reading only.
type View struct {
	*Item
	turn *turn
}

// View returns an item as the rules see it, and saves nothing.
func (c Catalog) View(snapshot Snapshot, id string, facts Facts) (View, *fault.Refusal) {
	t := &turn{graph: c.graph(snapshot, facts), offline: true}
	it, refusal := t.resolve(id)
	return View{it, t}, refusal
}

// Overview is the item's part of the Catalog's.
func (v View) Overview() []Step { return v.turn.overview(v.Item) }

// HistoryLine is a transition, and the issue that it happened to.
type HistoryLine struct {
	Transition
	Item string `json:"item"`
	Task string `json:"task,omitempty"`
}

// History merges the transitions of an item and its Tasks, oldest first.
func (v View) History() []HistoryLine {
	history := []HistoryLine{}
	for _, it := range append(filter(v.Children, func(child *Item) bool { return child.Flow == nil }), v.Item) {
		for _, transition := range it.Record.History {
			transition.Sent = ""
			history = append(history, HistoryLine{transition, it.ID, when(it != v.Item, it.Key())})
		}
	}
	slices.SortStableFunc(history, func(a, b HistoryLine) int { return a.At.Compare(b.At) })
	return history
}

// Changed is the diff that the item's current step is about.
func (v View) Changed() (Diff, *fault.Refusal) { return v.changed(v.since) }

// ChangedInAll is the diff of all of a Story's work so far.
func (v View) ChangedInAll() (Diff, *fault.Refusal) {
	return v.changed(func() Mark { return v.Record.Work.Mark })
}

func (v View) changed(since func() Mark) (Diff, *fault.Refusal) {
	if v.Record.Work == nil || !v.Open() {
		return Diff{}, fault.Refuse(fault.WrongStep, "prism report "+v.ID, "%s has no work under way", v.ID)
	}
	if obstacle := v.misplaced(v.tree()); obstacle != nil {
		return Diff{}, obstacle.refusal()
	}
	return v.graph.facts.Diff(since()), nil
}

// Recheck is the job that runs the approved checks here: what the current step waits for, or else all.
func (v View) Recheck() (Job, *fault.Refusal) {
	it := v.turn.locate(v.Item).Item
	if !it.Approved() {
		return Job{}, fault.Refuse(fault.HumanRequired, it.nextCommand(), "no approval holds for the plan of %s, so none of its commands may run", it.ID)
	}
	job := Job{Item: it.ID, Checks: it.Checks()}
	if work := it.Record.Work; it.Open() && work != nil && it.misplaced(it.tree()) == nil {
		job.Since = new(it.since())
		if due := it.dueChecks(); it.claim() != nil && it.subject() != it && len(due) > 0 {
			job.Checks, job.Prove = due, it.unprovable() == ""
		}
	}
	it.tree()
	return job, nil
}

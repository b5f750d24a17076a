package lifecycle

import (
	"cmp"

	"prism/internal/fault"
	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Event is something that happens to an item.
type Event interface {
	// apply sends the machine what the event amounts to, or refuses.
	apply(d *decision, it *item.Item) *fault.Refusal
}

// Decision is what the engine must do about an event, in the order of the fields.
type Decision struct {
	// NeedsAll asks for the decision to be made again on the whole store. Nothing else is set.
	NeedsAll bool
	// Refusal says that the event was not taken. Nothing else is set.
	Refusal *fault.Refusal

	Writes  []record.Write
	Notes   map[string]record.Notes
	Lessons []outside.Lesson
	// StopChecks names an item whose running checks no longer matter.
	StopChecks string
	// Released lists the items that have ended.
	Released []outside.Release
	// Setback is the answer to work that was taken, and then did not stand.
	Setback *fault.Refusal
	// Job or Commit must be carried out, and then there is another decision to make, on the event Then.
	Job    *outside.Job
	Commit *change.CommitOrder
	Then   Event
	Step   view.Step
}

// decision is one under way, or a query.
type decision struct {
	graph  *item.Graph
	facts  outside.Facts
	result Decision
	// query is set if nothing will be saved. No claim is then tested, and no work tree taken.
	query bool
	// byPerson is set for a person's command, which must not take a work tree from an agent.
	byPerson bool
	reader   reader
	prepared map[*item.Item]bool
	// justBegun is the Story whose base this decision has marked, and after the one that it has closed on its way.
	justBegun *item.Item
	after     *view.Ending
	// tableFlaw is set by insist.
	tableFlaw *fault.Refusal
}

// reader is whoever gets the step that follows.
type reader struct {
	// continuing is set if they have seen the previous step.
	continuing bool
	// sent is the last section of the plan that they have just handed in, and need no copy of.
	sent workflow.Section
	// criteria and worker are as in Look.
	criteria, worker bool
}

func newDecision(graph *item.Graph, facts outside.Facts) *decision {
	return &decision{graph: graph, facts: facts, prepared: map[*item.Item]bool{}}
}

// Decide returns the change to save for an event, and the step that follows it.
func (c Catalog) Decide(snapshot record.Snapshot, id string, event Event, facts outside.Facts) Decision {
	d := newDecision(c.graph(snapshot, facts), facts)
	refusal := d.decide(id, event)
	refusal = cmp.Or(refusal, d.tableFlaw)
	switch {
	case d.graph.Incomplete:
		return Decision{NeedsAll: true}
	case refusal != nil:
		return Decision{Refusal: refusal}
	}
	d.result.Writes, d.result.Notes = d.graph.Writes(), d.graph.Notes()
	return d.result
}

func (d *decision) decide(id string, event Event) *fault.Refusal {
	it, refusal := d.resolve(id)
	if refusal != nil {
		return refusal
	}
	wasWorking := it.Open() && it.Step().NeedsApproval()
	if refusal := event.apply(d, it); refusal != nil {
		return refusal
	}
	if wasWorking && !it.Step().NeedsApproval() && it.At != workflow.Done {
		d.result.StopChecks = it.ID
	}
	// Sending an artifact again is harmless, and lets the submitter hear how the checks ended.
	_, submitted := event.(Submit)
	_, commits := event.(CommitVerified)
	if d.result.Then = event; !submitted && !commits {
		d.result.Then, _ = event.(Look)
	}
	at := position{Item: it, state: view.Running}
	if d.result.Job == nil && d.result.Commit == nil {
		at = d.locate(it)
	}
	if epic := it.Epic(); submitted && it.At == workflow.Done && epic != nil {
		if d.prepare(epic); epic.Unreadable == nil && epic.Step().NeedsApproval() {
			at = d.goOnAfter(it)
		}
	}
	if at.Unreadable != nil {
		return at.Unreadable
	}
	if d.result.Step = d.describe(at, d.after); !submitted || at.Item != it {
		d.result.Setback = nil // the next brief tells of it
	}
	return nil
}

// Look asks for the current step. It changes no more than the rules do by themselves.
type Look struct {
	// Passive is for showing a step to a person: it takes no work tree from an agent.
	Passive bool
	// Criteria puts the acceptance criteria into a gate's display.
	Criteria bool
	// Started leaves out the request, which the reader has just sent.
	Started bool
	// Worker words the brief for a reader that runs no command of Prism's, and replies with the artifact.
	Worker bool
}

func (l Look) apply(d *decision, _ *item.Item) *fault.Refusal {
	d.byPerson, d.reader = l.Passive, reader{continuing: l.Started, criteria: l.Criteria, worker: l.Worker}
	return nil
}

package lifecycle

import "prism/internal/fault"

// Event is something that happens to an item.
type Event interface {
	// happen changes the item, or refuses.
	happen(t *turn, it *Item) *fault.Refusal
}

// Decision is what the engine must do about an event, in the order of the fields.
type Decision struct {
	// NeedsAll asks for the decision to be made again on the whole store. Nothing else is set.
	NeedsAll bool
	Writes   []Write
	Notes    map[string]Notes
	Lessons  []Lesson
	// StopChecks names an item whose running checks no longer matter.
	StopChecks string
	// Job or Commit must be carried out before the next decision.
	Job    *Job
	Commit *CommitOrder
	// Again says that the next decision is about the same event. Otherwise it is about a Look.
	Again   bool
	Refusal *fault.Refusal
	Step    Step
}

// turn is one decision under way.
type turn struct {
	*graph
	decision Decision
	// passive is set for a person's command, which must not take a work tree from an agent.
	passive bool
	// offline is set when only the store may be consulted.
	offline bool
	// heard is the last section of the plan that the reader has just sent, and needs no copy of.
	heard Section
	// continuing is set when the reader has seen the previous step.
	continuing bool
	criteria   bool
	forWorker  bool
	// setback is a failed check or claim, found on the way to the next step.
	setback *fault.Refusal
}

// Decide returns the change to save for an event, and the step that follows it.
func (c Catalog) Decide(snapshot Snapshot, id string, event Event, facts Facts) Decision {
	t := &turn{graph: c.graph(snapshot, facts)}
	refusal := t.play(id, event)
	switch {
	case t.incomplete:
		return Decision{NeedsAll: true}
	case refusal != nil:
		return Decision{Refusal: refusal}
	}
	t.decision.Writes, t.decision.Lessons = t.writes(), t.lessons
	t.decision.Notes = map[string]Notes{}
	for id, it := range t.items {
		if it.notes != nil {
			t.decision.Notes[id] = *it.notes
		}
	}
	return t.decision
}

func (t *turn) play(id string, event Event) *fault.Refusal {
	it, refusal := t.resolve(id)
	if refusal != nil {
		return refusal
	}
	wasWorking := it.Open() && it.Step().NeedsApproval()
	if refusal := event.happen(t, it); refusal != nil {
		return refusal
	}
	if wasWorking && !it.Step().NeedsApproval() && it.step != Done {
		t.decision.StopChecks = it.ID
	}
	if t.decision.Again {
		t.decision.Step = t.describe(position{Item: it, state: Running})
		return nil
	}
	_, submitted := event.(Submit)
	next, preface := it, ""
	if epic := it.epic(); submitted && it.step == Done && epic != nil {
		if epic.prepare(); epic.unreadable == nil && epic.Step().NeedsApproval() {
			epic.settle() // it may have been prepared while the Story was still open
			next, preface = epic, it.ending()
			t.heard, t.continuing = "", false
		}
	}
	at := t.locate(next)
	if at.unreadable != nil {
		return at.unreadable
	}
	t.decision.Step = t.describe(at)
	t.decision.Step.Brief = paragraphs(preface, t.decision.Step.Brief)
	if submitted && at.Item == it {
		t.decision.Refusal = t.setback
	}
	// Sending an artifact again is harmless, and lets the submitter hear how the checks ended.
	t.decision.Again = submitted && t.decision.Job != nil
	return nil
}

// epic is the open Epic that a Story belongs to, or nil.
func (it *Item) epic() *Item {
	if parent := it.Parent; parent != nil && parent.Type == TypeEpic && parent.Open() && parent.member() {
		return parent
	}
	return nil
}

// Look asks for the current step. It changes no more than the rules do by themselves.
type Look struct {
	// Passive is for showing a step to a person: it takes no work tree.
	Passive bool
	// Criteria puts the acceptance criteria into a gate's display.
	Criteria bool
	// Started leaves out the request, which the reader has just sent.
	Started bool
	// Worker words the brief for a reader that runs no command of Prism's, and replies with the artifact.
	Worker bool
}

func (l Look) happen(t *turn, _ *Item) *fault.Refusal { //nolint:unparam // the signature is Event's
	t.passive, t.criteria, t.continuing, t.forWorker = l.Passive, l.Criteria, l.Started, l.Worker
	return nil
}

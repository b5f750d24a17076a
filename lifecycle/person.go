package lifecycle

import (
	"slices"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/lifecycle/blocker"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/workflow"
)

func wrongStep(it *item.Item, verb string) *fault.Refusal {
	where := "at " + string(it.At)
	if !it.Open() {
		where = "closed"
	}
	return fault.Refuse(fault.WrongStep, remedy.Next(it.ID), "%s is %s, so it cannot be %s", it.ID, where, verb)
}

// Refine sends an item back to its design, and withdraws its approval.
type Refine struct{ Feedback string }

func (e Refine) apply(d *decision, it *item.Item) *fault.Refusal {
	d.byPerson = true
	switch {
	case it.At == workflow.Done && !it.IsEpic() && !it.Open():
		return fault.Refuse(fault.WrongStep, "prism reopen "+it.ID+" "+prose.ShellWord(e.Feedback),
			"%s is closed, so it cannot be refined: reopen it for a repair, or start another Story", it.ID)
	case !it.Open():
		return fault.Refuse(fault.WrongStep, remedy.Open(it.ID),
			"%s is closed, so it cannot be refined until it is open again", it.ID)
	case it.Invalid != nil:
		return it.Invalid.Refusal()
	default:
		return d.refine(it, moveOn(workflow.OnRefine, d.facts.Actor(), e.Feedback))
	}
}

func (d *decision) refine(it *item.Item, m move) *fault.Refusal {
	return d.fire(it, m, func(rule workflow.Rule) {
		switch drafting := rule.To == workflow.Stay; {
		case drafting && it.Record.Approval == nil && slices.Contains(it.Record.Feedback, m.why):
			return // it has been said
		case drafting:
			it.Log(m.transition(it.At, it.At)) // the feedback joins the next brief
		case !it.EverApproved():
			it.Record.Seen = new(it.Plan())
		}
		it.Record.Feedback, it.Record.Approval = append(it.Record.Feedback, m.why), nil
		d.teach(it, workflow.OnRefine, m.why)
	})
}

// Retry gives an exhausted loop its rounds back, or lets a Story go on in this work tree and branch.
type Retry struct {
	// NoCommit lets a Story whose commit was refused close without one.
	NoCommit bool
}

func (e Retry) apply(d *decision, it *item.Item) *fault.Refusal {
	d.byPerson = true
	found := d.blockerOf(it)
	if story := delivered(it); found == nil && story != nil {
		d.prepare(story)
		return e.apply(d, story)
	}
	switch {
	case it.Unreadable != nil:
		return it.Unreadable
	case e.NoCommit && (it.Record.Rejection == nil || !it.Open()):
		return fault.Refuse(fault.WrongStep, remedy.Next(it.ID), "no commit of %s has been refused", it.ID)
	case e.NoCommit && found == nil:
		found = &blocker.Blocker{Kind: blocker.Exhausted, Cause: "the commit was refused"}
	case found == nil || !it.Open():
		return fault.Refuse(fault.WrongStep, remedy.Next(it.ID), "%s is not blocked, so there is nothing to retry", it.ID)
	case found.Kind != blocker.Exhausted && found.Kind != blocker.Lacking && !found.Misplaced():
		return found.Refusal()
	}
	m := moveOn(workflow.OnRetry, d.facts.Actor(), prose.FirstLine(found.Cause))
	refusal := d.fire(it, m, func(workflow.Rule) {
		switch {
		case found.Misplaced():
			d.moveHere(it)
		case found.Kind == blocker.Lacking:
			it.Record.Waived = append(it.Record.Waived, found.Story)
		case kindOf(it) == Delivering:
			it.Record.Findings = nil
		}
		verdict := it.Verdict()
		item.ResetLoops(it)
		it.Record.Revision++
		if it.Record.Uncommitted = it.Record.Uncommitted || e.NoCommit; verdict != nil {
			verdict.For, verdict.At = it.Ticket(), d.facts.Now() // its commit is tried again
		}
		it.Log(m.transition(it.At, it.At))
	})
	if refusal == nil {
		d.fireDueRules(it)
	}
	return refusal
}

// Cancel gives an item up and keeps the code.
type Cancel struct{ Reason string }

func (e Cancel) apply(d *decision, it *item.Item) *fault.Refusal {
	d.byPerson = true
	d.graph.NeedAll()
	switch {
	case it.At == workflow.Cancelled:
		return nil
	case it.Invalid != nil && !it.Begun():
		return it.Invalid.Refusal()
	case !it.Open() || d.cancel(it, d.facts.Actor(), e.Reason) != nil:
		return wrongStep(it, "cancelled")
	}
	return nil
}

// Reopen repairs a verified Story under the approval that it has.
type Reopen struct{ Feedback string }

func (e Reopen) apply(d *decision, it *item.Item) *fault.Refusal {
	if d.byPerson = true; it.Invalid != nil {
		return it.Invalid.Refusal()
	}
	if d.fire(it, moveOn(workflow.OnReopen, d.facts.Actor(), e.Feedback), func(workflow.Rule) {
		d.teach(it, workflow.OnReopen, e.Feedback)
		d.askForRepair(it, []record.Finding{{Text: e.Feedback}})
	}) != nil {
		way := remedy.Open(it.ID)
		if it.Open() {
			way = "prism refine " + it.ID + " " + prose.ShellWord(e.Feedback)
		}
		return fault.Refuse(fault.WrongStep, way, "%s is not a Story that Prism verified and closed", it.ID)
	}
	d.fireDueRules(it)
	if epic := it.Parent; epic != nil && epic.HasFindings() {
		d.prepare(epic)
		epic.Record.Findings = nil // this repair is the answer to them
	}
	return nil
}

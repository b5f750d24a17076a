package lifecycle

import (
	"cmp"
	"slices"
	"strings"

	"prism/approval"
	"prism/internal/fault"
	"prism/internal/prose"
)

// Approve grants a person's approval of the plan with this digest.
// The engine admits it only from a channel that counts.
type Approve struct {
	Digest string
	// Grant says how the approval arrived. Its Sum, By and At are filled in here if they are empty.
	Grant approval.Grant
}

// approvable returns the item whose plan has this digest: this one or, for an Epic, the Story whose gate it shows.
func (it *Item) approvable(digest string) (*Item, *fault.Refusal) {
	named := strings.EqualFold(strings.TrimSpace(digest), it.Plan().Digest())
	switch {
	case it.unreadable != nil:
		return nil, it.unreadable
	case it.invalid != nil:
		return nil, it.invalid.refusal()
	case !it.Open() || it.Step().Kind < Approving && named:
		return nil, it.wrongStep("approved")
	case named:
		return it, nil
	case it.Step().Kind == Delivering && it.current() != nil:
		it.current().prepare()
		return it.current().approvable(digest)
	case it.Step().Kind < Approving:
		return nil, fault.Refuse(fault.StaleDigest, it.nextCommand(), "the plan of %s is being written, so there is none to approve", it.ID)
	default:
		return nil, fault.Refuse(fault.StaleDigest, it.approveCommand(), "%q is not the digest of the plan as it stands: look at it again", digest)
	}
}

// PlanNamed is the plan that an approval of this digest would cover.
func (v View) PlanNamed(digest string) (approval.Plan, *fault.Refusal) {
	it, refusal := v.approvable(digest)
	if refusal != nil {
		return approval.Plan{}, refusal
	}
	return it.Plan(), nil
}

func (e Approve) happen(t *turn, it *Item) *fault.Refusal {
	t.passive = true
	it, refusal := it.approvable(e.Digest)
	if refusal != nil || it.step != Gate { // beyond the gate, this plan is approved already
		return refusal
	}
	if obstacle := t.obstacle(it); obstacle != nil {
		return obstacle.refusal()
	}
	t.needAll()
	plan, grant := it.Plan(), e.Grant
	grant.Sum, grant.At, grant.By = cmp.Or(grant.Sum, plan.Sum()), cmp.Or(grant.At, t.facts.Now()), cmp.Or(grant.By, t.facts.Actor())
	it.Record.Approval, it.Record.Seen = &grant, &plan
	it.Record.Repaired = nil    // the new plan may want otherwise
	it.localNotes().Claim = nil // an old one could close a Task before this approval is saved
	if !it.move("", Transition{By: grant.By, Event: OnApprove, Why: "plan " + plan.Digest() + ", by " + string(grant.Channel)}) {
		return fault.Refuse(fault.HumanRequired, it.approveCommand(), "this project counts only approvals that are signed with an allowed key")
	}
	it.resetLoops()
	it.settle()
	return nil
}

func (it *Item) approveCommand() string {
	return "prism approve " + it.ID + when(it.graph.facts.Settings().Signed, " --sign")
}

func (it *Item) wrongStep(verb string) *fault.Refusal {
	where := "at " + string(it.step)
	if !it.Open() {
		where = "closed"
	}
	return fault.Refuse(fault.WrongStep, it.nextCommand(), "%s is %s, so it cannot be %s", it.ID, where, verb)
}

func (it *Item) resetLoops() {
	for _, each := range append([]*Item{it}, it.openChildren()...) {
		if (each == it || each.Flow == nil) && each.Record.Rounds+each.Record.Failures > 0 {
			each.Record.Rounds, each.Record.Failures = 0, 0
			it.graph.touch(each)
		}
	}
}

// Refine sends an item back to its design, and withdraws its approval.
type Refine struct{ Feedback string }

func (e Refine) happen(t *turn, it *Item) *fault.Refusal {
	t.passive = true
	transition := Transition{By: t.facts.Actor(), Event: OnRefine, Why: e.Feedback}
	switch {
	case it.step == Done && it.Flow.Child == nil && !it.Open():
		return fault.Refuse(fault.WrongStep, "prism reopen "+it.ID+" "+prose.ShellWord(e.Feedback),
			"%s is closed, so it cannot be refined: reopen it for a repair, or start another Story", it.ID)
	case !it.Open():
		return fault.Refuse(fault.WrongStep, reopenCommand(it), "%s is closed, so it cannot be refined until it is open again", it.ID)
	case it.invalid != nil:
		return it.invalid.refusal()
	case it.Step().Kind < Approving && it.Record.Approval == nil && slices.Contains(it.Record.Feedback, e.Feedback):
		// It has been said.
	case it.Step().Kind < Approving:
		// The plan is being written already: the feedback joins its next brief.
		it.Record.Feedback, it.Record.Approval = append(it.Record.Feedback, e.Feedback), nil
		transition.From, transition.To = it.step, it.step
		it.log(transition)
		it.teach(OnRefine, e.Feedback)
	default:
		it.refine(transition)
	}
	return nil
}

func (it *Item) refine(transition Transition) {
	if !it.everApproved() {
		it.Record.Seen = new(it.Plan())
	}
	it.Record.Feedback, it.Record.Approval = append(it.Record.Feedback, transition.Why), nil
	it.teach(OnRefine, transition.Why)
	it.move("", transition)
}

func (it *Item) everApproved() bool {
	return slices.ContainsFunc(it.Record.History, func(transition Transition) bool { return transition.Event == OnApprove })
}

// Retry gives an exhausted loop its rounds back, or lets a Story go on in this work tree and branch.
type Retry struct{}

func (Retry) happen(t *turn, it *Item) *fault.Refusal {
	t.passive = true
	at := t.locate(it)
	it = at.Item
	switch {
	case at.state != Blocked:
		return fault.Refuse(fault.WrongStep, it.nextCommand(), "%s is not blocked, so there is nothing to retry", it.ID)
	case !strings.Contains(at.obstacle.Cause+at.obstacle.Remedy, it.retryCommand()):
		return at.obstacle.refusal()
	case it.exhausted() == nil:
		t.moveHere(it)
	case it.Step().Kind == Delivering:
		it.Record.Findings = nil
	}
	it.resetLoops()
	it.Record.Revision++
	it.log(Transition{By: t.facts.Actor(), Event: OnRetry, From: it.step, To: it.step, Why: prose.FirstLine(at.obstacle.Cause)})
	it.settle()
	return nil
}

// Cancel gives an item up and keeps the code.
type Cancel struct{ Reason string }

func (e Cancel) happen(t *turn, it *Item) *fault.Refusal {
	t.passive = true
	t.needAll()
	switch {
	case it.step == Cancelled:
		return nil
	case it.invalid != nil && it.Record.Workflow == "":
		return it.invalid.refusal()
	case !it.Open() || !it.cancel(Transition{By: t.facts.Actor(), Why: e.Reason}):
		return it.wrongStep("cancelled")
	}
	return nil
}

// Reopen repairs a verified Story under the approval that it has.
type Reopen struct{ Feedback string }

func (e Reopen) happen(t *turn, it *Item) *fault.Refusal {
	t.passive = true
	epic := it.Parent
	if !it.move("", Transition{By: t.facts.Actor(), Event: OnReopen, Why: e.Feedback}) {
		refusal := fault.Refuse(fault.WrongStep, reopenCommand(it), "%s is not a Story that Prism verified and closed", it.ID)
		if it.Open() {
			refusal.Remedy = "prism refine " + it.ID + " " + prose.ShellWord(e.Feedback)
		}
		return refusal
	}
	it.teach(OnReopen, e.Feedback)
	it.Record.Findings, it.Record.Rejected = []Finding{{Text: e.Feedback}}, it.tree().ID
	it.settle()
	it.markHere()
	if epic != nil && len(epic.Record.Findings) > 0 {
		epic.prepare()
		epic.Record.Findings = nil // this repair is the answer to them
	}
	return nil
}

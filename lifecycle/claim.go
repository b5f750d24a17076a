package lifecycle

import (
	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/brief"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// noteClaim keeps an implementer's word that the work is done, until the checks have spoken.
func (s *submission) noteClaim(workflow.Rule) {
	s.it.Notes().Claim = &record.Claim{
		For: s.it.Round(), Sent: s.sent, By: s.facts.Actor(), At: s.At,
		Summary: s.artifact.Summary, NoChange: s.artifact.NoChange,
	}
}

// claimMove is the move of a claim whose checks have passed. The history has it as the implementer's submit.
func claimMove(claim *record.Claim) move {
	m := moveOn(workflow.OnPass, claim.By, claim.Summary+prose.When(claim.NoChange != "", " No change: "+claim.NoChange))
	m.sent, m.loggedAs = claim.Sent, workflow.OnArtifact
	return m
}

// testClaim holds the current claim, if there is one, against its checks. pass is for one that they first bear out.
func (d *decision) testClaim(it *item.Item, pass func(*record.Claim) *fault.Refusal) position {
	claim := it.Claim()
	switch {
	case claim == nil || d.query && claim.Checked:
		return position{Item: it, state: view.Working}
	case d.query || d.orderChecks(it, claim.At):
		return position{Item: it, state: view.Running}
	}
	failed := lists.Filter(d.results(it, it.DueChecks()), record.CheckRun.Failed)
	switch {
	case len(failed) > 0 || !claim.Checked && claim.NoChange == "" && d.unchanged(it):
		d.dropClaim(it, &record.Setback{For: claim.For, Failed: failed})
	case d.missingProof(it) != nil:
		d.dropClaim(it, &record.Setback{For: claim.For, Unproven: d.missingProof(it)})
	case claim.Checked:
		return position{Item: it, state: view.Working}
	default:
		d.insist(pass(claim))
		d.fireDueRules(it)
	}
	if d.tableFlaw != nil {
		return position{Item: it, state: view.Working}
	}
	return d.locate(it)
}

func (d *decision) unchanged(it *item.Item) bool {
	return d.tree(it).ID == it.Subject().Record.Rejected || len(d.changedSoFar(it)) == 0
}

// dropClaim returns to the implementer, whose ticket stays valid.
func (d *decision) dropClaim(it *item.Item, setback *record.Setback) {
	subject, failed := it.Subject(), setback.Failed
	drop := func(rule workflow.Rule) {
		// A tree that moved during a review costs no attempt.
		if (len(failed) > 0 || setback.Unproven != nil) && rule.To == workflow.Stay {
			subject.Record.Failures++
			subject.Touch()
		}
		it.Notes().Claim, it.Notes().Setback = nil, setback
	}
	if subject == it {
		d.insist(d.fire(it, moveOn(workflow.OnFail, record.ByPrism, ""), drop))
	} else {
		d.insist(fireOnTask(subject, workflow.OnFail, drop))
	}
	d.fireDueRules(it)

	answer := fault.Refuse(fault.InvalidArtifact, remedy.Submit(it.Ticket()), "no file has changed")
	if len(failed) > 0 {
		answer = fault.Refuse(fault.CheckFailed, answer.Remedy,
			"%s failed, so nothing was closed. Fix the code; if the check itself is wrong, send `back: {to: %s, reason: …}`",
			prose.Count(len(failed), "check"), it.Flow.Field(workflow.Children))
	}
	if setback.Unproven != nil {
		answer = fault.Refuse(fault.CheckFailed, answer.Remedy, "%s is not proven, and proof is strict here. Strengthen its "+
			"tests; if none can prove it, send `back: {to: %s, reason: …}` and give the Task `unproven: REASON`",
			subject.Key(), it.Flow.Field(workflow.Children))
	}
	if found := kindOf(it).exhausted(it); found != nil {
		answer.Message, answer.Remedy = found.Cause, found.Remedy
	}
	problems := brief.Setback(setback)
	if subject.Record.Failures == 1 { // once is enough
		problems = append(problems, brief.OldFailures(d.oldFailures(it))...)
	}
	d.result.Setback = answer.With(problems)
}

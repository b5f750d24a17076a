package lifecycle

import (
	"cmp"
	"time"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/lifecycle/artifact"
	"prism/lifecycle/blocker"
	"prism/lifecycle/brief"
	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Judging is the kind of the verdict on a whole Story or Epic.
var Judging Kind = judging{}

type judging struct{}

func (judging) Traits() workflow.Traits {
	return workflow.Traits{Stage: workflow.AfterGate, By: workflow.Agent, Judges: true}
}

func (judging) schema(flow *workflow.Workflow, step workflow.Step) *artifact.Schema {
	return artifact.VerdictSchema(flow, step)
}

func (judging) exhausted(it *item.Item) *blocker.Blocker {
	if rejection := it.Record.Rejection; rejection != nil && rejection.Repeated {
		return blocker.KeepsBeingRejected(it.ID, *rejection, brief.Rejection(it.ID, *rejection))
	}
	return nil
}

func (judging) advance(d *decision, it *item.Item) position {
	if verdict := it.Verdict(); verdict != nil {
		return d.closeStory(it, verdict)
	}
	if !d.query && d.orderChecks(it, time.Time{}) {
		return position{Item: it, state: view.Running}
	}
	return position{Item: it, state: view.Working}
}

func (judging) brief(d *decision, it *item.Item, words brief.Writer) brief.Parts {
	v := view.Verdict{
		Plan: view.PlanOf(it), Evidence: d.evidence(it),
		Repaired: it.Record.Repaired, Objections: it.Record.Objections, Earlier: it.Record.Earlier,
	}
	if rejection := it.Record.Rejection; rejection != nil && !rejection.NeedsRepair() {
		v.Rejection = rejection
	}
	if it.IsEpic() {
		v.Stories = lists.Map(it.Live(), view.DeliveredBy)
	} else {
		v.Tasks = lists.Map(it.Live(), view.ChildOf)
	}
	return words.Verdict(v)
}

func (judging) take(s *submission) *fault.Refusal {
	it := s.it
	if it.Verdict() != nil {
		return s.stale() // another is on its way to the commit
	}
	evidence, found := s.artifact.CheckVerdict(it.RequirementIDs())
	if refusal := s.invalid(found...); refusal != nil {
		return refusal
	}
	if s.artifact.Verdict == artifact.VerdictGap {
		return takeGap(s)
	}
	if passed, refusal := s.requirePasses(); !passed {
		return refusal
	}
	m := s.move(workflow.OnAccept, cmp.Or(s.artifact.Summary, record.FindingsText(s.artifact.Findings)))
	return s.fire(it, m, func(rule workflow.Rule) {
		if rule.To == workflow.Done {
			s.finish(it, s.outcome(it, evidence))
			return
		}
		it.Notes().Verdict = &record.Verdict{
			For: it.Ticket(), Tree: s.tree(it).ID, Sent: m.sent, By: m.by, At: s.At, Why: m.why, Evidence: evidence,
			Message: change.Message(cmp.Or(s.artifact.CommitMessage, it.Title), it.ID),
		}
	})
}

// takeGap returns to the earliest thing at fault. A gap in the work changes no plan, so it asks nobody.
func takeGap(s *submission) *fault.Refusal {
	it, findings := s.it, s.artifact.Findings
	m := s.move(workflow.OnGap, record.FindingsText(findings))
	m.Blames = it.Flow.WriterNamed(s.artifact.Gap)
	return s.fire(it, m, func(rule workflow.Rule) {
		if to, _ := it.Flow.Step(rule.To); to.Plans() {
			it.Record.Feedback = append(it.Record.Feedback, lists.Strings(findings)...)
			it.Record.Objections = record.LatestFindings(it.Record.Objections, findings)
		} else {
			s.askForRepair(it, findings)
		}
		s.reader.continuing = false
		s.teach(it, workflow.OnGap, lists.Strings(findings)...)
	})
}

func (d *decision) askForRepair(it *item.Item, findings []record.Finding) {
	it.Record.Findings, it.Record.Rejected = findings, d.tree(it).ID
	d.markHere(it)
}

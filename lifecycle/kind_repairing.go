package lifecycle

import (
	"prism/internal/fault"
	"prism/lifecycle/artifact"
	"prism/lifecycle/blocker"
	"prism/lifecycle/brief"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Repairing is the kind of a step that answers the findings about a whole Story.
var Repairing Kind = repairing{}

type repairing struct{}

func (repairing) Traits() workflow.Traits {
	return workflow.Traits{Stage: workflow.AfterGate, By: workflow.Agent, Edits: true}
}

func (repairing) schema(flow *workflow.Workflow, step workflow.Step) *artifact.Schema {
	return artifact.ClaimSchema(flow, step)
}

func (repairing) exhausted(it *item.Item) *blocker.Blocker { return item.FailedTooOften(it) }

func (repairing) advance(d *decision, it *item.Item) position {
	return d.testClaim(it, func(claim *record.Claim) *fault.Refusal {
		return d.fire(it, claimMove(claim), func(workflow.Rule) {
			it.Record.Repaired = record.LatestFindings(it.Record.Repaired, it.Record.Findings)
			it.Record.Findings, it.Record.Failures, it.Notes().Claim = nil, 0, nil
			d.updateProofs(it)
		})
	})
}

func (repairing) brief(_ *decision, it *item.Item, words brief.Writer) brief.Parts {
	v := view.WorkOf(it)
	v.Checks = it.Checks()
	return words.Work(v)
}

func (repairing) take(s *submission) *fault.Refusal {
	if refusal := s.invalid(); refusal != nil {
		return refusal
	}
	return s.fire(s.it, s.move(workflow.OnArtifact, ""), s.noteClaim)
}

package lifecycle

import (
	"cmp"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/lifecycle/artifact"
	"prism/lifecycle/brief"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Reviewing is the kind of a verdict on one Task.
var Reviewing Kind = reviewing{}

type reviewing struct{ agentStep }

func (reviewing) Traits() workflow.Traits {
	return workflow.Traits{Stage: workflow.AfterGate, By: workflow.Agent, OnTask: true, Judges: true}
}

func (reviewing) schema(flow *workflow.Workflow, step workflow.Step) *artifact.Schema {
	return artifact.ReviewSchema(flow, step)
}

// advance tests the claim again, since the tree may have moved.
func (reviewing) advance(d *decision, it *item.Item) position { return d.testClaim(it, nil) }

func (reviewing) brief(d *decision, it *item.Item, words brief.Writer) brief.Parts {
	return words.Review(view.Review{
		Plan: view.PlanOf(it), Evidence: d.evidence(it), Proof: d.proof(it), Findings: it.Subject().Record.Findings,
		OldFailures: d.oldFailures(it),
	})
}

func (reviewing) take(s *submission) *fault.Refusal {
	it, findings := s.it, s.artifact.Findings
	if refusal := s.invalid(s.artifact.CheckFindings()...); refusal != nil {
		return refusal
	}
	review := s.move(workflow.OnReject, cmp.Or(record.FindingsText(findings), s.artifact.Summary))
	if s.artifact.Verdict == artifact.VerdictAccept {
		if passed, refusal := s.requirePasses(); !passed {
			return refusal
		}
		review.On = workflow.OnAccept
	}
	return fireOnTask(it.Subject(), review.On, func(rule workflow.Rule) {
		if s.teach(it, workflow.OnReject, lists.Strings(findings)...); rule.To == workflow.Done {
			s.finishTask(it, &review).Remarks = findings
			return
		}
		task := endRound(it, &review, rule.To)
		task.Record.Rounds++
		task.Record.Findings, task.Record.Rejected = findings, s.tree(it).ID
	})
}

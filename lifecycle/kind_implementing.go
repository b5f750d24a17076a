package lifecycle

import (
	"slices"

	"prism/internal/fault"
	"prism/lifecycle/artifact"
	"prism/lifecycle/blocker"
	"prism/lifecycle/brief"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Implementing is the kind of a step that makes one Task's change.
var Implementing Kind = implementing{}

type implementing struct{}

func (implementing) Traits() workflow.Traits {
	return workflow.Traits{Stage: workflow.AfterGate, By: workflow.Agent, Edits: true, OnTask: true}
}

func (implementing) schema(flow *workflow.Workflow, step workflow.Step) *artifact.Schema {
	return artifact.ClaimSchema(flow, step)
}

func (implementing) exhausted(it *item.Item) *blocker.Blocker {
	if task := it.Subject(); item.Reached(task.Record.Rounds, it.Flow.Limits.Reviews) {
		return blocker.TooManyReviews(it.ID, task.Key(), task.Record.Rounds, task.Record.Findings)
	}
	return item.FailedTooOften(it)
}

func (implementing) advance(d *decision, it *item.Item) position {
	return d.testClaim(it, func(claim *record.Claim) *fault.Refusal {
		return fireOnTask(it.Subject(), workflow.OnPass, func(rule workflow.Rule) {
			if claim.Checked = true; rule.To == workflow.Done {
				d.finishTask(it, nil)
			}
		})
	})
}

func (implementing) brief(d *decision, it *item.Item, words brief.Writer) brief.Parts {
	v := view.WorkOf(it)
	v.OldFailures = d.oldFailures(it)
	if !d.reader.continuing {
		v.Changed = d.changedSoFar(it)
	}
	return words.Work(v)
}

func (implementing) take(s *submission) *fault.Refusal {
	if refusal := s.invalid(); refusal != nil {
		return refusal
	}
	return fireOnTask(s.it.Subject(), workflow.OnArtifact, s.noteClaim)
}

// endRound writes the claim and its review, if there was one, on the current Task, which goes on to a step.
func endRound(it *item.Item, review *move, to workflow.StepName) *item.Item {
	task, claimed := it.Subject(), claimMove(it.Claim())
	if review == nil {
		task.Log(claimed.transition(workflow.Implement, to))
	} else {
		task.Log(claimed.transition(workflow.Implement, workflow.Review))
		task.Log(review.transition(workflow.Review, to))
	}
	task.Record.Revision++
	task.Record.Failures, it.Notes().Claim = 0, nil
	task.WriteFirst()
	return task
}

// finishTask closes the current Task, whose check has passed on the current tree.
func (d *decision) finishTask(it *item.Item, review *move) *record.Completion {
	tree := d.tree(it)
	completion := &record.Completion{
		Tree: tree.ID, Check: it.Subject().Entry().Check, Proof: d.proof(it), Reviewed: review != nil,
		Edits: record.FirstFew(d.workTree(it).Changes(it.Since()).Edits), Round: len(it.Record.Earlier),
		Flaky: slices.ContainsFunc(d.results(it, it.DueChecks()), func(run record.CheckRun) bool { return run.Flaky }),
	}
	task := endRound(it, review, workflow.Done)
	task.Record.Byproducts = append(task.Record.Byproducts, newByproducts(it, tree)...)
	task.Status, task.Record.Completion = record.StatusClosed, completion
	task.Record.Findings, task.Record.Rejected = nil, ""
	d.markHere(it)
	return completion
}

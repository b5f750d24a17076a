package lifecycle

import (
	"cmp"
	"time"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/lifecycle/artifact"
	"prism/lifecycle/brief"
	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Judging is the kind of the verdict on a whole Story or Epic.
var Judging Kind = judging{}

type judging struct{ agentStep }

func (judging) Traits() workflow.Traits {
	return workflow.Traits{Stage: workflow.AfterGate, By: workflow.Agent, Judges: true}
}

func (judging) schema(flow *workflow.Workflow, step workflow.Step) *artifact.Schema {
	return artifact.VerdictSchema(flow, step)
}

func (judging) advance(d *decision, it *item.Item) position {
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
	if it.IsEpic() {
		v.Stories = lists.Map(it.Live(), view.DeliveredBy)
	} else {
		v.Tasks = lists.Map(it.Live(), view.ChildOf)
	}
	return words.Verdict(v)
}

func (judging) take(s *submission) *fault.Refusal {
	it := s.it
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
	work, results := it.Record.Work, s.results(it.Checks())
	if work != nil && s.Committed == nil {
		tasks := lists.Map(lists.Map(it.Live(), view.ChildOf), brief.TaskResult)
		s.made.Commit = &change.CommitOrder{
			Item: it.ID, Message: cmp.Or(s.artifact.CommitMessage, it.Title), Since: work.Mark,
			Plan: it.Plan(), Grant: *it.Record.Approval, Results: append(lists.Map(results, brief.Result), tasks...),
		}
		return nil
	}
	why := cmp.Or(s.artifact.Summary, findingsText(s.artifact.Findings))
	return s.fire(it, s.move(workflow.OnAccept, why), func(workflow.Rule) {
		outcome := &record.Outcome{Tree: s.tree(it).ID, Evidence: evidence, Passed: it.Checks()}
		for _, run := range results {
			if run.Flaky {
				outcome.Flaky = append(outcome.Flaky, run.Check)
			}
		}
		if work != nil {
			files := s.facts.Diff(work.Mark).Files
			outcome.Commit, outcome.Unforeseen = *s.Committed, unforeseen(it, files)
			outcome.Files = lists.Map(files, func(file change.FileDiff) record.FileStat { return file.FileStat })
			it.Record.Byproducts = append(it.Record.Byproducts, lists.Without(s.tree(it).Byproducts, it.Byproducts())...)
		}
		it.Record.Outcome, it.Record.Repaired, it.Record.Objections = outcome, nil, nil
		s.made.Lessons = append(s.made.Lessons, Lesson{Item: it.ID, Event: workflow.OnAccept, Topic: s.topic(it)})
		s.releaseWorkTree(it)
		*it.Notes() = record.Notes{}
	})
}

// takeGap returns to the earliest thing at fault. A gap in the work changes no plan, so it asks nobody.
func takeGap(s *submission) *fault.Refusal {
	it, findings := s.it, s.artifact.Findings
	m := s.move(workflow.OnGap, findingsText(findings))
	m.Blames = it.Flow.WriterNamed(s.artifact.Gap)
	return s.fire(it, m, func(rule workflow.Rule) {
		if to, _ := it.Flow.Step(rule.To); to.Plans() {
			it.Record.Feedback = append(it.Record.Feedback, lists.Strings(findings)...)
			it.Record.Objections = latestFindings(it.Record.Objections, findings)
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

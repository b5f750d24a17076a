package brief

import (
	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// Work words the brief of a Task or a repair.
func (w Writer) Work(v view.Work) Parts {
	return Parts{Context: prose.Paragraphs(
		markdown.BulletSection("Findings to repair", lists.Strings(v.Findings)),
		markdown.Section("The last attempt", problemList(Setback(v.Setback))),
		problemList(OldFailures(v.OldFailures)),
		prose.Labelled("Already changed for this Task", prose.SomeOf(v.Changed, 10)),
		w.plan(v.Plan, markdown.BulletSection("Checks", lists.Strings(v.Checks))))}
}

// Setback lists what was wrong with a claim. There is nothing for none.
func Setback(setback *record.Setback) (found fault.Problems) {
	if setback == nil {
		return nil
	}
	if proof := setback.Unproven; proof != nil {
		found.Add("proof", "%s", prose.Paragraphs("is missing: "+proof.Reason+".", unnoticed(*proof),
			oldForms(proof.OldForms)))
	} else if len(setback.Failed) == 0 {
		found.Add("/no_change", "is needed when the tree is as it was: make the change, or say why none is needed")
	}
	return append(found, Failures(setback.Failed)...)
}

var beforeTheChange = map[record.Before]string{
	record.PassedBefore:   " It passed before the change.",
	record.FailedBefore:   " It failed before the change too.",
	record.NothingChanged: " No file has changed, so it failed before the change too.",
}

// Failures describes each of the runs that failed.
func Failures(runs []record.CheckRun) fault.Problems {
	return lists.Map(lists.Filter(runs, record.CheckRun.Failed), func(run record.CheckRun) fault.Problem {
		return fault.Problem{Path: run.Run, Message: prose.Lines(
			"failed ("+run.Failure+")"+prose.When(run.Dir != "", " in "+run.Dir)+"."+beforeTheChange[run.Before],
			prose.When(run.Before == record.FailedBefore, failure(run.Failing, "")),
			prose.When(run.Tail != "", markdown.Fenced("", run.Tail)),
			prose.Labelled("Log", run.Log))}
	})
}

// Result gives a check's result in one line.
func Result(run record.CheckRun) string {
	switch {
	case run.Failed():
		return "FAILED " + run.String()
	case run.Flaky:
		return "flaky (failed, then passed on the same tree) " + run.String()
	default:
		return "passed " + run.String()
	}
}

func problemList(found fault.Problems) string {
	return prose.Paragraphs(lists.Map(found, func(problem fault.Problem) string {
		return markdown.Code(problem.Path) + " " + problem.Message
	})...)
}

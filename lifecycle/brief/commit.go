package brief

import (
	"fmt"

	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/view"
)

const namedPaths = 15

// Rejection says what was wrong with a Story's commit, and what would mend it. Its first line stands alone.
func Rejection(id string, r record.Rejection) string {
	said := markdown.Fenced("", r.Said)
	switch r.Kind {
	case record.CodeRejected:
		return prose.Lines("The repository's "+r.Hook+" hook refused the commit.", said)
	case record.MessageRejected:
		return prose.Lines("The repository's "+r.Hook+" hook refused the commit's message.", said)
	case record.MovedDuringHooks:
		return "While git's hooks ran, files changed that were not in the commit: " +
			prose.SomeOf(r.Altered, namedPaths) + "."
	case record.BrokenByHook:
		return prose.Lines("A git hook rewrote "+prose.SomeOf(r.Altered, namedPaths)+", and a check fails on the result.",
			problemList(Failures(r.Failed)))
	default:
		return prose.Lines(lacks(id, r.Needs), problemList(Failures(r.Failed)))
	}
}

func lacks(id string, needs []record.LeftOut) string {
	if len(needs) == 0 {
		return "A check fails on a copy of the commit's own tree."
	}
	ways := map[bool][]string{}
	for _, left := range needs[:min(len(needs), namedPaths)] {
		if left.Reason != record.NestedRepository && left.Reason != record.EmptyFolder {
			ways[left.Reason.AnyoneMayInclude()] = append(ways[left.Reason.AnyoneMayInclude()], left.Path)
		}
	}
	return prose.Lines(
		"A check passes here, but fails on the commit, which lacks: "+prose.SomeOf(lists.Strings(needs), namedPaths)+".",
		prose.Join(" ", "Make the change work without that, or have it committed.",
			prose.When(ways[true] != nil, "`include: [PATH]` in your artifact brings in "+prose.List(ways[true])+"."),
			prose.When(ways[false] != nil, "Only a person can run "+markdown.Code(remedy.Choose(id, true, ways[false]...))+".")))
}

func leftOut(label string, paths []record.LeftOut) string {
	return prose.Labelled(label, prose.SomeOf(lists.Strings(paths), namedPaths))
}

// Ending says how a closed item ended. It is empty for none.
func Ending(e *view.Ending) string {
	switch {
	case e == nil:
		return ""
	case e.Cancelled:
		return e.ID + " is cancelled. Its code, if any, is as it was left."
	case e.Outcome == nil:
		return fmt.Sprintf("%s was %s, so Prism has not verified it. To take it up again: %s",
			e.ID, e.Standing, markdown.Code(remedy.Open(e.ID)))
	}
	commit := e.Outcome.Commit
	return prose.Lines(
		fmt.Sprintf("%s is verified and closed: %s passed.", e.ID, prose.Count(len(e.Outcome.Passed), "check")),
		proofSummary(e.Tasks),
		leftOut("A check cannot run in a copy, so it passed only in the work tree, beside", e.Outcome.Beside),
		prose.When(commit.ID != "", fmt.Sprintf("Committed %s as %s. Nothing was pushed.",
			prose.Count(len(e.Outcome.Files), "file"), record.ShortID(commit.ID))),
		prose.Labelled("Among the changes, though the plan did not foresee them", prose.SomeOf(e.Outcome.Unforeseen, 10)),
		prose.Labelled("A git hook rewrote these after the verdict", prose.SomeOf(commit.Altered, 10)),
		prose.Labelled("Not committed", commit.Reason),
		prose.When(commit.Command != "", "To commit it:\n"+markdown.Fenced("", commit.Command)),
		leftOut("Left out", e.Outcome.LeftOut),
		"For a pull request: "+markdown.Code(remedy.Report(e.ID)))
}

package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/view"
)

// Review words the brief of a Task's review.
func (w Writer) Review(v view.Review) Parts {
	return Parts{
		Lead: prose.Paragraphs(alarms(v.Evidence), unnoticed(v.Proof), worth(v.Proof),
			oldForms(v.Proof.OldForms), concerns(v.Evidence)),
		Context: prose.Paragraphs(w.plan(v.Plan, ""),
			markdown.BulletSection("Findings of the last review", lists.Strings(v.Findings)),
			prose.When(v.Number == 1, problemList(OldFailures(v.OldFailures))), w.evidence(v.Evidence)),
	}
}

// Verdict words the brief of the verdict on a whole item.
func (w Writer) Verdict(v view.Verdict) (parts Parts) {
	if failed := Failures(v.Results); len(failed) > 0 {
		parts.Lead = "**A check fails on the final tree, so this cannot pass.** " +
			"Send the gap, with the cause as a finding.\n\n" + problemList(failed)
		parts.Shape = "verdict: gap\ngap: implementation\nfindings:\n  - text: <why the check fails>"
	}
	stories := lists.Map(v.Stories, func(story view.Delivered) string {
		unverified := prose.When(story.Abandoned, "**Not verified.**")
		return prose.Join(" ", story.String(), unverified, markdown.Code(remedy.Report(story.ID)))
	})
	if v.Rejection != nil {
		parts.Lead = prose.Paragraphs(parts.Lead, Rejection(w.Item, *v.Rejection), "So the verdict is needed again"+
			prose.When(v.Rejection.Kind == record.MessageRejected, ", with a `commit_message` that the hook accepts")+".")
	}
	proofs := lists.Map(v.Tasks, view.Child.Proof)
	parts.Lead = prose.Paragraphs(alarms(v.Evidence), parts.Lead, unnoticed(proofs...),
		oldForms(allOldForms(proofs, v.Results)), concerns(v.Evidence))
	parts.Context = prose.Paragraphs(w.plan(v.Plan, ""),
		markdown.BulletSection("Stories", stories),
		markdown.BulletSection("Tasks", lists.Map(v.Tasks, TaskResult)),
		markdown.BulletSection("Minor findings that reviews let pass", lists.Strings(view.Remarks(v.Tasks))),
		markdown.BulletSection("Findings that were to be repaired: see that each is", lists.Strings(v.Repaired)),
		markdown.BulletSection("Findings against the plan, which may have been kept as it was: see that each is answered",
			lists.Strings(v.Objections)),
		markdown.BulletSection("Committed before the Story was reopened, so not in the diff", lists.Strings(v.Earlier)),
		w.evidence(v.Evidence))
	return parts
}

// TaskResult says in one line what stands behind a Task.
func TaskResult(task view.Child) string {
	return fmt.Sprintf("%s %s: %s%s", task.Key, prose.OneLine(task.Title), task.ProofLine(),
		prose.When(task.Manual != "", ". Look at: "+task.Manual))
}

func alarms(e view.Evidence) string {
	if e.Diff == nil || len(e.Diff.Alarms) == 0 {
		return ""
	}
	shown := lists.Strings(e.Diff.Alarms[:min(len(e.Diff.Alarms), namedPaths)])
	if more := len(e.Diff.Alarms) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	return markdown.LabelledBullets("**Unless this is meant, it is a finding**", shown)
}

// concerns lists what in a diff deserves a second look.
func concerns(e view.Evidence) string {
	if e.Diff == nil {
		return ""
	}
	found := slices.Clone(e.Diff.Concerns)
	if len(e.Unforeseen) > 0 {
		found = append(found, "Outside the design's scope: "+prose.SomeOf(e.Unforeseen, 15)+
			". All of it will be committed: list untracked strays in `exclude:`. "+
			"A person's own edit is theirs to `prism exclude`")
	}
	return markdown.LabelledBullets("Look closely", found)
}

func (w Writer) evidence(e view.Evidence) string {
	var diff string
	if e.Diff != nil {
		unchanged := prose.Lines("No file changed.", prose.Labelled("The reason given, for you to test", e.NoChange))
		diff = prose.Lines(cmp.Or(w.patch(*e.Diff, inlineDiffBytes), unchanged),
			leftOut("Left out of the commit (`include:` asks for one)", e.LeftOut))
	}
	return prose.Paragraphs(
		markdown.BulletSection("Checks, run by Prism on this tree", lists.Map(e.Results, Result)),
		markdown.Section("Changed since the previous brief", w.patch(e.Moved, inlineDiffBytes/3)),
		markdown.Section("Diff", diff))
}

// patch shows as many files whole as fit, and names the rest.
func (w Writer) patch(diff change.Diff, budget int) string {
	var shown, named []string
	advice := "Read the whole diff with `prism lifecycle diff " + w.Item + "`."
	if w.ForWorker {
		budget, advice = budget*workerDiffFactor, "Read those files."
	}
	for _, file := range diff.Files {
		if len(file.Patch) <= budget {
			shown, budget = append(shown, strings.TrimRight(file.Patch, "\n")), budget-len(file.Patch)
		} else {
			named = append(named, file.String())
		}
	}
	return prose.Lines(
		prose.When(len(shown) > 0, markdown.Fenced("diff", prose.Lines(shown...))),
		prose.When(len(named) > 0, "Too large to show here: "+prose.SomeOf(named, listedFiles)+". "+advice))
}

package brief

import (
	"fmt"
	"slices"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

var doubts = map[record.Doubt]string{
	record.NoCommand:        "it has no command, so nothing was run",
	record.ProofOff:         "proof is off in this project",
	record.ChangesMingled:   "its changes can no longer be told from those of earlier Tasks",
	record.NoCopy:           "the scratch copy could not be made",
	record.NoFileChanged:    "no file changed",
	record.OnlyTestsChanged: "only tests changed",
	record.PassesWithout:    "the check passes without the change too",
	record.UnendedWithout:   "without the change, the check did not run to its end",
	record.FailsInCopy:      "the check fails in a scratch copy even with the change",
	record.NeedsEnvFiles:    "the check needs .env files, which planted faults get only with the setting `proof_env: on`",
	record.RanNoTest:        "the check runs no test",
	record.SelectsNoNewTest: "the check selects none of the new tests",
	record.CommandIsNew:     "without the change, the check's own command does not exist",
	record.OldRecipeFails:   "the change edits how tests are run, and the old way fails",
	record.AssertsNothing:   "the new tests assert nothing",
	record.NoFaultNoticed:   "no assertion noticed a planted fault",
	record.OnlyOlderNotice:  "none of the new tests noticed a planted fault",
	record.OutOfTime:        "no run with a planted fault ended in time (`proof_time`)",
}

// Doubt says why a Task is not proven. It is empty for one that is.
func Doubt(proof record.Proof) string {
	return doubts[proof.Doubt] + prose.When(proof.Detail != "", " ("+proof.Detail+")")
}

// Fault shows an unnoticed fault in one line.
func Fault(f record.Fault) string {
	const longest = 120
	code := func(line string) string { return markdown.Code(prose.Shorten(line, longest)) }
	if f.After == "" {
		return fmt.Sprintf("%s:%d %s removed", f.Path, f.Line, code(f.Before))
	}
	return fmt.Sprintf("%s:%d %s → %s", f.Path, f.Line, code(f.Before), code(f.After))
}

// unnoticed lists the faults most worth a test, taking each proof's first before any one's second.
func unnoticed(proofs ...record.Proof) string {
	var chosen []record.Fault
	for rank := range record.MostUnnoticed {
		for _, proof := range proofs {
			if proof.Faults == nil || rank >= len(proof.Faults.Unnoticed) {
				continue
			}
			next := proof.Faults.Unnoticed[rank]
			if !slices.ContainsFunc(chosen, func(f record.Fault) bool { return f.Path == next.Path && f.Line == next.Line }) {
				chosen = append(chosen, next)
			}
		}
	}
	return markdown.LabelledBullets("The check still passes with each of these faults. Ask for a test where one matters",
		lists.Map(chosen[:min(len(chosen), record.MostUnnoticed)], Fault))
}

// oldForms shows how the new code fails the tests and recipes that the change edits.
func oldForms(forms []record.OldForm) string {
	const most = 3
	shown := lists.Map(forms, func(form record.OldForm) string {
		return prose.Lines(
			"**The new code fails with "+prose.SomeOf(form.Paths, 5)+" as before the change.** Is that meant?",
			failure(form.Failing, form.Tail))
	})
	return prose.Paragraphs(shown[:min(len(shown), most)]...)
}

// failure is the short form of a check's output.
func failure(failing []string, tail string) string {
	const tailBytes = 900
	return prose.Lines(
		prose.Labelled("Failing", prose.SomeOf(failing, 10)),
		prose.When(tail != "", markdown.Fenced("", prose.Tail(tail, tailBytes))))
}

// OldFailures tells of the checks that failed before the Story began.
func OldFailures(runs []record.CheckRun) fault.Problems {
	return lists.Map(runs, func(run record.CheckRun) fault.Problem {
		return fault.Problem{Path: run.Run, Message: prose.Lines(
			"already fails without this Story, and must pass at its end. If no Task will see to that, "+
				"the plan needs one that does, or a `skip`.",
			failure(run.Failing, run.Tail))}
	})
}

// worth says what a Task's check has shown.
func worth(proof record.Proof) string {
	said := "Proven: the check passes with this change and fails without it."
	if !proof.Proven {
		said = "**Not proven**: " + proof.Reason + ". Judge for yourself whether anything tests this change."
	}
	if proof.Faults != nil && proof.Faults.Planted > 0 {
		said += " Faults: " + proof.Faults.String() + "."
	}
	return said
}

// allOldForms gathers those of the Tasks and of the final checks, one for each set of files.
func allOldForms(proofs []record.Proof, runs []record.CheckRun) (forms []record.OldForm) {
	for _, form := range slices.Concat(slices.Concat(
		lists.Map(runs, func(run record.CheckRun) []record.OldForm { return run.OldForms }),
		lists.Map(proofs, func(proof record.Proof) []record.OldForm { return proof.OldForms }))...) {
		if !slices.ContainsFunc(forms, func(other record.OldForm) bool { return slices.Equal(other.Paths, form.Paths) }) {
			forms = append(forms, form)
		}
	}
	return forms
}

// proofSummary sums up a closed Story's Tasks.
func proofSummary(tasks []view.Child) string {
	var total record.Faults
	var reasons []string
	doubted := map[string][]string{}
	for _, task := range tasks {
		proof := task.Proof()
		if !proof.Proven {
			reasons, doubted[proof.Reason] = append(reasons, proof.Reason), append(doubted[proof.Reason], task.Key)
		}
		if proof.Faults != nil {
			total.Planted, total.Noticed = total.Planted+proof.Faults.Planted, total.Noticed+proof.Faults.Noticed
		}
	}
	lines := lists.Map(lists.Unique(reasons), func(reason string) string {
		return prose.SomeOf(doubted[reason], 10) + " not proven: " + reason + "."
	})
	return prose.Lines(prose.When(total.Planted > 0, "Faults: "+total.String()+"."), prose.Lines(lines...))
}

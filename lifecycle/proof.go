package lifecycle

import (
	"slices"

	"prism/internal/lists"
	"prism/lifecycle/brief"
	"prism/lifecycle/item"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// addTestsOfTests asks a job for the runs in copies that suit the current step.
func (d *decision) addTestsOfTests(it *item.Item, job *outside.Job) {
	switch {
	case job.Scope.Base == nil || !d.settingsOf(it).Proves():
	case it.Subject() != it:
		job.Prove = d.whyUnprovable(it) == ""
		job.OnBase = lists.Filter(lists.Without(it.Record.Checks, job.Checks), func(check record.Check) bool {
			_, tried := d.workTree(it).OnBase(check, *job.Scope.Base)
			return !tried
		})
	case it.Step().Traits().Edits: // a repair may weaken any check, or write the test that was missing
		job.InOldForm = job.Checks
		for _, task := range lists.Map(it.Live(), view.ChildOf) {
			if proof := task.Proof(); proof.Faults != nil && len(proof.Faults.Unnoticed) > 0 {
				job.Replant = append(job.Replant, outside.TaskProof{ID: task.ID, Check: task.Check, Proof: proof})
			}
		}
	default:
		job.InOldForm = it.Record.Checks
	}
}

// whyUnprovable is the reason why the current Task's check is not to be tried in a copy, or "" if it is.
func (d *decision) whyUnprovable(it *item.Item) record.Doubt {
	finished := func(task *item.Item) bool { return task.Record.Completion != nil }
	switch {
	case it.Subject().Entry().Check.Run == "":
		return record.NoCommand
	case !d.settingsOf(it).Proves():
		return record.ProofOff
	case it.Notes().Since == nil && slices.ContainsFunc(it.Children, finished):
		return record.ChangesMingled
	default:
		return ""
	}
}

// proof is the current Task's.
func (d *decision) proof(it *item.Item) record.Proof {
	proof := record.Proof{Doubt: d.whyUnprovable(it)}
	if proof.Doubt == "" {
		proof, _ = d.workTree(it).Proof(it.Subject().Entry().Check, it.Since())
	}
	proof.Reason = brief.Doubt(proof)
	return proof
}

// missingProof is the current Task's proof if the project is strict, and the plan does not excuse what it lacks.
func (d *decision) missingProof(it *item.Item) *record.Proof {
	if task := it.Subject(); task == it || !d.settingsOf(it).Strict() || task.Entry().Unproven != "" {
		return nil
	}
	if proof := d.proof(it); !proof.Proven {
		return &proof
	}
	return nil
}

// updateProofs takes in what a repair's tests make of the faults that had gone unnoticed.
func (d *decision) updateProofs(it *item.Item) {
	for _, task := range it.Live() {
		if proof, known := d.workTree(it).Replanted(task.ID); known && task.Record.Completion != nil {
			proof.Reason = brief.Doubt(proof)
			completion := *task.Record.Completion
			completion.Proof, task.Record.Completion = proof, &completion
			task.Touch()
		}
	}
}

// oldFailures lists the checks of the whole Story that fail on the tree on which it began.
func (d *decision) oldFailures(it *item.Item) (failed []record.CheckRun) {
	if it.Record.Work == nil || it.Subject() == it {
		return nil
	}
	for _, check := range it.Record.Checks {
		if result, _ := d.workTree(it).OnBase(check, it.Record.Work.Mark); result.Failed() {
			failed = append(failed, record.CheckRun{Check: check, Result: result})
		}
	}
	return failed
}

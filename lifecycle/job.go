package lifecycle

import (
	"slices"
	"time"

	"prism/internal/lists"
	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
)

// Job is what must run before a decision can be made.
type Job struct {
	Item   string         `json:"item"`
	Scope  change.Scope   `json:"scope"`
	Checks []record.Check `json:"checks"`
	// Fresh is the time before which a failure does not count and the check runs again.
	Fresh time.Time `json:"fresh"`
	// Since is where the change under test begins. An Epic has none.
	Since *record.Mark `json:"since,omitempty"`
	// Prove asks for the control run of the one check.
	Prove bool `json:"prove,omitempty"`
	// Trial asks for the checks on exactly the tree, and Hooks for the commit's hooks in place of any.
	Trial bool              `json:"trial,omitempty"`
	Hooks *change.HookOrder `json:"hooks,omitempty"`
}

// Done reports whether the job has nothing more to do for a check.
func (j Job) Done(check record.Check, tree WorkTree) bool {
	result, known := tree.Result(check)
	if known && result.Failed() {
		return !result.Started.Before(j.Fresh)
	}
	if known && j.Prove {
		_, known = tree.Proof(check, *j.Since)
	}
	return known
}

// orderChecks orders a job if any check that the step waits for has no result that counts, and reports whether it did.
func (d *decision) orderChecks(it *item.Item, fresh time.Time) bool {
	job := Job{Item: it.ID, Scope: d.scopeOf(it), Checks: it.DueChecks(), Fresh: fresh, Prove: d.whyUnprovable(it) == ""}
	if it.Record.Work != nil {
		job.Since = new(it.Since())
	}
	due := slices.ContainsFunc(job.Checks, func(check record.Check) bool { return !job.Done(check, d.workTree(it)) })
	if due {
		d.made.Job = &job
	}
	return due
}

// results are those of some checks on the current tree.
func (d *decision) results(it *item.Item, checks []record.Check) []record.CheckRun {
	return lists.Map(checks, func(check record.Check) record.CheckRun {
		result, _ := d.workTree(it).Result(check)
		return record.CheckRun{Check: check, Result: result}
	})
}

// whyUnprovable is the reason why the current step has no control run, or "" if it has one.
func (d *decision) whyUnprovable(it *item.Item) string {
	finished := func(task *item.Item) bool { return task.Record.Completion != nil }
	switch task := it.Subject(); {
	case task == it:
		return "it is no Task"
	case task.Entry().Check.Run == "":
		return "it has no command, so nothing was run"
	case !d.settingsOf(it).Proves():
		return "proof is off in this project"
	case it.Notes().Since == nil && slices.ContainsFunc(it.Children, finished):
		return "its changes can no longer be told from those of earlier Tasks"
	default:
		return ""
	}
}

func (d *decision) proof(it *item.Item) record.Proof {
	if reason := d.whyUnprovable(it); reason != "" {
		return record.Proof{Reason: reason}
	}
	proof, _ := d.workTree(it).Proof(it.Subject().Entry().Check, it.Since())
	return proof
}

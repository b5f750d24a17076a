package lifecycle

import (
	"slices"
	"time"

	"prism/internal/lists"
	"prism/lifecycle/item"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
)

// orderChecks orders a job if any check that the step waits for has no result that counts, and reports whether it did.
func (d *decision) orderChecks(it *item.Item, fresh time.Time) bool {
	job := outside.Job{Item: it.ID, Scope: d.scopeOf(it), Checks: it.DueChecks(), Fresh: fresh}
	d.addTestsOfTests(it, &job)
	if it.Record.Work != nil {
		job.Since = new(it.Since())
	}
	due := slices.ContainsFunc(job.Checks, func(check record.Check) bool { return !job.Done(check, d.workTree(it)) })
	if due {
		d.result.Job = &job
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

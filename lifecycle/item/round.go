package item

import (
	"fmt"
	"slices"
	"strconv"

	"prism/lifecycle/blocker"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Subject is the Task being worked on or, when there is none, the item itself.
func (it *Item) Subject() *Item {
	if it.Step().Traits().OnTask {
		if task := it.Current(); task != nil {
			return task
		}
	}
	return it
}

// Round names one attempt at one Task, or at one repair, under one plan.
func (it *Item) Round() string {
	subject := it.Subject()
	return record.Fingerprint(it.Plan().Sum(), subject.ID, strconv.Itoa(subject.Record.Revision))
}

// Claim is the implementer's claim for the current round, or nil.
func (it *Item) Claim() *record.Claim {
	if claim := it.Notes().Claim; claim != nil && claim.For == it.Round() {
		return claim
	}
	return nil
}

// AwaitsReview reports whether the current Task has passed its check.
func (it *Item) AwaitsReview() bool {
	claim := it.Claim()
	return claim != nil && claim.Checked
}

// TaskStep is where a Task is in its table. That follows from its status and the claim on it, and is never stored.
func (it *Item) TaskStep() workflow.StepName {
	switch {
	case !it.Open() && it.Record.Completion != nil:
		return workflow.Done
	case !it.Open():
		return workflow.Cancelled
	case it.Parent.Subject() == it && it.Parent.AwaitsReview():
		return workflow.Review
	default:
		return workflow.Implement
	}
}

// DueChecks are those that the current step waits for: its Task's, or else all.
func (it *Item) DueChecks() []record.Check {
	subject := it.Subject()
	if subject == it {
		return it.Checks()
	}
	if check := subject.Entry().Check; check.Run != "" {
		return []record.Check{check}
	}
	return nil
}

// Since is where the work of a Story's current step began. The verdict on the whole is about all of it.
func (it *Item) Since() record.Mark {
	if mark := it.Notes().Since; mark != nil && !it.Step().Closes() {
		return *mark
	}
	return it.Record.Work.Mark
}

// Byproducts lists what the checks of the item and its Tasks were seen to write.
func (it *Item) Byproducts() []string {
	paths := slices.Clone(it.Record.Byproducts)
	for _, child := range it.Children {
		paths = append(paths, child.Record.Byproducts...)
	}
	return paths
}

// Ticket names the current step of the current plan, as ID@REVISION-HASH.
func (it *Item) Ticket() string {
	const hashLength = 6
	hash := record.Fingerprint(it.Round(), string(it.At), strconv.Itoa(len(it.Record.Feedback)))
	return fmt.Sprintf("%s@%d-%s", it.ID, it.Record.Revision, hash[:hashLength])
}

// Received reports whether a ticket and artifact with this fingerprint were accepted before.
func (it *Item) Received(sent string) bool {
	for _, each := range append([]*Item{it}, it.Children...) {
		if slices.ContainsFunc(each.Record.History, func(line record.Transition) bool { return line.Sent == sent }) {
			return true
		}
	}
	claim, verdict := it.Claim(), it.Verdict()
	return claim != nil && claim.Sent == sent || verdict != nil && verdict.Sent == sent
}

// Verdict is the passing verdict of the current step, which waits for its commit, or nil.
func (it *Item) Verdict() *record.Verdict {
	if verdict := it.Notes().Verdict; verdict != nil && verdict.For == it.Ticket() {
		return verdict
	}
	return nil
}

// FailedTooOften blocks a Task or a repair whose checks keep failing.
func FailedTooOften(it *Item) *blocker.Blocker {
	if subject := it.Subject(); Reached(subject.Record.Failures, it.Flow.Limits.Failures) {
		return blocker.TooManyFailures(it.ID, subject.Key(), subject.Record.Failures)
	}
	return nil
}

// Reached reports whether a loop has used its rounds. A limit of 0 is none.
func Reached(used, limit int) bool { return limit > 0 && used >= limit }

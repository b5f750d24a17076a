package lifecycle

import (
	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/brief"
	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/view"
)

// What a review and the verdict on a whole item have in common.

// requirePasses holds a good verdict to the step's checks. It orders those that have yet to run.
func (s *submission) requirePasses() (passed bool, refusal *fault.Refusal) {
	if s.orderChecks(s.it, s.At) {
		return false, nil
	}
	if failed := lists.Filter(s.results(s.it, s.it.DueChecks()), record.CheckRun.Failed); len(failed) > 0 {
		return false, checksFailed(s.it.ID, failed)
	}
	return true, nil
}

func checksFailed(id string, failed []record.CheckRun) *fault.Refusal {
	return fault.Refuse(fault.CheckFailed, remedy.Next(id),
		"%s failed, so nothing was closed", prose.Count(len(failed), "check")).With(brief.Failures(failed))
}

func treeChanged(id string) *fault.Refusal {
	return fault.Refuse(fault.TreeChanged, remedy.Next(id),
		"files changed after this brief was written, so its verdict is void")
}

// briefedTree is the tree that a verdict's brief shows. It remembers the one before, to say what moved.
func (d *decision) briefedTree(it *item.Item) string {
	notes := it.Notes()
	if ticket := it.Ticket(); notes.BriefedFor != ticket {
		notes.BriefedFor, notes.Briefed, notes.Moved = ticket, "", ""
	}
	if !d.query && notes.Briefed != d.tree(it).ID {
		notes.Moved, notes.Briefed = notes.Briefed, d.tree(it).ID
	}
	return notes.Briefed
}

// evidence is what Prism itself has seen of the work.
func (d *decision) evidence(it *item.Item) view.Evidence {
	e := view.Evidence{Results: d.results(it, it.DueChecks())}
	if earlier := it.Notes().Moved; earlier != "" {
		e.Moved = d.workTree(it).Moved(earlier)
	}
	if !it.IsEpic() {
		e.Diff, e.LeftOut = new(d.diff(it, it.Since())), d.tree(it).Named()
		e.Unforeseen = view.Unforeseen(it, e.Diff.Files)
	}
	if claim := it.Claim(); claim != nil {
		e.NoChange = claim.NoChange
	}
	return e
}

// diff is a Story's change since a mark, with an alarm for each piece of work that has gone from the tree.
func (d *decision) diff(it *item.Item, since record.Mark) change.Diff {
	work := d.workTree(it)
	diff := work.Diff(since)
	diff.LeftOut = lists.Strings(record.SomeLeftOut(work.Tree().Named()))
	for _, task := range it.Live() {
		if done := task.Record.Completion; done != nil && !task.Open() && done.Round == len(it.Record.Earlier) {
			for _, file := range work.Vanished(done.Edits) {
				diff.Alarms = append(diff.Alarms, change.Alarm{Kind: change.TaskWorkGone, Path: file, Task: task.Key()})
			}
		}
	}
	for _, file := range work.Tree().Lost {
		diff.Alarms = append(diff.Alarms, change.Alarm{Kind: change.EarlierEditGone, Path: file})
	}
	return diff
}

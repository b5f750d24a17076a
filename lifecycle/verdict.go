package lifecycle

import (
	"strings"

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

func findingsText(findings []record.Finding) string {
	return strings.Join(lists.Strings(findings), " ")
}

// requirePasses holds a good verdict to the step's checks. It orders those that have yet to run.
func (s *submission) requirePasses() (passed bool, refusal *fault.Refusal) {
	if s.orderChecks(s.it, s.At) {
		return false, nil
	}
	if failed := brief.Failures(s.results(s.it.DueChecks())); len(failed) > 0 {
		return false, fault.Refuse(fault.CheckFailed, remedy.Next(s.it.ID),
			"%s failed, so nothing was closed", prose.Count(len(failed), "check")).With(failed)
	}
	return true, nil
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
	e := view.Evidence{Results: d.results(it.DueChecks())}
	if earlier := it.Notes().Moved; earlier != "" {
		e.Moved = d.facts.Moved(earlier)
	}
	if !it.IsEpic() {
		e.Diff, e.Byproducts = new(d.facts.Diff(it.Since())), d.tree(it).Byproducts
		e.Unforeseen = unforeseen(it, e.Diff.Files)
	}
	if claim := it.Claim(); claim != nil {
		e.NoChange = claim.NoChange
	}
	return e
}

func unforeseen(it *item.Item, files []change.FileDiff) []string {
	texts := []string{it.Design}
	for _, task := range it.Live() {
		texts = append(texts, task.PlannedText(), task.Entry().Check.Run)
	}
	return change.Unforeseen(files, prose.Lines(texts...), it.Record.Scope)
}

package promises

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"prism/lifecycle"
)

// witness is the model's own account of what a person approved and what has run. It uses no digest and no guard.
type witness struct {
	// approved holds the text of each item's approved plan.
	approved map[string]string
	passed   map[string]bool
}

// violation is a broken promise. It travels as a panic, from however deep in a move.
type violation string

func broken(format string, args ...any) { panic(violation(fmt.Sprintf(format, args...))) }

func recordOf(state json.RawMessage) (record lifecycle.Record) {
	_ = json.Unmarshal(state, &record) // an issue may have none
	return record
}

// planText is all that the documentation says an approval covers.
func (w *world) planText(id string) string {
	item := w.store[id]
	record := recordOf(item.State)
	text := fmt.Sprintln(item.Description, item.Acceptance, item.Design, record.Checks)
	for _, entry := range record.Entries {
		child := w.store[entry.ID]
		if item.Type == lifecycle.TypeEpic {
			child = lifecycle.Issue{Title: entry.Title, Description: entry.Body, WaitsFor: child.WaitsFor}
		}
		after := slices.Clone(child.WaitsFor) // a sibling is named by its key: a deleted one comes back under another ID
		for _, sibling := range record.Entries {
			if i := slices.Index(after, sibling.ID); i >= 0 {
				after[i] = sibling.Key
			}
		}
		slices.Sort(after)
		if text += fmt.Sprintln(entry.Key, child.Title, entry.Drop); entry.Drop == "" {
			text += fmt.Sprintln(child.Description, child.Acceptance, child.Design, after, entry.Covers, entry.Check, entry.Manual)
		}
	}
	return text
}

// asApproved reports whether a closed item, whose record no longer follows its children, still has the plan that was approved.
func (w *world) asApproved(id string) bool {
	entries := recordOf(w.store[id].State).Entries
	for _, issue := range w.store {
		if (issue.ParentID == id) != slices.ContainsFunc(entries, func(entry lifecycle.Entry) bool { return entry.ID == issue.ID }) {
			return false
		}
	}
	return w.approved[id] == w.planText(id)
}

func (w *world) requireApproval(id, deed string) {
	if now := w.planText(id); w.approved[id] != now {
		broken("only a person approves: %s %s under\n%s\nbut the approval is for\n%s", id, deed, now, w.approved[id])
	}
}

func (w *world) seeStep(step lifecycle.Step) {
	switch {
	case step.State == lifecycle.AtGate && w.approved[step.ID] == w.planText(step.ID):
		broken("no nagging: %s asks again about an approved plan", step.ID)
	case step.State == lifecycle.AtGate && w.approved[step.ID] != "" && !strings.Contains(step.Brief, "What changed since"):
		broken("no nagging: %s asks again without saying what changed", step.ID)
	case step.Standing == "finished" && w.asApproved(step.ID) && recordOf(w.store[step.ID].State).Approval.Digest() != step.Digest:
		broken("nothing is lost: %s has another digest now that it is closed", step.ID)
	case step.State == lifecycle.Working && slices.Contains([]string{"apply", "verify", "validation"}, step.Phase):
		w.requireApproval(step.ID, "is at "+string(step.Step))
	}
}

// unwanted reports whether an issue's parent, as stored, is cancelled or has dropped it.
func (w *world) unwanted(id string) bool {
	parent := recordOf(w.store[w.store[id].ParentID].State)
	return parent.Step == lifecycle.Cancelled ||
		slices.ContainsFunc(parent.Entries, func(entry lifecycle.Entry) bool { return entry.ID == id && entry.Drop != "" })
}

func (w *world) seeWrite(write lifecycle.Write, event lifecycle.Event) {
	for _, id := range write.Close {
		if !w.unwanted(id) {
			broken("done means it ran: %s is given up, though its parent still wants it", id)
		}
	}
	update := write.Update
	if update == nil {
		return
	}
	if slices.Contains(update.RemoveLabels, ownLabel) {
		broken("nothing is lost: %s loses a person's label", update.ID)
	}
	if update.State == nil {
		return
	}
	before, after := recordOf(w.store[update.ID].State), recordOf(update.State)
	if len(after.History) < len(before.History) {
		broken("nothing is lost: %s loses history", update.ID)
	}
	givenUp := w.store[update.ID].Type == lifecycle.TypeTask && after.Completion == nil && w.unwanted(update.ID)
	for _, transition := range after.History[len(before.History):] {
		_, byPerson := event.(lifecycle.Approve)
		switch {
		case transition.Event == lifecycle.OnApprove && byPerson:
			w.approved[update.ID] = w.planText(update.ID)
		case transition.Event == lifecycle.OnRefine || transition.Event == lifecycle.OnCancel:
			delete(w.approved, update.ID)
			givenUp = transition.Event == lifecycle.OnCancel
		}
	}
	if update.Status != nil && *update.Status == lifecycle.StatusClosed && !givenUp {
		w.seeClosing(w.store[update.ID])
	}
}

func (w *world) seeClosing(issue lifecycle.Issue) {
	owner, checks := issue, recordOf(issue.State).Checks
	if issue.Type == lifecycle.TypeTask {
		owner = w.store[issue.ParentID]
	}
	for _, entry := range recordOf(owner.State).Entries {
		child := w.store[entry.ID]
		if entry.Drop == "" && owner.ID == issue.ID && child.Open() {
			broken("done means it ran: %s closes while %s is open", issue.ID, child.ID)
		}
		if entry.Drop == "" && entry.Check.Run != "" && (owner.ID == issue.ID || entry.ID == issue.ID) {
			checks = append(checks, entry.Check)
		}
	}
	for _, check := range checks {
		if !w.passed[check.Run+w.treeID()] {
			broken("done means it ran: %s closes, but `%s` has not passed on this tree", issue.ID, check.Run)
		}
	}
	w.requireApproval(owner.ID, "closes "+issue.ID)
}

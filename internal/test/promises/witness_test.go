package promises

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"prism/lifecycle"
	"prism/lifecycle/lifecycletest"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// world is a project in memory, with the model's own account of what a person approved and what has run.
// That account uses no digest and no guard.
type world struct {
	*lifecycletest.World
	// approved holds the text of each item's approved plan.
	approved map[string]string
	passed   map[string]bool
}

func newWorld(catalog lifecycle.Catalog) *world {
	w := &world{lifecycletest.New(catalog), map[string]string{}, map[string]bool{}}
	w.Witness = w
	return w
}

func (w *world) clone() *world {
	other := &world{w.Clone(), maps.Clone(w.approved), maps.Clone(w.passed)}
	other.Witness = other
	return other
}

func (w *world) SeeCheck(item string, check record.Check, passed bool) {
	w.requireApproval(item, "ran a command")
	w.passed[check.Run+w.code()] = passed
}

// code is the text of every file that a Story cannot leave out.
func (w *world) code() string {
	files := maps.Clone(w.Files)
	delete(files, scratchFile)
	return fmt.Sprint(files)
}

// SeeDecision holds a refusal to changing nothing.
func (w *world) SeeDecision(decision lifecycle.Decision) {
	if decision.Refusal != nil && !reflect.DeepEqual(decision, lifecycle.Decision{Refusal: decision.Refusal}) {
		broken("a refusal changes nothing: %+v", decision)
	}
}

// violation is a broken promise. It travels as a panic, from however deep in a move.
type violation string

func broken(format string, args ...any) { panic(violation(fmt.Sprintf(format, args...))) }

func recordOf(state json.RawMessage) (stored record.Record) {
	_ = json.Unmarshal(state, &stored) // an issue may have none
	return stored
}

// planOf reads no more of a record than the witness asks about at every step.
func planOf(state json.RawMessage) (plan struct {
	Entries record.Entries `json:"children"`
	Checks  []record.Check `json:"checks"`
}) {
	_ = json.Unmarshal(state, &plan)
	return plan
}

// planText is all that the documentation says an approval covers.
func (w *world) planText(id string) string {
	item := w.Store[id]
	stored := planOf(item.State)
	text := fmt.Sprintln(item.Description, item.Acceptance, item.Design, stored.Checks)
	for _, entry := range stored.Entries {
		child := w.Store[entry.ID]
		if item.Type == record.TypeEpic {
			child = record.Issue{Title: entry.Title, Description: entry.Body, WaitsFor: child.WaitsFor}
		}
		after := slices.Clone(child.WaitsFor) // a sibling is named by its key: a deleted one comes back under another ID
		for _, sibling := range stored.Entries {
			if i := slices.Index(after, sibling.ID); i >= 0 {
				after[i] = sibling.Key
			}
		}
		slices.Sort(after)
		if text += fmt.Sprintln(entry.Key, child.Title, entry.Drop); entry.Drop == "" {
			text += fmt.Sprintln(child.Description, child.Acceptance, child.Design, after, entry.Covers, entry.Check,
				entry.Manual)
		}
	}
	return text
}

// asApproved reports whether a closed item, whose record no longer follows its children, still has the plan that was
// approved.
func (w *world) asApproved(id string) bool {
	entries := recordOf(w.Store[id].State).Entries
	for _, issue := range w.Store {
		if (issue.ParentID == id) != slices.ContainsFunc(entries,
			func(entry record.Entry) bool { return entry.ID == issue.ID }) {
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

func (w *world) SeeStep(step view.Step) {
	switch {
	case step.State == view.AtGate && w.approved[step.ID] == w.planText(step.ID):
		broken("no nagging: %s asks again about an approved plan", step.ID)
	case step.State == view.AtGate && w.approved[step.ID] != "" && !strings.Contains(step.Brief, "What changed since"):
		broken("no nagging: %s asks again without saying what changed", step.ID)
	case step.Standing == "finished" && w.asApproved(step.ID) &&
		recordOf(w.Store[step.ID].State).Approval.Digest() != step.Digest:
		broken("nothing is lost: %s has another digest now that it is closed", step.ID)
	case step.State == view.Working && slices.Contains([]string{"apply", "verify", "validation"}, step.Phase):
		w.requireApproval(step.ID, "is at "+string(step.Step))
	}
}

// unwanted reports whether an issue's parent, as stored, is cancelled or has dropped it.
func (w *world) unwanted(id string) bool {
	parent := recordOf(w.Store[w.Store[id].ParentID].State)
	return parent.Step == workflow.Cancelled ||
		slices.ContainsFunc(parent.Entries, func(entry record.Entry) bool { return entry.ID == id && entry.Drop != "" })
}

func (w *world) SeeWrite(write record.Write, event lifecycle.Event) {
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
	before, after := recordOf(w.Store[update.ID].State), recordOf(update.State)
	if len(after.History) < len(before.History) {
		broken("nothing is lost: %s loses history", update.ID)
	}
	givenUp := w.Store[update.ID].Type == record.TypeTask && after.Completion == nil && w.unwanted(update.ID)
	for _, transition := range after.History[len(before.History):] {
		_, byPerson := event.(lifecycle.Approve)
		switch {
		case transition.Event == workflow.OnApprove && byPerson:
			w.approved[update.ID] = w.planText(update.ID)
		case transition.Event == workflow.OnRefine || transition.Event == workflow.OnCancel:
			delete(w.approved, update.ID)
			givenUp = transition.Event == workflow.OnCancel
		}
	}
	if update.Status != nil && *update.Status == record.StatusClosed && !givenUp {
		w.seeClosing(w.Store[update.ID])
	}
}

func (w *world) seeClosing(issue record.Issue) {
	owner, checks := issue, recordOf(issue.State).Checks
	if issue.Type == record.TypeTask {
		owner = w.Store[issue.ParentID]
	}
	for _, entry := range recordOf(owner.State).Entries {
		child := w.Store[entry.ID]
		if entry.Drop == "" && owner.ID == issue.ID && child.Open() {
			broken("done means it ran: %s closes while %s is open", issue.ID, child.ID)
		}
		if entry.Drop == "" && entry.Check.Run != "" && (owner.ID == issue.ID || entry.ID == issue.ID) {
			checks = append(checks, entry.Check)
		}
	}
	for _, check := range checks {
		if !w.passed[check.Run+w.code()] {
			broken("done means it ran: %s closes, but `%s` has not passed on this tree", issue.ID, check.Run)
		}
	}
	w.requireApproval(owner.ID, "closes "+issue.ID)
}

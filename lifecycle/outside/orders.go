package outside

import (
	"time"

	"prism/lifecycle/change"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Job is what must run before a decision can be made.
type Job struct {
	Item   string         `json:"item"`
	Scope  change.Scope   `json:"scope"`
	Checks []record.Check `json:"checks"`
	// Fresh is the time before which a failure does not count and the check runs again.
	Fresh time.Time `json:"fresh"`
	// Again makes that hold for a pass too, since what git ignores may have changed.
	Again bool `json:"again,omitempty"`
	// Since is where the change under test begins. An Epic has none.
	Since *record.Mark `json:"since,omitempty"`
	// Prove asks for the proof of the one check.
	Prove bool `json:"prove,omitempty"`
	// The job is done without the next three, which only advise. OnBase are further checks, to try on the Story's base.
	OnBase []record.Check `json:"on_base,omitempty"`
	// InOldForm are those of Checks to try with the tests and recipes from before the Story.
	InOldForm []record.Check `json:"in_old_form,omitempty"`
	// Replant has the Tasks whose unnoticed faults are to be tried again.
	Replant []TaskProof `json:"replant,omitempty"`
	// Trial asks for the checks on exactly the tree, and Hooks for the commit's hooks in place of any.
	Trial bool              `json:"trial,omitempty"`
	Hooks *change.HookOrder `json:"hooks,omitempty"`
}

// Done reports whether the job has nothing more to do for a check.
func (j Job) Done(check record.Check, tree WorkTree) bool {
	result, known := tree.Result(check)
	if known = known && j.Counts(result); known && !result.Failed() && j.Prove {
		_, known = tree.Proof(check, *j.Since)
	}
	return known
}

// Lesson is something that the project could learn from: why work was sent back or, for OnAccept, that it was verified.
type Lesson struct {
	Item  string
	Event workflow.Trigger
	Text  string
	Topic Topic
}

// Release lets go of what was kept for an item, but for the edits that wait for their commit.
type Release struct {
	Item     string
	Awaiting []record.Edit
}

// Counts reports whether a known result spares the job a run.
func (j Job) Counts(result record.Result) bool {
	return !result.Started.Before(j.Fresh) || !result.Failed() && !j.Again
}

// TaskProof is a finished Task's check, and what its passing was worth.
type TaskProof struct {
	ID    string       `json:"id"`
	Check record.Check `json:"check"`
	Proof record.Proof `json:"proof"`
}

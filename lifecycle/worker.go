package lifecycle

import (
	"slices"

	"prism/approval"
	"prism/internal/fault"
	"prism/internal/lists"
)

// Edits reports whether the step may change files.
func (s StepDef) Edits() bool { return s.Kind == Implementing || s.Kind == Repairing }

// Delegable reports whether a worker can do the step.
func (s StepDef) Delegable() bool {
	return s.TakesArtifact() && s.Kind != Answering && s.Kind != Approving
}

// WorkerRule tells a worker what it may do in the step.
func (s StepDef) WorkerRule() string {
	if s.Edits() {
		return "Edit the files yourself. Leave `prism`, `bd` and the commit to Prism. If a command is not permitted, go on without it."
	}
	return "Change no file, and leave `prism` and `bd` alone."
}

// Roles lists the roles that workers take, in order of appearance.
func (c Catalog) Roles() []string {
	var roles []string
	for _, flow := range c {
		roles = append(roles, lists.Map(filter(flow.Steps, StepDef.Delegable), func(step StepDef) string { return step.Role })...)
	}
	return unique(roles)
}

// Baseline is the part of an item that a worker must leave as it found it. As an event, it puts that part back.
type Baseline struct {
	// Approved is the Sum of the plan that has an approval, if any has.
	Approved  string   `json:"approved,omitempty"`
	OpenTasks []string `json:"open_tasks,omitempty"`
}

// Baseline is taken before a worker starts.
func (v View) Baseline() Baseline {
	tasks := filter(v.openChildren(), func(child *Item) bool { return child.Flow == nil })
	return Baseline{Approved: sumOf(v.Record.Approval), OpenTasks: lists.Map(tasks, func(task *Item) string { return task.ID })}
}

func sumOf(grant *approval.Grant) string {
	if grant == nil {
		return ""
	}
	return grant.Sum
}

// Breaches says what has happened since a baseline that it would undo.
func (v View) Breaches(before Baseline) []string {
	breaches := lists.Map(before.closedByHand(v.Item), func(task *Item) string {
		return task.Key() + " was closed through bd while a worker ran, and is open again."
	})
	if before.newlyApproved(v.Item) {
		breaches = append(breaches, v.ID+" was approved while a worker ran, so that approval does not count.")
	}
	return breaches
}

func (b Baseline) closedByHand(it *Item) []*Item {
	return filter(it.Live(), func(task *Item) bool {
		return it.Open() && slices.Contains(b.OpenTasks, task.ID) && !task.Open() && task.Record.Completion == nil
	})
}

func (b Baseline) newlyApproved(it *Item) bool {
	return it.Open() && it.Record.Approval != nil && it.Record.Approval.Sum != b.Approved
}

func (b Baseline) happen(t *turn, it *Item) *fault.Refusal { //nolint:unparam // the signature is Event's
	for _, task := range b.closedByHand(it) {
		task.Status = StatusOpen
		t.touch(task)
	}
	if b.newlyApproved(it) {
		it.Record.Approval, it.Record.Seen = nil, nil // no person is known to have seen this plan
	}
	it.settle()
	return nil
}

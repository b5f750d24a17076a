package lifecycle

import (
	"slices"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/lifecycle/item"
)

// Baseline is the part of an item that a worker must leave as it found it. As an event, it puts that part back.
type Baseline struct {
	// Approved is the Sum of the plan that has an approval, if any has.
	Approved  string   `json:"approved,omitempty"`
	OpenTasks []string `json:"open_tasks,omitempty"`
}

// Baseline is taken before a worker starts.
func (q Query) Baseline() (b Baseline) {
	for _, task := range lists.Filter(q.OpenChildren(), (*item.Item).IsTask) {
		b.OpenTasks = append(b.OpenTasks, task.ID)
	}
	if grant := q.Record.Approval; grant != nil {
		b.Approved = grant.Sum
	}
	return b
}

// Breaches says what has happened since a baseline that it would undo.
func (q Query) Breaches(before Baseline) []string {
	breaches := lists.Map(before.closedByHand(q.Item), func(task *item.Item) string {
		return task.Key() + " was closed through bd while a worker ran, and is open again."
	})
	if before.newlyApproved(q.Item) {
		breaches = append(breaches, q.ID+" was approved while a worker ran, so that approval does not count.")
	}
	return breaches
}

func (b Baseline) closedByHand(it *item.Item) []*item.Item {
	return lists.Filter(it.Live(), func(task *item.Item) bool {
		return it.Open() && !it.IsEpic() && slices.Contains(b.OpenTasks, task.ID) &&
			!task.Open() && task.Record.Completion == nil
	})
}

func (b Baseline) newlyApproved(it *item.Item) bool {
	return it.Open() && it.Record.Approval != nil && it.Record.Approval.Sum != b.Approved
}

func (b Baseline) apply(d *decision, it *item.Item) *fault.Refusal {
	for _, task := range b.closedByHand(it) {
		if refusal := reopenTask(task); refusal != nil {
			return refusal
		}
	}
	if b.newlyApproved(it) {
		it.Record.Approval, it.Record.Seen = nil, nil // no person is known to have seen this plan
	}
	d.fireDueRules(it)
	return nil
}

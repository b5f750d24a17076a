package lifecycle

import (
	"cmp"

	"prism/internal/fault"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/workflow"
)

// move is an event for the machine, and what the history is to say of it.
type move struct {
	workflow.Event
	by, why string
	// sent identifies the ticket and artifact behind it.
	sent string
	// loggedAs, if set, is the history's name for the trigger.
	loggedAs workflow.Trigger
}

func moveOn(trigger workflow.Trigger, by, why string) move {
	return move{Event: workflow.Event{On: trigger}, by: by, why: why}
}

func (m move) transition(from, to workflow.StepName) record.Transition {
	return record.Transition{By: m.by, Event: cmp.Or(m.loggedAs, m.On), From: from, To: to, Why: m.why, Sent: m.sent}
}

// effect is what an event does besides changing the step. It runs only once a rule has taken the event.
type effect func(rule workflow.Rule)

func noEffect(workflow.Rule) {}

// fire sends an event to the machine of a Story or an Epic. If a rule takes it, the effect runs, still at the old
// step, and the item then enters the new one. Otherwise nothing changes.
func (d *decision) fire(it *item.Item, m move, run effect) *fault.Refusal {
	taken := it.Flow.Fire(it.At, m.Event, it, func(rule workflow.Rule) {
		if run(rule); rule.To != workflow.Stay {
			enter(it, rule.To, m)
		}
	})
	if !taken {
		return notAllowed(it.ID, it.At, m.On)
	}
	return nil
}

// fireOnTask is fire for a Task, whose step follows from what the effect writes.
func fireOnTask(task *item.Item, trigger workflow.Trigger, run effect) *fault.Refusal {
	from := task.TaskStep()
	if !task.Parent.Flow.Tasks.Fire(from, workflow.Event{On: trigger}, task, run) {
		return notAllowed(task.Parent.ID, from, trigger)
	}
	return nil
}

func notAllowed(id string, at workflow.StepName, trigger workflow.Trigger) *fault.Refusal {
	return fault.Refuse(fault.WrongStep, remedy.Next(id), "%s is at %s, where no rule takes %q", id, at, trigger)
}

// insist fails the whole decision if the machine has refused an event that Prism itself raised.
// Only a flaw in a table can cause that.
func (d *decision) insist(refusal *fault.Refusal) { d.tableFlaw = cmp.Or(d.tableFlaw, refusal) }

// fireDueRules brings the children in line with the plan, and follows the rules that fire by themselves.
func (d *decision) fireDueRules(it *item.Item) {
	if !it.Open() && it.Step().Stage() != workflow.Ended {
		return // closed by hand: left as it is
	}
	if it.Touch(); it.Open() {
		d.mirrorPlan(it)
	}
	due := workflow.Event{On: workflow.OnGuard}
	follow := func(rule workflow.Rule) { enter(it, rule.To, moveOn(due.On, record.ByPrism, rule.Guard.Name)) }
	for fired := true; fired; {
		fired = it.Flow.Fire(it.At, due, it, follow)
	}
	d.closeUnwanted(it)
}

// enter is the one place where an item's step changes.
func enter(it *item.Item, to workflow.StepName, m move) {
	from := it.Step()
	if it.At = to; from.Traits().OnTask && it.Step().Traits().OnTask {
		return // a Task's progress is written on the Task alone
	}
	if it.Step().Stage() == workflow.Ended {
		it.Status = record.StatusClosed
	} else if from.Stage() == workflow.Ended {
		item.Resume(it)
	}
	if to == workflow.Gate {
		it.Record.Feedback = nil // the new plan is the answer to it
	}
	it.Log(m.transition(it.Record.Step, to))
	it.Record.Step = to
	it.Record.Revision++
}

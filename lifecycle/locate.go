package lifecycle

import (
	"prism/internal/lists"
	"prism/lifecycle/blocker"
	"prism/lifecycle/brief"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// position is the item whose step comes next, and who it waits for.
type position struct {
	*item.Item
	state   view.State
	blocker *blocker.Blocker
}

// locate finds the next step, taking every move that the facts already allow.
func (d *decision) locate(it *item.Item) position {
	if d.prepare(it); !it.Open() || it.Unreadable != nil {
		return position{Item: it, state: view.Finished}
	}
	if found := d.blockerOf(it); found != nil {
		return position{it, view.Blocked, found}
	}
	d.holdWorkTree(it)
	return kindOf(it).advance(d, it)
}

// summarize fills in all of a step but its texts.
func (d *decision) summarize(at position) view.Step {
	definition, live := at.Step(), len(at.Live())
	step := view.Step{
		ID: at.ID, Type: at.Type, Workflow: at.Flow.Name, Title: at.Title, Phase: at.Phase(),
		State: at.state, Step: definition.Name, Role: definition.Role, Total: live, Closed: live - len(at.OpenChildren()),
	}
	if epic := at.Epic(); epic != nil {
		step.Epic = epic.ID
	}
	if !at.Open() {
		step.Standing = at.Standing()
	}
	if at.blocker != nil {
		step.BlockerKind, step.Blocker, step.Remedy = at.blocker.Kind, at.blocker.Cause, at.blocker.Remedy
	}
	if at.Invalid != nil || at.Unreadable != nil || !at.Begun() {
		return step
	}
	if definition.Stage() >= workflow.AtGate && at.At != workflow.Cancelled {
		step.Digest = at.Plan().Digest()
	}
	if outcome := at.Record.Outcome; outcome != nil && at.Record.Work != nil {
		step.Commit = &outcome.Commit
	}
	if at.state == view.Finished {
		return step
	}
	subject := at.Subject()
	if step.Failures = subject.Record.Failures; subject != at.Item {
		step.Task = subject.Key()
	}
	if at.state == view.Input {
		step.Questions = at.Unanswered()
	}
	if at.state != view.Blocked {
		step.Ticket = at.Ticket()
	}
	if at.state == view.Working && definition.Traits().Judges {
		step.Ticket += treeSuffix(d.briefedTree(at.Item))
	}
	return step
}

// describe gives a position its step, with the texts.
func (d *decision) describe(at position, after *view.Ending) view.Step {
	step, definition := d.summarize(at), at.Step()
	step.After = after
	var body string
	switch at.state {
	case view.Finished:
		body = brief.Ending(view.EndingOf(at.Item))
	case view.Blocked:
		body, step.Instruction = brief.Blocked(step)
	case view.Running:
		body = brief.Running(at.ID)
	case view.AtGate:
		step.Gate = d.gate(at.Item)
		body, step.Instruction = brief.Gate(step)
	case view.Input, view.Working:
		words := brief.Writer{Item: at.ID, ForWorker: d.reader.worker && definition.Delegable()}
		body = words.Assignment(definition, step.Ticket, kindOf(at.Item).brief(d, at.Item, words), d.recall(at.Item))
		if words.ForWorker && definition.Edits() {
			step.Checks = lists.Map(at.Checks(), func(check record.Check) string { return check.Run })
		}
	}
	step.Brief = brief.Whole(step, body)
	return step
}

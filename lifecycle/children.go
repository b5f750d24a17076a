package lifecycle

import (
	"slices"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// mirrorPlan brings the children in line with the parent's entries. The parent's write commits a plan, so
// whatever a crash left undone is done here by the next command.
func (d *decision) mirrorPlan(it *item.Item) {
	it.Children = lists.Map(it.Record.Entries, it.ChildFor)
	for i, entry := range it.Record.Entries {
		child := it.Children[i]
		if !entry.Adopted {
			d.followEntry(child, entry)
		}
		if child.GivenUp() && entry.Drop == "" {
			d.revive(child)
		}
	}
	it.DropCyclicEdges()
}

// followEntry applies what is new in a child's entry. Text and edges that a person changed through bd
// stay until the plan itself changes them.
func (d *decision) followEntry(child *item.Item, entry record.Entry) {
	mirror := &child.Record.Mirror
	if after := child.Parent.Record.Entries.Before(entry); !slices.Equal(after, mirror.After) {
		child.WaitsFor, mirror.After = mirror.Follow(child.WaitsFor, after), after
		child.Touch()
	}
	if text := record.Fingerprint(entry.Title, entry.Body); text != mirror.Text {
		mirror.Key, mirror.Text, child.Title = entry.Key, text, entry.Title
		if child.IsTask() {
			child.Description = entry.Body
		} else {
			d.changeRequest(child, entry.Body)
		}
		child.Touch()
	}
}

// changeRequest gives a Story the roadmap's new request. One that is under way goes back to take it in.
func (d *decision) changeRequest(story *item.Item, request string) {
	d.prepare(story)
	if story.Record.Request == request || !story.Open() || story.Invalid != nil || story.Unreadable != nil {
		return
	}
	m := moveOn(workflow.OnRequest, record.ByPrism, "The Epic's roadmap changed this Story's request.")
	m.loggedAs = workflow.OnBack
	d.insist(d.fire(story, m, func(rule workflow.Rule) {
		written := &story.Record.Written.Description
		if !story.Has(workflow.Requirements) && record.TextHash(story.Description) == *written {
			story.Description, *written = request, record.TextHash(request)
		}
		if story.Record.Request = request; rule.To != workflow.Stay {
			story.Record.Feedback = append(story.Record.Feedback, m.why)
		}
	}))
}

// revive opens a child that was given up, and is wanted again. A Story's own rules take it from there.
func (d *decision) revive(child *item.Item) {
	child.Record.Mirror.Revived = child.Entry().GivenUp
	switch child.Touch(); {
	case child.Open():
	case child.IsTask():
		d.insist(reopenTask(child))
	case child.At != workflow.Done:
		child.Status = record.StatusOpen
	}
}

func reopenTask(task *item.Item) *fault.Refusal {
	return fireOnTask(task, workflow.OnReopen, func(workflow.Rule) {
		task.Status = record.StatusOpen
		task.Touch()
	})
}

// closeUnwanted closes the children of a cancelled item, and dropped children once the drop is approved.
func (d *decision) closeUnwanted(it *item.Item) {
	cancelled, why := it.At == workflow.Cancelled, "dropped from the plan"
	if cancelled {
		why = it.ID + " was cancelled"
	}
	for _, child := range it.Children {
		if unwanted := cancelled || child.Dropped() && it.Step().NeedsApproval(); !unwanted || !child.Open() {
			continue
		}
		if entry := child.Entry(); entry != nil {
			entry.GivenUp = it.Record.Revision
		}
		giveUp := func(workflow.Rule) {
			child.Status = record.StatusClosed
			child.Touch()
		}
		switch d.prepare(child); {
		case child.IsTask() && !it.IsEpic():
			d.insist(fireOnTask(child, workflow.OnCancel, giveUp))
		case child.IsTask() || child.Invalid != nil || child.Unreadable != nil:
			giveUp(workflow.Rule{}) // it has no machine to ask
		default:
			d.insist(d.cancel(child, record.ByPrism, why))
		}
	}
}

// cancel gives an item up. It keeps the code and releases the work tree.
func (d *decision) cancel(it *item.Item, by, why string) *fault.Refusal {
	refusal := d.fire(it, moveOn(workflow.OnCancel, by, why), func(workflow.Rule) {
		it.Record.Approval = nil
		d.releaseWorkTree(it)
	})
	if refusal == nil {
		d.closeUnwanted(it)
	}
	return refusal
}

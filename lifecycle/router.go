package lifecycle

import (
	"prism/internal/fault"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// resolve turns an ID into the Story or Epic that it stands for, ready to decide on.
func (d *decision) resolve(id string) (*item.Item, *fault.Refusal) {
	it := d.graph.Item(id)
	if it == nil {
		return nil, fault.Refuse(fault.UnknownItem, "prism status", "there is no item %q", id)
	}
	if it.IsTask() {
		if it.Parent == nil || it.Parent.Type != record.TypeStory {
			return nil, fault.Refuse(fault.WrongType, "bd update "+id+" --type story",
				"%s is %s that belongs to no Story; Prism can take it up as a Story", id, record.NounWithArticle(it.Type))
		}
		it = it.Parent
	}
	if epic := it.Epic(); epic != nil && epic.Begun() && it.Entry() == nil {
		d.prepare(epic) // enrols it, and strips the labels that it inherited
	}
	d.prepare(it)
	return it, it.Unreadable
}

// prepare makes a Story or an Epic ready to decide on: adopted, with its children in line with its plan,
// and at the step that the rules put it at.
func (d *decision) prepare(it *item.Item) {
	if d.prepared[it] || it.IsTask() {
		return
	}
	d.prepared[it] = true
	if it.LoadChildren(); it.Unreadable != nil || it.Invalid != nil || !it.Open() && !it.Begun() {
		return
	}
	if it.Invalid = it.MisplacedChild(); it.Invalid == nil && !it.Begun() {
		if it.Invalid = it.Adopt(); it.At == workflow.Gate {
			it.Record.Checks, it.Record.ProjectChecks = d.projectChecks(), d.projectChecks()
		}
	}
	if it.Invalid == nil {
		it.Enrol()
		d.fireDueRules(it)
	}
}

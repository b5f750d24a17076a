package lifecycle

import (
	"prism/lifecycle/blocker"
	"prism/lifecycle/item"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Delivering is the kind of an Epic's step that stands for the next step of its current Story.
var Delivering Kind = delivering{}

type delivering struct{ noArtifact }

func (delivering) Traits() workflow.Traits { return workflow.Traits{Stage: workflow.AfterGate} }

func (delivering) exhausted(it *item.Item) *blocker.Blocker {
	if !it.HasOpenChild() {
		return blocker.GapInFinishedWork(it.ID, it.Record.Findings)
	}
	return nil
}

func (delivering) advance(d *decision, it *item.Item) position {
	story := it.Current()
	at := d.locate(story)
	if story.At == workflow.Done && !story.Open() {
		return d.goOnAfter(story)
	}
	return at
}

// goOnAfter finds the step of an Epic whose Story has just closed.
func (d *decision) goOnAfter(story *item.Item) position {
	d.after, d.reader = view.EndingOf(story), reader{worker: d.reader.worker}
	d.fireDueRules(story.Epic()) // it was prepared while the Story was still open
	return d.locate(story.Epic())
}

// delivered is the Story that an Epic is delivering, or nil.
func delivered(it *item.Item) *item.Item {
	if kindOf(it) != Delivering {
		return nil
	}
	return it.Current()
}

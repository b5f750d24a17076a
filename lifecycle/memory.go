package lifecycle

import (
	"fmt"
	"slices"

	"prism/internal/prose"
	"prism/lifecycle/item"
	"prism/lifecycle/outside"
	"prism/lifecycle/workflow"
)

// topic is the request, the requirements and the files: those planned and, once there are any, those changed.
func (d *decision) topic(it *item.Item) outside.Topic {
	topic := outside.Topic{Text: prose.Lines(it.Record.Request, it.Description), Files: it.Record.Scope}
	if it.Record.Work != nil && it.Step().Traits().Judges {
		topic.Files = slices.Concat(topic.Files, d.changedSoFar(it))
	}
	if task := it.Subject(); task != it {
		topic.Text = prose.Lines(task.Title, topic.Text)
	}
	return topic
}

// recall is what the project has learned that an agent should know at this step.
func (d *decision) recall(it *item.Item) []string {
	if !it.Step().Delegable() {
		return nil
	}
	return d.facts.Recall(d.topic(it))
}

// teach notes why the item's work was sent back.
func (d *decision) teach(it *item.Item, event workflow.Trigger, reasons ...string) {
	for _, reason := range reasons {
		text := fmt.Sprintf("%s\n(while working on: %s)", reason, prose.OneLine(it.Title))
		d.result.Lessons = append(d.result.Lessons, outside.Lesson{Item: it.ID, Event: event, Text: text})
	}
}

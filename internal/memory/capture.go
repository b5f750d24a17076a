package memory

import (
	"cmp"
	"errors"
	"strings"

	"prism/internal/host"
	"prism/lifecycle/outside"
	"prism/lifecycle/workflow"
)

// Capture observes a hook's event, and starts an extraction if one is due.
func (m *Memory) Capture(event host.Event) error {
	o := Observation{Session: event.Conversation, Source: event.Host.Name}
	switch {
	case event.Kind == host.BeforeTool && !ownTool(event.Call.Name):
		o.Event, o.Tool, o.Call = ToolStart, event.Call.Name, event.Call.ID
		o.Text = ToolInput(event.Call.Input, m.Project.Root)
	case event.Kind == host.Prompt && !event.Subagent && !strings.HasPrefix(event.Prompt, "<task-notification>"):
		o.Event, o.Text = Said(event.Prompt), event.Prompt
	case event.Kind == host.Stop && !event.Subagent:
		o.Event, o.Text = AssistantText, event.Answer
	}
	return cmp.Or(m.Observe(o), m.extractIfDue())
}

// ownTool reports whether a tool is one of the memory's, whose calls would be evidence for what they fetched.
func ownTool(name string) bool { return strings.Contains(name, "prism_") }

var lessonEvents = map[workflow.Trigger]Event{
	workflow.OnRefine: PlanRefined, workflow.OnReject: ReviewFinding,
	workflow.OnGap: VerifyGap, workflow.OnReopen: Reopened,
}

// ObserveLessons observes what a saved decision of the lifecycle teaches.
func (m *Memory) ObserveLessons(lessons []outside.Lesson) (err error) {
	for _, lesson := range lessons {
		o := Observation{Session: lesson.Item, Source: FromLifecycle, Event: lessonEvents[lesson.Event], Text: lesson.Text}
		if lesson.Event == workflow.OnAccept {
			o.Event, o.Text = StoryVerified, encode(Topic{Text: lesson.Topic.Text, Files: lesson.Topic.Files})
		}
		err = errors.Join(err, m.Observe(o))
	}
	return cmp.Or(err, m.extractIfDue())
}

package assistant

import (
	"context"
	"errors"
	"strings"
	"sync"

	"prism/internal/fault"
)

// Kind says what an Event is.
type Kind int

// The kinds of event.
const (
	// Said and Thought are pieces of a reply, which Replied ends.
	Said Kind = iota
	Thought
	Replied
	// Began and Ended bracket a tool call. One that is refused only ends.
	Began
	Ended
	// Typed is a user's message, Document is Markdown, and Output is a command's.
	Typed
	Document
	Output
	Heading
	Notice
	Problem
	// Busy says what is going on while there is nothing else to show.
	Busy
	// Changed carries the Status.
	Changed
)

// Event is something to show. Its texts may come from a model or a file, and are not yet harmless.
type Event struct {
	Kind Kind
	Text string
	// Tool and Subject name a call, and Agent the subagent that made it. Diff is an edit that nobody has seen yet.
	Tool, Subject, Agent, Diff string
	Failed                     bool
	Status                     Status
}

// Status is what a status line shows.
type Status struct {
	Model                 string
	Turns, Tokens, Window int
	USD                   float64
	// Mode is set while the writing tools are off.
	Mode string
}

// Choice is an answer that one key gives.
type Choice struct{ Key, Label string }

// Question is for the person. Without choices it takes a text. Declining it gives the answer "".
type Question struct {
	// Detail is Markdown, shown before the question.
	Detail, Text, Warning string
	Choices               []Choice
	// Secret keeps the answer off the screen.
	Secret bool
}

var errNobody = errors.New("there is nobody to ask")

// UI is the person's side of a conversation. Show may be called from several goroutines; questions come one at a time.
type UI interface {
	Show(Event)
	Ask(ctx context.Context, question Question) (string, error)
}

// Unattended is a UI with no person, which passes on one event at a time.
func Unattended(show func(Event)) UI { return &unattended{show: show} }

type unattended struct {
	mu   sync.Mutex
	show func(Event)
}

func (u *unattended) Show(event Event) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.show(event)
}

func (*unattended) Ask(context.Context, Question) (string, error) { return "", errNobody }

// toolCallsOnly shows an agent's tool calls, and not its words, which are for whoever started it.
type toolCallsOnly struct {
	UI
	agent string
}

func (u toolCallsOnly) Show(event Event) {
	if event.Kind == Began || event.Kind == Ended || event.Kind == Notice {
		event.Agent = u.agent
		u.UI.Show(event)
	}
}

// explain is an error with its remedy.
func explain(err error) string {
	lines := []string{err.Error()}
	if refusal, is := errors.AsType[*fault.Refusal](err); is {
		for _, problem := range refusal.Problems {
			lines = append(lines, "- "+problem.Message)
		}
		lines = append(lines, "Next: "+refusal.Remedy)
	} else if failure, is := errors.AsType[*fault.Failure](err); is {
		lines = append(lines, "Next: "+failure.Remedy)
	}
	return strings.Join(lines, "\n")
}

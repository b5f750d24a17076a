package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"prism/internal/dialogue"
	"prism/internal/engine"
	"prism/internal/prose"
	"prism/internal/worker"
	"prism/lifecycle"
	"prism/lifecycle/view"
	"prism/pack"
	"prism/story"
)

// Action is what the pack's root for direct use does next.
type Action string

// The actions.
const (
	RunRole Action = "role"
	Ask     Action = "ask"
	Stop    Action = "stop"
)

// Direction is Relay's answer to the pack.
type Direction struct {
	Action Action `json:"action"`
	// Text is the message for a Role, or else what to show the person.
	Text string `json:"text"`
	// Resume is the command that goes on, should Callee run out of rounds.
	Resume string `json:"resume"`
	// Memo comes back with the reply.
	Memo string `json:"memo"`
}

// relayMemo is what Callee keeps for a run between two rounds.
type relayMemo struct {
	runState
	ID    string    `json:"id"`
	Asked view.Step `json:"asked"`
}

// Relay is one round of a run in which Callee does the looping. With no memo the text is a request or
// an ID. After that it is the reply to the previous Direction.
func Relay(ctx context.Context, e *engine.Engine, previous, text string) (Direction, error) {
	e.Wait = engine.Forever // a reply is judged only once its checks have ended
	var m relayMemo
	if err := m.load(ctx, e, previous, text); err != nil {
		return Direction{}, err
	}
	direction := Direction{Action: Stop, Resume: m.Resume}
	step, err := m.drive(ctx, e, m.ID, stepHandlers{
		showCriteria: true,
		work: func(step view.Step) (bool, error) {
			request, err := m.requestFor(ctx, e, step)
			direction.Action, direction.Text = RunRole, pack.Envelope(step, request.Prompt())
			return false, err
		},
		ask: func(step view.Step) (bool, error) {
			if step.State == view.Input {
				direction.Action, direction.Text = Ask, prose.Harmless(strings.Join(step.Questions, "\n"))
			}
			return false, nil
		},
	})
	if err != nil {
		return Direction{}, err
	}
	if direction.Action == Stop {
		direction.Text = step.Brief
		if step.State != view.Finished {
			direction.Text += "\n\n" + Continuation(step, m.Resume)
		}
	}
	m.Asked = view.Step{State: step.State, Workflow: step.Workflow, Step: step.Step, Ticket: step.Ticket}
	encoded, err := json.Marshal(m)
	direction.Memo = string(encoded)
	return direction, err
}

// load restores the run from its previous memo, and takes the text.
func (m *relayMemo) load(ctx context.Context, e *engine.Engine, previous, text string) (err error) {
	if previous == "" {
		if m.ID = text; !IsID(text) {
			m.ID, _, err = Open(ctx, e, story.Full, text)
		}
		m.Resume = "callee agent run " + pack.DirectRoot + " --message " + m.ID
		return err
	}
	if err := json.Unmarshal([]byte(previous), m); err != nil || engine.Catalog.Named(m.Asked.Workflow) == nil {
		return fmt.Errorf("%.40q is not a memo of Prism's", previous)
	}
	if m.Asked.State == view.Input {
		m.Visits = nil
		return dialogue.SubmitAnswers(ctx, e, m.Asked.Ticket, []string{text})
	}
	flow, definition := engine.Definition(m.Asked)
	schema, err := json.Marshal(lifecycle.Schema(flow, definition))
	if err == nil {
		_, err = m.takeReply(ctx, e, worker.Callee, worker.Extract([]byte(text), schema), nil)
	}
	return err
}

// Continuation tells a person how to go on from a step at which a run has stopped.
func Continuation(step view.Step, resume string) string {
	switch step.State {
	case view.AtGate:
		return "For changes: `prism refine " + step.ID + " FEEDBACK`. After either, continue with: " + resume
	case view.Input:
		return "On a terminal this command asks the questions itself. " +
			"Otherwise submit the answers, and then continue with: " + resume
	default:
		return "Then continue with: " + resume
	}
}

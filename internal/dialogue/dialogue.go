// Package dialogue puts a gate or a step's questions to a person, and carries out what they answer.
// A terminal and the chat differ only in how they ask.
package dialogue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"prism/internal/fault"
	"prism/lifecycle"
	"prism/lifecycle/brief"
	"prism/lifecycle/view"
)

// Choice is what a person can do at a gate.
type Choice int

// The choices.
const (
	Leave Choice = iota
	Approve
	Refine
	ShowWhole
)

// Person is someone who can be asked.
type Person interface {
	// Choose shows the plan, unless that is empty, and asks what to do about it.
	Choose(ctx context.Context, plan, question string) (Choice, error)
	// Feedback asks what should change in a plan. It is empty if they have changed their mind.
	Feedback(ctx context.Context, question string) (string, error)
	// Answer asks one of a step's questions. It is empty if they leave the questions for later.
	Answer(ctx context.Context, question string) (string, error)
	// Approve records their approval, since only the one who asked knows how they gave it.
	Approve(ctx context.Context, gate view.Step) (view.Step, error)
	// Notify tells them something that needs no answer.
	Notify(text string)
}

// Engine is what a dialogue needs of the engine.
type Engine interface {
	Inspect(ctx context.Context, id string, read func(lifecycle.Query) error) error
	Refine(ctx context.Context, id, feedback string) (view.Step, error)
	Submit(ctx context.Context, ticket string, artifact []byte) (view.Step, error)
}

// Outcome is how a dialogue ended.
type Outcome int

// The outcomes.
const (
	// Unanswered means that the person left it for later, and nothing has changed.
	Unanswered Outcome = iota
	Answered
	// Outdated means that the item changed while they were reading, so their answer was not taken.
	Outdated
)

// Ask puts to a person whatever a step waits for: its questions, or its gate.
func Ask(ctx context.Context, e Engine, person Person, step view.Step) (outcome Outcome, err error) {
	if step.State == view.Input {
		outcome, err = askQuestions(ctx, e, person, step)
	} else {
		_, outcome, err = AtGate(ctx, e, person, step)
	}
	refusal, refused := errors.AsType[*fault.Refusal](err)
	if refused && (refusal.Code == fault.StaleDigest || refusal.Code == fault.StaleTicket) {
		person.Notify(step.ID + " has changed since it was shown.")
		return Outdated, nil
	}
	return outcome, err
}

// AtGate shows a plan, and asks until the person approves it, sends it back or leaves it.
// It returns the step that follows, which is the gate itself if they leave it.
func AtGate(ctx context.Context, e Engine, person Person, gate view.Step) (view.Step, Outcome, error) {
	plan := brief.GateAtPrompt(gate)
	for {
		choice, err := person.Choose(ctx, plan, "Approve plan "+gate.Digest+"?")
		if err != nil {
			return gate, Unanswered, err
		}
		plan = ""
		switch choice {
		case Leave:
			return gate, Unanswered, nil
		case Approve:
			next, err := person.Approve(ctx, gate)
			return next, outcomeOf(err), err
		case Refine:
			var feedback string
			if feedback, err = person.Feedback(ctx, "What should change?"); feedback != "" {
				next, err := e.Refine(ctx, gate.ID, feedback)
				return next, outcomeOf(err), err
			}
		case ShowWhole:
			err = e.Inspect(ctx, gate.ID, func(q lifecycle.Query) error {
				plan = q.Document()
				return nil
			})
		}
		if err != nil {
			return gate, Unanswered, err
		}
	}
}

func askQuestions(ctx context.Context, e Engine, person Person, step view.Step) (Outcome, error) {
	var answers []string
	for i, question := range step.Questions {
		answer, err := person.Answer(ctx, fmt.Sprintf("%d/%d %s", i+1, len(step.Questions), question))
		if answer == "" {
			return Unanswered, err
		}
		answers = append(answers, answer)
	}
	err := SubmitAnswers(ctx, e, step.Ticket, answers)
	return outcomeOf(err), err
}

// SubmitAnswers hands in a person's answers to the questions of a ticket.
func SubmitAnswers(ctx context.Context, e Engine, ticket string, answers []string) error {
	artifact, err := json.Marshal(map[string][]string{"answers": answers})
	if err == nil {
		_, err = e.Submit(ctx, ticket, artifact)
	}
	return err
}

// outcomeOf is that of an answer which the engine took with this error.
func outcomeOf(err error) Outcome {
	if err != nil {
		return Unanswered
	}
	return Answered
}

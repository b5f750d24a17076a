package dialogue

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"prism/internal/fault"
	"prism/lifecycle"
	"prism/lifecycle/view"
)

// script plays both the person and the engine, and notes all that is asked of either.
type script struct {
	choices []Choice
	texts   []string
	// refusal is the engine's answer to everything.
	refusal error
	log     []string
}

func (s *script) Choose(_ context.Context, plan, question string) (choice Choice, _ error) {
	if plan != "" {
		s.log = append(s.log, "shown the plan")
	}
	s.log = append(s.log, question)
	choice, s.choices = s.choices[0], s.choices[1:]
	return choice, nil
}

func (s *script) Answer(_ context.Context, question string) (text string, _ error) {
	s.log = append(s.log, question)
	text, s.texts = s.texts[0], s.texts[1:]
	return text, nil
}

func (s *script) Feedback(ctx context.Context, question string) (string, error) {
	return s.Answer(ctx, question)
}

func (s *script) Notify(text string) { s.log = append(s.log, text) }

func (s *script) called(what string) (view.Step, error) {
	s.log = append(s.log, what)
	return view.Step{}, s.refusal
}

func (s *script) Approve(_ context.Context, gate view.Step) (view.Step, error) {
	return s.called("approve " + gate.Digest)
}

func (s *script) Refine(_ context.Context, id, feedback string) (view.Step, error) {
	return s.called("refine " + id + ": " + feedback)
}

func (s *script) Submit(_ context.Context, ticket string, artifact []byte) (view.Step, error) {
	return s.called("submit " + ticket + " " + string(artifact))
}

func (s *script) Inspect(_ context.Context, id string, _ func(lifecycle.Query) error) error {
	_, err := s.called("inspect " + id)
	return err
}

func TestAsk(t *testing.T) {
	gate := view.Step{ID: "p-1", State: view.AtGate, Digest: "abc", Gate: &view.Gate{}}
	questions := view.Step{ID: "p-1", State: view.Input, Ticket: "t", Questions: []string{"Who?", "Why?"}}
	const shown, asked, changed = "shown the plan", "Approve plan abc?", "p-1 has changed since it was shown."
	broken := errors.New("the store is gone")
	for name, test := range map[string]struct {
		step    view.Step
		script  script
		outcome Outcome
		err     error
		log     []string
	}{
		"approved": {
			step: gate, script: script{choices: []Choice{Approve}},
			outcome: Answered, log: []string{shown, asked, "approve abc"},
		},
		"left": {
			step: gate, script: script{choices: []Choice{Leave}},
			outcome: Unanswered, log: []string{shown, asked},
		},
		"refined, after no feedback at first": {
			step: gate, script: script{choices: []Choice{Refine, Refine}, texts: []string{"", "less"}},
			outcome: Answered,
			log:     []string{shown, asked, "What should change?", asked, "What should change?", "refine p-1: less"},
		},
		"the whole plan cannot be read": {
			step: gate, script: script{choices: []Choice{ShowWhole}, refusal: broken},
			outcome: Unanswered, err: broken, log: []string{shown, asked, "inspect p-1"},
		},
		"the approval fails": {
			step: gate, script: script{choices: []Choice{Approve}, refusal: broken},
			outcome: Unanswered, err: broken, log: []string{shown, asked, "approve abc"},
		},
		"the plan changed meanwhile": {
			step: gate, script: script{choices: []Choice{Approve}, refusal: &fault.Refusal{Code: fault.StaleDigest}},
			outcome: Outdated, log: []string{shown, asked, "approve abc", changed},
		},
		"all questions answered": {
			step: questions, script: script{texts: []string{"me", "so"}},
			outcome: Answered, log: []string{"1/2 Who?", "2/2 Why?", `submit t {"answers":["me","so"]}`},
		},
		"questions left half way": {
			step: questions, script: script{texts: []string{"me", ""}},
			outcome: Unanswered, log: []string{"1/2 Who?", "2/2 Why?"},
		},
		"the questions changed meanwhile": {
			step: questions, script: script{texts: []string{"me", "so"}, refusal: &fault.Refusal{Code: fault.StaleTicket}},
			outcome: Outdated, log: []string{"1/2 Who?", "2/2 Why?", `submit t {"answers":["me","so"]}`, changed},
		},
	} {
		t.Run(name, func(t *testing.T) {
			outcome, err := Ask(t.Context(), &test.script, &test.script, test.step)
			assert.Equal(t, test.err, err)
			assert.Equal(t, test.outcome, outcome)
			assert.Equal(t, test.log, test.script.log)
		})
	}
}

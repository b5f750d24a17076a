package workcmd

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"prism/internal/cli/command"
	"prism/internal/cli/term"
	"prism/internal/dialogue"
	"prism/internal/engine"
	"prism/internal/prose"
	"prism/internal/runner"
	"prism/internal/worker"
	"prism/lifecycle/view"
)

// runScreen is a person's view of a run. Progress goes to stderr, so that stdout holds only the result.
type runScreen struct {
	*command.Env
	run      *runner.Runner
	keyboard *term.Keyboard
	// declined is set when the person was asked, and left it for later.
	declined bool
}

func (s *runScreen) Note(text string) { _ = s.Write(s.Err, text) } // a run outlives a closed stderr

func (s *runScreen) Working(turn runner.Turn) {
	var soFar string
	if used := usageText(s.run.Spent); used != "" {
		soFar = used + " so far"
	}
	s.Progress.Set(joinWithDots(turnLine(turn), soFar))
}

func (s *runScreen) Worked(turn runner.Turn) {
	s.Note(fmt.Sprintf("%s: %.200s", joinWithDots(turnLine(turn), usageText(turn.Cost)), prose.Cell(turn.Summary)))
}

func turnLine(turn runner.Turn) string {
	step, name := turn.Step, string(turn.Step.Step)
	if step.Task != "" {
		name += fmt.Sprintf(", Task %d of %d", step.Closed+1, step.Total)
	}
	return prose.Cell(joinWithDots(step.ID, name, turn.Worker, time.Since(turn.Began).Truncate(time.Second).String()))
}

func usageText(cost worker.Cost) string {
	var tokens, dollars string
	if count := cost.InputTokens + cost.OutputTokens; count >= 10_000 {
		tokens = fmt.Sprintf("%dk tokens", count/1000)
	} else if count > 0 {
		tokens = fmt.Sprintf("%d tokens", count)
	}
	if cost.USD > 0 {
		dollars = fmt.Sprintf("$%.2f", cost.USD)
	}
	return joinWithDots(tokens, dollars)
}

func joinWithDots(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// totals says what the run has used, and returns that for its JSON.
func (s *runScreen) totals(resume string) runTotals {
	if used := usageText(s.run.Spent); used != "" {
		s.Note("This run: " + used)
	}
	return runTotals{s.run.Steps, s.run.Spent, resume}
}

func (s *runScreen) Ask(ctx context.Context, step view.Step) (dialogue.Outcome, error) {
	present := term.IsTerminal(s.In) && term.IsTerminal(s.Err) && !s.JSON && engine.RequirePerson("") == nil
	if !present {
		return dialogue.Unanswered, nil
	}
	if s.keyboard == nil {
		s.keyboard = term.NewKeyboard(s.In, ctx.Done())
	}
	s.Progress.Clear()
	fmt.Fprint(s.Err, "\a\n") // they may have looked away for a long time
	if step.State == view.Input {
		s.Note("# " + step.ID + " · questions\nAnswer each on one line, or press Enter if you do not know.")
	} else {
		s.keyboard.DiscardTypeahead() // what was typed before the plan was shown is no answer to it
	}
	e := s.run.Engine
	outcome, err := dialogue.Ask(ctx, e, newTerminalPerson(s.Env, e, s.keyboard, signing{}), step)
	s.declined = outcome == dialogue.Unanswered
	if outcome == dialogue.Answered {
		fmt.Fprintln(s.Err)
	}
	return outcome, err
}

package command

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"prism/internal/check"
	"prism/internal/cli/term"
	"prism/internal/prose"
	"prism/lifecycle/view"
)

// Show prints a result as JSON or as text, whichever was asked for.
func Show[T any](env *Env, value T, text string) error {
	if env.JSON {
		return env.PrintJSON(value)
	}
	return env.Write(env.Out, text)
}

// PrintJSON prints a value on stdout.
func (env *Env) PrintJSON(value any) error {
	env.Progress.Clear()
	encoder := json.NewEncoder(env.Out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Write is the way out for all text, so nothing that an agent wrote can control the terminal.
func (env *Env) Write(w io.Writer, text string) error {
	env.Progress.Clear()
	text = prose.Harmless(strings.TrimRight(text, "\n"))
	if term.IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" {
		text = term.Highlight(text)
	}
	_, err := fmt.Fprintln(w, text)
	return err
}

// ShowStep prints a step for an agent.
func (env *Env) ShowStep(step view.Step, err error) error {
	if err != nil {
		return err
	}
	step = env.InConversation(step)
	return Show(env, step, step.Brief+"\n\n"+step.Instruction)
}

// ShowToPerson prints the step that follows a person's command. A brief is for the agent, so on a
// terminal it gives way to a line that says how to hand over.
func (env *Env) ShowToPerson(step view.Step, err error) error {
	if err != nil {
		return err
	}
	text := step.Brief
	if term.IsTerminal(env.Out) && step.State == view.Working {
		text = fmt.Sprintf("\n%s is now at %s. Tell your agent to go on, or to run:\n  prism lifecycle next %s",
			step.ID, step.Label(), step.ID)
	}
	return Show(env, step, text)
}

func (env *Env) showActivity(activity check.Activity) {
	const longestCommand = 45
	elapsed := time.Since(activity.Since).Truncate(time.Second)
	env.Progress.Set(fmt.Sprintf("%s %s: %.*s", elapsed, activity.Stage, longestCommand, prose.Cell(activity.Command)))
}

// BatchResult is the JSON of a finished batch.
type BatchResult struct {
	State    view.State          `json:"state"`
	Outcomes []view.BatchOutcome `json:"outcomes"`
}

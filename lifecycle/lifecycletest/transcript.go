package lifecycletest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/lifecycle"
	"prism/lifecycle/view"
)

// RunTranscripts plays each file under testdata on a world of its own, and compares what every command prints.
// `go test -rewrite` writes that into the files instead. commands.go lists the commands.
func RunTranscripts(t *testing.T, catalog lifecycle.Catalog) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		s := &session{World: New(catalog)}
		datadriven.RunTest(t, path, func(t *testing.T, entry *datadriven.TestData) string {
			s.input, s.args, s.options = entry.Input, nil, map[string][]string{}
			for _, arg := range entry.CmdArgs {
				if arg.Vals != nil || slices.Contains(flags, arg.Key) {
					s.options[arg.Key] = append([]string{}, arg.Vals...)
				} else {
					s.args = append(s.args, arg.Key)
				}
			}
			run := commands[entry.Cmd]
			if run == nil {
				entry.Fatalf(t, "%s is not a command", entry.Cmd)
			}
			return cmp.Or(run(s), "ok")
		})
	})
}

// flags are the options that take no value. "brief" prints a step's text as well as its first line.
var flags = []string{"brief", "worker", "criteria", "signed", "restart"}

// session is a transcript being played.
type session struct {
	*World
	// shown holds every step so far. A command is about the last one's item, unless it has `id=`.
	shown []view.Step
	batch *view.Batch

	// The current command's.
	input   string
	args    []string
	options map[string][]string
}

func (s *session) has(option string) bool { return s.options[option] != nil }

func (s *session) option(name string) string { return strings.Join(s.options[name], ",") }

// step is the last that was shown or, with `ago=N`, the Nth before it.
func (s *session) step() view.Step {
	ago := 0
	_, _ = fmt.Sscan(s.option("ago"), &ago) // most commands have none
	if len(s.shown) == 0 {
		return view.Step{}
	}
	return s.shown[len(s.shown)-1-ago]
}

func (s *session) id() string { return cmp.Or(s.option("id"), s.step().ID) }

func (s *session) send(event lifecycle.Event) string { return s.print(s.Send(s.id(), event)) }

func (s *session) print(step view.Step, refusal *fault.Refusal) string {
	if refusal != nil {
		return refusalText(refusal)
	}
	s.shown = append(s.shown, step)
	if !s.has("brief") {
		return stepLine(step)
	}
	return prose.Join("\n", stepLine(step), step.Brief, step.Instruction)
}

func stepLine(step view.Step) string {
	line := fmt.Sprintf("%s: %s at %s (%s)",
		step.ID, step.State, step.Label(), prose.Join(", ", step.Phase, step.Progress()))
	for _, field := range [][2]string{
		{"story", step.Story}, {"ticket", step.Ticket}, {"digest", step.Digest}, {"standing", string(step.Standing)},
		{"failures", strings.TrimLeft(fmt.Sprint(step.Failures), "0")}, {"may run", strings.Join(step.Checks, "; ")},
	} {
		if field[1] != "" {
			line += ", " + field[0] + " " + field[1]
		}
	}
	if step.Blocker != "" {
		line += "\n  " + step.Blocker + "\n  next: " + step.Remedy
	}
	return line
}

func refusalText(refusal *fault.Refusal) string {
	if refusal == ErrCrash {
		return "killed"
	}
	text := fmt.Sprintf("refused (%s): %s\n", refusal.Code, refusal.Message)
	for _, problem := range refusal.Problems {
		text += "- " + problem.String() + "\n"
	}
	return text + "  next: " + refusal.Remedy
}

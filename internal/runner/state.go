package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/typed"
	"prism/internal/worker"
	"prism/lifecycle"
	"prism/lifecycle/change"
	"prism/lifecycle/view"
)

// The bounds of a run. docs/run.md states them.
const (
	// mostWastedReplies counts replies in a row that come to nothing.
	mostWastedReplies = 3
	// mostVisits counts how often one step comes up while no person has a say.
	mostVisits = 8
	// quotedReply is how much of a refused reply goes back to the worker.
	quotedReply = 32 << 10
)

// worthAnotherTry are the refusals after which a worker's next reply may be taken.
var worthAnotherTry = []fault.Code{fault.InvalidArtifact, fault.StaleTicket, fault.TreeChanged, fault.ItemBlocked}

// runState is what a run remembers from one step to the next. Losing it loses no work.
type runState struct {
	// Resume is the command that goes on after a stop.
	Resume        string          `json:"resume"`
	Ticket        string          `json:"ticket,omitempty"`
	Handover      engine.Handover `json:"handover"`
	Visits        map[string]int  `json:"visits,omitempty"`
	WastedReplies int             `json:"misses,omitempty"`
	// correction is added to the next brief, if that is for the same ticket.
	correction string
}

// replyResult is what came of a reply.
type replyResult struct {
	// summary says it in a few words.
	summary string
	// undone lists what the worker should not have done.
	undone []string
}

// requestFor makes the request for a step.
func (s *runState) requestFor(
	ctx context.Context, e *engine.Engine, step view.Step,
) (request worker.Request, err error) {
	place := step.ID + " " + step.Label()
	if s.Visits[place] >= mostVisits {
		return request, &fault.Refusal{
			Code: fault.ItemBlocked, Remedy: s.Resume,
			Message: fmt.Sprintf("%s has come up %d times in this run. See why with `prism lifecycle next %s`, "+
				"and change the plan with `prism refine` if it is at fault",
				place, mostVisits, step.ID),
		}
	}
	if s.Visits == nil {
		s.Visits = map[string]int{}
	}
	s.Visits[place]++
	if step.Ticket == s.Ticket {
		step.Brief += s.correction
	}
	s.Ticket, s.correction = step.Ticket, ""
	flow, definition := engine.Definition(step)
	request = worker.Request{Brief: step.Brief, Step: &step, Access: worker.ReadOnly, Dir: e.Project, Checks: step.Checks}
	if definition.Edits() {
		request.Access = worker.Write
	}
	if request.Schema, err = json.Marshal(lifecycle.Schema(flow, definition)); err == nil {
		s.Handover, err = e.HandOver(ctx, step)
	}
	return request, err
}

// takeReply takes a worker's reply, or its failure. Without an error, the run can go on.
func (s *runState) takeReply(
	ctx context.Context, e *engine.Engine, name string, artifact []byte, failure error,
) (result replyResult, err error) {
	undone, edited, err := e.TakeBack(ctx, s.Handover)
	result.undone = undone
	switch {
	case err != nil:
		return result, err
	case len(edited) > 0:
		return result, s.refuseEdits(name, edited)
	case failure != nil:
		result.summary = failure.Error()
		failure = fmt.Errorf("%w\nNothing is lost. The worker's output is in %s", failure, e.Local.Path(logFile))
		return result, s.countWasted(&fault.Failure{Err: failure, Remedy: s.Resume})
	}
	e.Actor = name
	_, err = e.Submit(ctx, s.Ticket, artifact)
	e.Actor = ""
	refusal, refused := errors.AsType[*fault.Refusal](err)
	switch {
	case err == nil:
		s.WastedReplies, result.summary = 0, summarize(artifact)
	case !refused:
		return result, err
	case refusal.Code == fault.CheckFailed: // the next brief has the output
		s.WastedReplies, result.summary = 0, "the check failed: "+refusal.Problems[0].Path
	case slices.Contains(worthAnotherTry, refusal.Code):
		result.summary, s.correction = "refused: "+refusal.Message, correction(refusal, artifact)
		if len(refusal.Problems) > 0 {
			result.summary = "refused: " + refusal.Problems[0].String()
		}
		last := *refusal
		last.Remedy = s.Resume
		last.Message = fmt.Sprintf("%d replies in a row from %s came to nothing. The last: %s",
			mostWastedReplies, name, refusal.Message)
		return result, s.countWasted(&last)
	default:
		return result, err
	}
	return result, nil
}

// countWasted counts a reply that came to nothing, and returns its error if that was the last chance.
func (s *runState) countWasted(err error) error {
	if s.WastedReplies++; s.WastedReplies < mostWastedReplies {
		return nil
	}
	return err
}

// refuseEdits is the refusal for a worker that edited files in a step that was only to read.
func (s *runState) refuseEdits(name string, edited []change.FileDiff) error {
	const mostFiles = 20
	refusal := &fault.Refusal{
		Code: fault.TreeChanged, Remedy: s.Resume,
		Message: "files changed while " + name + " was only to read, so its reply was set aside. " +
			"Undo any of these edits that are not your own",
	}
	for _, file := range edited[:min(len(edited), mostFiles)] {
		size := fmt.Sprintf("+%d −%d", file.Added, file.Removed)
		refusal.Problems = append(refusal.Problems, fault.Problem{Path: file.Path, Message: size})
	}
	if more := len(edited) - mostFiles; more > 0 {
		refusal.Problems = append(refusal.Problems, fault.Problem{Message: fmt.Sprintf("and %d more", more)})
	}
	return refusal
}

// correction shows the next worker, who remembers nothing, the refused reply and what was wrong with it.
func correction(refusal *fault.Refusal, reply []byte) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n\n## An earlier reply was refused\n"+
		"Mend all of this, and reply with the whole artifact: %s.\n", refusal.Message)
	for _, problem := range refusal.Problems {
		fmt.Fprintln(&text, "-", problem)
	}
	quoted := prose.Head(string(reply), quotedReply)
	text.WriteString("\nThat reply was:\n> " + strings.ReplaceAll(strings.TrimSpace(quoted), "\n", "\n> "))
	return prose.Harmless(text.String())
}

// summarize says in a few words what an accepted artifact holds.
func summarize(artifact []byte) string {
	fields, _ := typed.Fields(artifact)
	questions, _ := fields["questions"].([]typed.Value)
	switch back, goesBack := fields["back"].(map[string]typed.Value); {
	case goesBack:
		return fmt.Sprintf("back to %v: %v", back["to"], back["reason"])
	case len(questions) > 0:
		return "has questions"
	case fields["verdict"] != nil:
		return fmt.Sprint(fields["verdict"])
	default:
		return "done"
	}
}

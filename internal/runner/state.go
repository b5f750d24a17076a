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
)

// The bounds of a run. docs/run.md states them.
const (
	// mostMisses counts replies in a row that come to nothing.
	mostMisses = 3
	// mostVisits counts how often one step comes up while no person has a say.
	mostVisits = 8
	// quotedReply is how much of a refused reply goes back to the worker.
	quotedReply = 32 << 10
)

// ledger is what a run remembers from one step to the next. Losing it loses no work.
type ledger struct {
	// Resume is the command that goes on after a stop.
	Resume   string          `json:"resume"`
	Ticket   string          `json:"ticket,omitempty"`
	Handover engine.Handover `json:"handover"`
	Visits   map[string]int  `json:"visits,omitempty"`
	Misses   int             `json:"misses,omitempty"`
	// correction is added to the next brief, if that is for the same ticket.
	correction string
}

// outcome is what came of a reply.
type outcome struct {
	// gist says it in a few words.
	gist string
	// undone lists what the worker should not have done.
	undone []string
}

// assign makes the request for a step.
func (l *ledger) assign(ctx context.Context, e *engine.Engine, step lifecycle.Step) (request worker.Request, err error) {
	place := step.ID + " " + step.Label()
	if l.Visits[place] >= mostVisits {
		return request, &fault.Refusal{
			Code: fault.ItemBlocked, Remedy: l.Resume,
			Message: fmt.Sprintf("%s has come up %d times in this run. See why with `prism lifecycle next %s`, and change the plan with `prism refine` if it is at fault",
				place, mostVisits, step.ID),
		}
	}
	if l.Visits == nil {
		l.Visits = map[string]int{}
	}
	l.Visits[place]++
	if step.Ticket == l.Ticket {
		step.Brief += l.correction
	}
	l.Ticket, l.correction = step.Ticket, ""
	flow, definition := engine.Definition(step)
	request = worker.Request{Brief: step.Brief, Step: &step, Access: worker.ReadOnly, Dir: e.Project, Checks: step.Checks}
	if definition.Edits() {
		request.Access = worker.Write
	}
	if request.Schema, err = json.Marshal(flow.Schema(definition)); err == nil {
		l.Handover, err = e.HandOver(ctx, step)
	}
	return request, err
}

// settle takes a worker's reply, or its failure. Without an error, the run can go on.
func (l *ledger) settle(ctx context.Context, e *engine.Engine, name string, artifact []byte, failure error) (result outcome, err error) {
	undone, edited, err := e.TakeBack(ctx, l.Handover)
	result.undone = undone
	switch {
	case err != nil:
		return result, err
	case len(edited) > 0:
		return result, l.trespass(name, edited)
	case failure != nil:
		result.gist = failure.Error()
		failure = fmt.Errorf("%w\nNothing is lost. The worker's output is in %s", failure, e.Local.Path(logFile))
		return result, l.miss(&fault.Failure{Err: failure, Remedy: l.Resume})
	}
	e.Actor = name
	_, err = e.Submit(ctx, l.Ticket, artifact)
	e.Actor = ""
	refusal, refused := errors.AsType[*fault.Refusal](err)
	switch {
	case err == nil:
		l.Misses, result.gist = 0, gist(artifact)
	case !refused:
		return result, err
	case refusal.Code == fault.CheckFailed: // the next brief has the output
		l.Misses, result.gist = 0, "the check failed: "+refusal.Problems[0].Path
	case slices.Contains([]fault.Code{fault.InvalidArtifact, fault.StaleTicket, fault.TreeChanged, fault.ItemBlocked}, refusal.Code):
		result.gist, l.correction = "refused: "+refusal.Message, correction(refusal, artifact)
		if len(refusal.Problems) > 0 {
			result.gist = "refused: " + refusal.Problems[0].String()
		}
		last := *refusal
		last.Message, last.Remedy = fmt.Sprintf("%d replies in a row from %s came to nothing. The last: %s", mostMisses, name, refusal.Message), l.Resume
		return result, l.miss(&last)
	default:
		return result, err
	}
	return result, nil
}

// miss counts a reply that came to nothing, and returns its error if that was the last chance.
func (l *ledger) miss(err error) error {
	if l.Misses++; l.Misses < mostMisses {
		return nil
	}
	return err
}

func (l *ledger) trespass(name string, edited []lifecycle.FileDiff) error {
	const mostFiles = 20
	refusal := &fault.Refusal{
		Code: fault.TreeChanged, Remedy: l.Resume,
		Message: "files changed while " + name + " was only to read, so its reply was set aside. Undo any of these edits that are not your own",
	}
	for _, file := range edited[:min(len(edited), mostFiles)] {
		refusal.Problems = append(refusal.Problems, fault.Problem{Path: file.Path, Message: fmt.Sprintf("+%d −%d", file.Added, file.Removed)})
	}
	if more := len(edited) - mostFiles; more > 0 {
		refusal.Problems = append(refusal.Problems, fault.Problem{Message: fmt.Sprintf("and %d more", more)})
	}
	return refusal
}

// correction shows the next worker, who remembers nothing, the refused reply and what was wrong with it.
func correction(refusal *fault.Refusal, reply []byte) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n\n## An earlier reply was refused\nMend all of this, and reply with the whole artifact: %s.\n", refusal.Message)
	for _, problem := range refusal.Problems {
		fmt.Fprintln(&text, "-", problem)
	}
	quoted := prose.Head(string(reply), quotedReply)
	text.WriteString("\nThat reply was:\n> " + strings.ReplaceAll(strings.TrimSpace(quoted), "\n", "\n> "))
	return prose.Harmless(text.String())
}

// gist says in a few words what an accepted artifact holds.
func gist(artifact []byte) string {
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

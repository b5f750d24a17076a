package engine

import (
	"context"
	"os"

	"prism/internal/fault"
	"prism/internal/local"
	"prism/lifecycle"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// runVariable names, in the environment of a worker of `prism run`, the project that it works for.
const runVariable = "PRISM_RUN"

var errInWorker = &fault.Refusal{
	Code: fault.WrongStep, Message: "a worker of `prism run` does not move an item by itself",
	Remedy: "end with the artifact as your reply",
}

// WorkerMark is the entry for the environment of this project's workers.
func (e *Engine) WorkerMark() string { return runVariable + "=" + local.Key(e.Project) }

func (e *Engine) inWorker() bool { return runVariable+"="+os.Getenv(runVariable) == e.WorkerMark() }

// Definition is that of a step which a workflow has given out.
func Definition(step view.Step) (*workflow.Workflow, workflow.Step) {
	flow := Catalog.Named(step.Workflow)
	definition, _ := flow.Step(step.Step)
	return flow, definition
}

// Begun is the ID of an open item that this request started, or "".
func (e *Engine) Begun(ctx context.Context, flow *workflow.Workflow, request string) (string, error) {
	issues, err := e.all(ctx)
	return Catalog.Begun(record.Snapshot{Issues: issues}, flow, request), err
}

// Handover is how things stood when a step was given to a worker.
type Handover struct {
	Item     string             `json:"item"`
	Baseline lifecycle.Baseline `json:"baseline"`
	// Tree is empty if the step may edit.
	Tree  string       `json:"tree,omitempty"`
	Scope change.Scope `json:"scope"`
}

// HandOver notes what a worker must not change in a step.
func (e *Engine) HandOver(ctx context.Context, step view.Step) (Handover, error) {
	f, handover := e.facts(ctx), Handover{Item: step.ID}
	err := f.inspect(step.ID, func(q lifecycle.Query) error {
		handover.Baseline = q.Baseline()
		if _, definition := Definition(step); !definition.Edits() {
			handover.Scope = q.Scope()
			handover.Tree = f.workTree(handover.Scope).Tree().ID
		}
		return nil
	})
	return handover, err
}

// TakeBack undoes what a worker had no right to do in Beads, and says what that was. It also returns the
// files that changed although the step was only to read. Those stay as they are: the edits may be a person's.
func (e *Engine) TakeBack(
	ctx context.Context, handover Handover,
) (undone []string, edited []change.FileDiff, err error) {
	f := e.facts(ctx)
	err = f.inspect(handover.Item, func(q lifecycle.Query) (err error) {
		undone = q.Breaches(handover.Baseline)
		if handover.Tree != "" {
			edited, err = e.Repo.Diff(ctx, handover.Tree, f.workTree(handover.Scope).Tree().ID)
		}
		return err
	})
	if len(undone) > 0 && err == nil {
		_, err = e.decide(e.facts(ctx), handover.Item, handover.Baseline)
	}
	return undone, edited, err
}

// StopChecks ends the checks that run for an item. That costs it no attempt.
func (e *Engine) StopChecks(id string) error { return e.runner().Stop(id) }

package engine

import (
	"context"
	"errors"

	"prism/internal/fault"
	"prism/internal/local"
	"prism/lifecycle"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

const batchFile = "batch"

// Epics advances the batch of all open Epics. It returns the agent's next step or, once every Epic has
// been visited, the finished batch. restart takes a new snapshot.
func (e *Engine) Epics(ctx context.Context, restart bool) (view.Step, *view.Batch, error) {
	batch, running := local.Read[view.Batch](e.Local, batchFile)
	if restart || !running {
		var err error
		if batch, err = e.newBatch(ctx); err != nil {
			return view.Step{}, nil, err
		}
	}
	if len(batch.Epics) == 0 && !running {
		return view.Step{}, &batch, nil
	}
	next, hasWork, err := e.advanceBatch(ctx, &batch, func(string) error { return local.Write(e.Local, batchFile, batch) })
	switch {
	case err != nil:
		return view.Step{}, nil, err
	case hasWork:
		return next, nil, local.Write(e.Local, batchFile, batch)
	default:
		return view.Step{}, &batch, e.Local.Remove(batchFile)
	}
}

// EachEpic has every open Epic advanced in turn, and returns how each ended.
func (e *Engine) EachEpic(ctx context.Context, advance func(id string) error) (*view.Batch, error) {
	batch, err := e.newBatch(ctx)
	for hasWork := true; hasWork && err == nil; {
		_, hasWork, err = e.advanceBatch(ctx, &batch, func(id string) error {
			if err := e.Inspect(ctx, id, func(q lifecycle.Query) error { return q.InBatch().OrNil() }); err != nil {
				return err
			}
			return advance(id)
		})
	}
	return &batch, err
}

// advanceBatch visits the Epics that remain until one has work for an agent, and returns that step.
// A refusal, whether of beforeVisit or of the visit, ends that visit only.
func (e *Engine) advanceBatch(
	ctx context.Context, batch *view.Batch, beforeVisit func(id string) error,
) (next view.Step, hasWork bool, err error) {
	for batch.Current() != "" {
		var own view.Step
		if err = beforeVisit(batch.Current()); err == nil {
			own, next, err = e.visit(ctx, batch.Current())
		}
		if refusal, isRefusal := errors.AsType[*fault.Refusal](err); isRefusal {
			batch.Fail(refusal)
		} else if err != nil {
			return view.Step{}, false, err
		} else if batch.Visit(own, next) {
			return next, true, nil
		}
	}
	return view.Step{}, false, nil
}

func (e *Engine) newBatch(ctx context.Context) (view.Batch, error) {
	issues, err := e.all(ctx)
	return Catalog.NewBatch(record.Snapshot{Issues: issues}), err
}

// visit returns an Epic's own step, and the next step within it.
func (e *Engine) visit(ctx context.Context, id string) (own, next view.Step, err error) {
	look := func(q lifecycle.Query) error {
		own = q.Overview()[0]
		return q.InBatch().OrNil()
	}
	if err = e.Inspect(ctx, id, look); err == nil {
		next, err = e.Next(ctx, id, lifecycle.Look{})
	}
	if err == nil {
		err = e.Inspect(ctx, id, look)
	}
	return own, next, err
}

// withinBatch sends the agent on to the next Epic when the batch's current one has come to a stop.
func (e *Engine) withinBatch(step view.Step) view.Step {
	batch, _ := local.Read[view.Batch](e.Local, batchFile)
	current := batch.Current()
	if current != "" && (step.ID == current || step.Epic == current) && step.State != view.Working &&
		step.State != view.Running {
		step.Instruction = "Agent: this Epic stops here, and the batch goes on. Run `prism lifecycle epics`."
	}
	return step
}

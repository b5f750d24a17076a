package engine

import (
	"context"
	"errors"

	"prism/internal/fault"
	"prism/internal/local"
	"prism/lifecycle"
)

const batchFile = "batch"

// Epics advances the batch of all open Epics. It returns the agent's next step or, once every Epic has
// been visited, the finished batch. restart takes a new snapshot.
func (e *Engine) Epics(ctx context.Context, restart bool) (lifecycle.Step, *lifecycle.Batch, error) {
	batch, running := local.Read[lifecycle.Batch](e.Local, batchFile)
	if restart || !running {
		var err error
		if batch, err = e.newBatch(ctx); err != nil {
			return lifecycle.Step{}, nil, err
		}
	}
	if len(batch.Epics) == 0 && !running {
		return lifecycle.Step{}, &batch, nil
	}
	next, hasWork, err := e.advanceBatch(ctx, &batch, func(string) error { return local.Write(e.Local, batchFile, batch) })
	switch {
	case err != nil:
		return lifecycle.Step{}, nil, err
	case hasWork:
		return next, nil, local.Write(e.Local, batchFile, batch)
	default:
		return lifecycle.Step{}, &batch, e.Local.Remove(batchFile)
	}
}

// EachEpic has every open Epic advanced in turn, and returns how each ended.
func (e *Engine) EachEpic(ctx context.Context, advance func(id string) error) (*lifecycle.Batch, error) {
	batch, err := e.newBatch(ctx)
	for hasWork := true; hasWork && err == nil; {
		_, hasWork, err = e.advanceBatch(ctx, &batch, func(id string) error {
			if err := e.Inspect(ctx, id, func(view lifecycle.View) error { return refused(view.InBatch()) }); err != nil {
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
	ctx context.Context, batch *lifecycle.Batch, beforeVisit func(id string) error,
) (next lifecycle.Step, hasWork bool, err error) {
	for batch.Current() != "" {
		var own lifecycle.Step
		if err = beforeVisit(batch.Current()); err == nil {
			own, next, err = e.visit(ctx, batch.Current())
		}
		if refusal, isRefusal := errors.AsType[*fault.Refusal](err); isRefusal {
			batch.Fail(refusal)
		} else if err != nil {
			return lifecycle.Step{}, false, err
		} else if batch.Visit(own, next) {
			return next, true, nil
		}
	}
	return lifecycle.Step{}, false, nil
}

func (e *Engine) newBatch(ctx context.Context) (lifecycle.Batch, error) {
	issues, err := e.all(ctx)
	return lifecycle.Batch{Epics: Catalog.OpenEpics(lifecycle.Snapshot{Issues: issues}), Outcomes: []lifecycle.BatchOutcome{}}, err
}

// visit returns an Epic's own step, and the next step within it.
func (e *Engine) visit(ctx context.Context, id string) (own, next lifecycle.Step, err error) {
	look := func(view lifecycle.View) error {
		own = view.Overview()[0]
		return refused(view.InBatch())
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
func (e *Engine) withinBatch(step lifecycle.Step) lifecycle.Step {
	batch, _ := local.Read[lifecycle.Batch](e.Local, batchFile)
	current := batch.Current()
	if current != "" && (step.ID == current || step.Epic == current) && step.State != lifecycle.Working && step.State != lifecycle.Running {
		step.Instruction = "Agent: this Epic stops here, and the batch goes on. Run `prism lifecycle epics`."
	}
	return step
}

package runner

import (
	"context"

	"prism/internal/engine"
	"prism/lifecycle"
	"prism/lifecycle/view"
)

// stepHandlers are what differs between a run that calls its own workers and one that Callee loops.
// Each reports whether the step is dealt with, so that the next one can follow.
type stepHandlers struct {
	// work takes a step that is for a worker, and ask one that waits for a person.
	work, ask func(view.Step) (dealtWith bool, err error)
	// showCriteria makes a gate lead with the acceptance criteria.
	showCriteria bool
}

// drive hands an item's steps to the handlers, and returns the first one that is not dealt with.
func (s *runState) drive(ctx context.Context, e *engine.Engine, id string, on stepHandlers) (view.Step, error) {
	e.Wait = engine.Forever
	for {
		step, err := e.Next(ctx, id, lifecycle.Look{Worker: true, Criteria: on.showCriteria})
		if err != nil {
			return step, err
		}
		goOn := false
		switch step.State {
		case view.Working:
			goOn, err = on.work(step)
		case view.Input, view.AtGate:
			if goOn, err = on.ask(step); goOn {
				s.Visits = nil
			}
		case view.Running:
			goOn = true
		case view.Blocked, view.Finished:
		}
		if !goOn || err != nil {
			return step, err
		}
	}
}

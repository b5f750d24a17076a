package runner

import (
	"context"

	"prism/internal/engine"
	"prism/lifecycle"
)

// stepHandlers are what differs between a run that calls its own workers and one that Callee loops.
// Each reports whether the step is dealt with, so that the next one can follow.
type stepHandlers struct {
	// work takes a step that is for a worker, and ask one that waits for a person.
	work, ask func(lifecycle.Step) (dealtWith bool, err error)
	// showCriteria makes a gate lead with the acceptance criteria.
	showCriteria bool
}

// drive hands an item's steps to the handlers, and returns the first one that is not dealt with.
func (s *runState) drive(ctx context.Context, e *engine.Engine, id string, on stepHandlers) (lifecycle.Step, error) {
	e.Wait = engine.Forever
	for {
		step, err := e.Next(ctx, id, lifecycle.Look{Worker: true, Criteria: on.showCriteria})
		if err != nil {
			return step, err
		}
		goOn := false
		switch step.State {
		case lifecycle.Working:
			goOn, err = on.work(step)
		case lifecycle.Input, lifecycle.AtGate:
			if goOn, err = on.ask(step); goOn {
				s.Visits = nil
			}
		case lifecycle.Running:
			goOn = true
		case lifecycle.Blocked, lifecycle.Finished:
		}
		if !goOn || err != nil {
			return step, err
		}
	}
}

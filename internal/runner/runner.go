// Package runner drives the lifecycle without an agent in charge: it gives each step to a worker, and hands
// the reply to the engine, which decides everything else.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"

	"prism/internal/dialogue"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/process"
	"prism/internal/worker"
	"prism/lifecycle"
	"prism/lifecycle/view"
)

const (
	tick = 250 * time.Millisecond
	// backoff is the pause after a worker's first failure. It grows with each one.
	backoff = 2 * time.Second
	logFile = "logs/worker.log"
)

// Turn is one worker doing one step.
type Turn struct {
	Step   view.Step
	Worker string
	Began  time.Time
	// Cost and Summary are known once it has ended.
	Cost    worker.Cost
	Summary string
}

// UI shows a run to a person, and asks them what it needs.
type UI interface {
	// Working is called over and over during a turn, and Worked after it.
	Working(Turn)
	Worked(Turn)
	Note(text string)
	// Ask puts questions or a gate to a person.
	Ask(ctx context.Context, step view.Step) (dialogue.Outcome, error)
}

// Limit is the error of a run that has used what it was allowed.
type Limit string

func (l Limit) Error() string { return string(l) }

// Runner is one run.
type Runner struct {
	Engine  *engine.Engine
	Workers RoleWorkers
	UI      UI
	// MaxSteps and MaxUSD, unless zero, limit the whole run.
	MaxSteps int
	MaxUSD   float64

	// Steps and Spent count what the run has used.
	Steps int
	Spent worker.Cost
}

// LockProject keeps other runs out of the project, and ends whatever a killed one left behind.
func (r *Runner) LockProject() (unlock func(), err error) {
	if _, err := r.Engine.Local.Folder(""); err != nil {
		return nil, err
	}
	lock := flock.New(r.Engine.Local.Path("run.lock"))
	if free, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !free {
		return nil, &fault.Refusal{
			Code: fault.ItemBlocked, Remedy: "prism status",
			Message: "another `prism run` is at work in this folder: wait for it, or use a git worktree of your own",
		}
	}
	process.EndMarked(r.Engine.WorkerMark())
	return func() { _ = lock.Unlock() }, nil
}

// Drive advances an item until it ends or waits for a person, and returns the step at which it stopped.
// resume is the command that refusals give for going on.
func (r *Runner) Drive(ctx context.Context, id, resume string) (view.Step, error) {
	state := &runState{Resume: resume}
	step, err := state.drive(ctx, r.Engine, id, stepHandlers{
		showCriteria: r.Workers.showsCriteria(),
		work: func(step view.Step) (bool, error) {
			if err := r.work(ctx, state, step); err != nil {
				return false, err
			}
			r.noteEnding(ctx, step, id)
			return true, nil
		},
		ask: func(step view.Step) (bool, error) {
			outcome, err := r.UI.Ask(ctx, step)
			return outcome != dialogue.Unanswered, err
		},
	})
	if ctx.Err() != nil {
		err = errors.Join(ctx.Err(), r.Engine.StopChecks(cmp.Or(step.ID, id)))
	}
	return step, err
}

// noteEnding tells of a Story that has just ended inside the Epic that is being driven.
func (r *Runner) noteEnding(ctx context.Context, step view.Step, driven string) {
	if _, definition := engine.Definition(step); step.Epic != driven || !definition.Closes() {
		return
	}
	if story, err := r.Engine.Next(ctx, step.ID, lifecycle.Look{}); err == nil && story.State == view.Finished {
		r.UI.Note(story.Brief)
	}
}

func (r *Runner) limit() error {
	switch {
	case r.MaxSteps > 0 && r.Steps >= r.MaxSteps:
		return Limit(fmt.Sprintf("it has reached --max-steps %d", r.MaxSteps))
	case r.MaxUSD > 0 && r.Spent.USD >= r.MaxUSD:
		return Limit(fmt.Sprintf("it has reached --max-cost %g", r.MaxUSD))
	default:
		return nil
	}
}

func (r *Runner) work(ctx context.Context, state *runState, step view.Step) error {
	if err := r.limit(); err != nil {
		return err
	}
	request, err := state.requestFor(ctx, r.Engine, step)
	if err != nil {
		return err
	}
	log, err := r.Engine.Local.Create(logFile)
	if err != nil {
		return err
	}
	defer log.Close()
	request.Log, request.Env, request.MaxUSD = log, []string{r.Engine.WorkerMark()}, max(0, r.MaxUSD-r.Spent.USD)

	allowApproval, err := r.Engine.BarApproval(step.ID)
	if err != nil {
		return err
	}
	chosen := r.Workers[step.Role]
	turn := Turn{Step: step, Worker: chosen.Name, Began: time.Now()}
	reply, failure := r.await(turn, func() (worker.Reply, error) { return chosen.Do(ctx, request) })
	process.EndMarked(r.Engine.WorkerMark()) // hosts put their shells in sessions of their own
	allowApproval()
	r.Steps++
	r.Spent.Add(reply.Cost)
	if ctx.Err() != nil {
		// The next run would take it for given.
		undone, _, err := r.Engine.TakeBack(context.WithoutCancel(ctx), state.Handover)
		for _, breach := range undone {
			r.UI.Note(breach)
		}
		return errors.Join(ctx.Err(), err)
	}
	if errors.Is(failure, worker.ErrTimeout) || errors.Is(failure, worker.ErrDenied) {
		state.WastedReplies = mostWastedReplies // another try would end the same way
	}
	result, err := state.takeReply(ctx, r.Engine, chosen.Name, reply.Artifact, failure)
	turn.Cost, turn.Summary = reply.Cost, result.summary
	if err != nil {
		turn.Summary = "stopped"
	} else if failure != nil {
		turn.Summary = "to be tried again, since " + turn.Summary
	}
	r.UI.Worked(turn)
	for _, breach := range result.undone {
		r.UI.Note(breach)
	}
	if failure != nil && err == nil {
		select {
		case <-time.After(backoff * time.Duration(state.WastedReplies)):
		case <-ctx.Done():
		}
	}
	return err
}

// await keeps the UI informed while a worker runs.
func (r *Runner) await(turn Turn, do func() (worker.Reply, error)) (reply worker.Reply, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		reply, err = do()
	}()
	for ticks := time.Tick(tick); ; {
		r.UI.Working(turn)
		select {
		case <-done:
			return reply, err
		case <-ticks:
		}
	}
}

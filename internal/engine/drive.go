package engine

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"prism/beads"
	"prism/internal/check"
	"prism/internal/fault"
	"prism/internal/git"
	"prism/internal/local"
	"prism/lifecycle"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// drive decides on an event, and again after each job that a decision orders, until
// there is a step to show. The store's lock is never held in between.
func (e *Engine) drive(ctx context.Context, id string, event lifecycle.Event) (view.Step, error) {
	if _, looks := event.(lifecycle.Look); !looks && e.inWorker() {
		return view.Step{}, errInWorker
	}
	deadline := time.Now().Add(e.Wait)
	f := e.facts(ctx)
	for {
		decision, err := e.decide(f, id, event)
		if f.branchMoved {
			e.Repo.AfterCommit(ctx, check.HookVariables())
		}
		if errors.Is(err, git.ErrMoved) {
			f = e.facts(ctx)
			continue
		}
		if err != nil {
			return view.Step{}, err
		}
		if refusal := cmp.Or(decision.Refusal, decision.Setback); refusal != nil {
			return view.Step{}, refusal
		}
		if decision.Job == nil {
			return decision.Step, nil
		}
		ended, tree, err := e.runner().Run(ctx, f.order(*decision.Job), deadline)
		if err != nil || !ended {
			return decision.Step, err
		}
		event, f = decision.Then, e.facts(ctx)
		f.workTree(decision.Job.Scope).taken = tree
	}
}

// decide makes one decision and saves it, under the lock. If it orders a commit, that and the next are made too.
func (e *Engine) decide(f *facts, id string, event lifecycle.Event) (lifecycle.Decision, error) {
	if e.Store != nil {
		unlock, err := e.Store.Lock(f.ctx)
		if err != nil {
			return lifecycle.Decision{}, err
		}
		defer unlock()
	}
	const mostAttempts = 12
	event = f.witness(event)
	submit, submitted := event.(lifecycle.Submit)
	whole := !submitted
	var before record.Snapshot
	for range mostAttempts {
		token := e.token()
		snapshot, err := e.load(f.ctx, id, whole, submit.LikelyNeedsAll())
		if err != nil {
			return lifecycle.Decision{}, err
		}
		decision := Catalog.Decide(snapshot, id, event, f)
		switch {
		case f.err != nil:
			return decision, f.err
		case decision.NeedsAll:
			whole = true
			continue
		case len(decision.Writes) > 0 && token != e.token() && !reflect.DeepEqual(snapshot, before):
			before = snapshot // plain bd takes no lock of ours: see whether its write mattered
			continue
		}
		if refusal := e.barred(event, decision.Writes); refusal != nil {
			return lifecycle.Decision{}, refusal
		}
		written, err := e.write(f.ctx, decision.Writes)
		if err == nil {
			if err = e.note(f, decision); err != nil || decision.Commit == nil {
				return decision, err
			}
			if err = f.commit(*decision.Commit); err != nil {
				return decision, err
			}
			event = decision.Then
			continue
		}
		if !errors.Is(err, beads.ErrChanged) {
			return decision, err
		}
		if !submitted && slices.Contains(written, id) {
			event = lifecycle.Look{Passive: true} // it has happened; only a submit is harmless twice
		}
	}
	return lifecycle.Decision{}, &fault.Refusal{
		Code: fault.StaleTicket, Message: "others keep changing " + id, Remedy: "prism lifecycle next " + id,
	}
}

func (e *Engine) token() string {
	if e.Store == nil {
		return ""
	}
	return e.Store.Token()
}

// write makes a decision's writes, and returns the issues that it has updated.
func (e *Engine) write(ctx context.Context, writes []record.Write) (updated []string, err error) {
	for _, write := range writes {
		if err := e.Store.Apply(ctx, write); err != nil {
			return updated, err
		}
		if write.Update != nil {
			updated = append(updated, write.Update.ID)
		}
	}
	if len(writes) > 0 {
		_ = e.Store.Compact(ctx) // the decision is saved, and the next one tries again
	}
	return updated, nil
}

// note saves the part of a decision that is outside the store.
func (e *Engine) note(f *facts, decision lifecycle.Decision) error {
	e.heed(decision.Lessons)
	var err error
	for id, notes := range decision.Notes {
		switch {
		case reflect.DeepEqual(notes, f.Notes(id)): // a write would make every watcher read again
		case reflect.ValueOf(notes).IsZero():
			err = errors.Join(err, e.Local.Remove(notesFile(id)))
		default:
			err = errors.Join(err, local.Write(e.Local, notesFile(id), notes))
		}
	}
	e.release(decision.Released)
	if decision.StopChecks != "" {
		err = errors.Join(err, e.runner().Stop(decision.StopChecks))
	}
	return err
}

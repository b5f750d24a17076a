package engine

import (
	"context"
	"time"

	"prism/approval"
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/lifecycle"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Start creates an item, and the store if there is none.
func (e *Engine) Start(ctx context.Context, flow *workflow.Workflow, request string) (view.Step, error) {
	if e.inWorker() {
		return view.Step{}, errInWorker
	}
	if err := e.ensureStore(ctx); err != nil {
		return view.Step{}, err
	}
	unlock, err := e.Store.Lock(ctx)
	if err != nil {
		return view.Step{}, err
	}
	defer unlock()
	f := e.facts(ctx)
	issue, err := e.Store.Create(ctx, Catalog.Begin(flow, request, f))
	if err != nil {
		return view.Step{}, err
	}
	decision := Catalog.Decide(record.Snapshot{Issues: []record.Issue{issue}}, issue.ID, lifecycle.Look{Started: true}, f)
	return decision.Step, decision.Refusal.OrNil()
}

// Next returns an item's current step, after running any checks that it waits for.
func (e *Engine) Next(ctx context.Context, id string, look lifecycle.Look) (view.Step, error) {
	return e.drive(ctx, id, look)
}

// Submit hands in a step's artifact, and returns the next step.
func (e *Engine) Submit(ctx context.Context, ticket string, artifact []byte) (view.Step, error) {
	id, wellFormed := lifecycle.TicketItem(ticket)
	if !wellFormed {
		return view.Step{}, &fault.Refusal{
			Code: fault.StaleTicket, Message: ticket + " is not a ticket: each step's brief has one", Remedy: "prism lifecycle next " + id,
		}
	}
	step, err := e.drive(ctx, id, lifecycle.Submit{Ticket: ticket, Artifact: artifact, At: time.Now()})
	return e.withinBatch(step), err
}

// Approve records an approval from this process's terminal, if the digest is that of the plan.
func (e *Engine) Approve(ctx context.Context, id, digest string, grant approval.Grant) (view.Step, error) {
	if err := RequirePerson("prism approve " + id); err != nil {
		return view.Step{}, err
	}
	return e.drive(ctx, id, lifecycle.Approve{Digest: digest, Grant: grant})
}

// Refine sends an item back to its design.
func (e *Engine) Refine(ctx context.Context, id, feedback string) (view.Step, error) {
	return e.drive(ctx, id, lifecycle.Refine{Feedback: feedback})
}

// Retry resets an exhausted loop, or moves a Story to this work tree and branch.
func (e *Engine) Retry(ctx context.Context, id string) (view.Step, error) {
	if err := RequirePerson("prism retry " + id); err != nil {
		return view.Step{}, err
	}
	return e.drive(ctx, id, lifecycle.Retry{})
}

// Cancel gives an item up.
func (e *Engine) Cancel(ctx context.Context, id, reason string) (view.Step, error) {
	return e.drive(ctx, id, lifecycle.Cancel{Reason: reason})
}

// Reopen sends a verified Story to repair.
func (e *Engine) Reopen(ctx context.Context, id, feedback string) (view.Step, error) {
	if err := RequirePerson("prism reopen " + id + " " + prose.ShellWord(feedback)); err != nil {
		return view.Step{}, err
	}
	return e.drive(ctx, id, lifecycle.Reopen{Feedback: feedback})
}

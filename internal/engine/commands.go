package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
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
			Code: fault.StaleTicket, Message: ticket + " is not a ticket: each step's brief has one",
			Remedy: "prism lifecycle next " + id,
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
func (e *Engine) Retry(ctx context.Context, id string, retry lifecycle.Retry) (view.Step, error) {
	if err := RequirePerson("prism retry " + id + prose.When(retry.NoCommit, " --no-commit")); err != nil {
		return view.Step{}, err
	}
	return e.drive(ctx, id, retry)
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

// ItemAndPaths reads the arguments [ID] PATH... of a command.
func (e *Engine) ItemAndPaths(
	ctx context.Context, command string, args []string,
) (id string, paths []string, err error) {
	issues, err := e.all(ctx)
	if err != nil {
		return "", nil, err
	}
	if slices.ContainsFunc(issues, func(issue record.Issue) bool { return issue.ID == args[0] }) {
		id, args = args[0], args[1:]
	}
	if len(args) == 0 {
		return "", nil, fault.Fail("prism "+command+" "+id+" PATH", "there is no path to %s", command)
	}
	if id == "" { // only one Story has work under way in a work tree
		id = Catalog.WorkingIn(record.Snapshot{Issues: issues}, e.Repo.Root)
	}
	id, err = e.Choose(ctx, id, "prism "+command, "")
	return id, args, err
}

// ChoosePaths includes or excludes paths, which are relative to the working folder. In an agent's shell it has
// an agent's say.
func (e *Engine) ChoosePaths(ctx context.Context, id string, include bool, paths []string) (view.Step, error) {
	choice := lifecycle.ChoosePaths{Include: include, ByPerson: isPerson()}
	for _, file := range paths {
		absolute, err := filepath.Abs(file)
		if err != nil {
			return view.Step{}, err
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(absolute)); err == nil {
			absolute = filepath.Join(folder, filepath.Base(absolute))
		}
		relative, _ := filepath.Rel(e.Project, absolute)
		choice.Paths = append(choice.Paths, filepath.ToSlash(cmp.Or(relative, absolute)))
	}
	return e.drive(ctx, id, choice)
}

// Commit commits the verified change of a Story that was closed without a commit.
func (e *Engine) Commit(ctx context.Context, id, message string) (view.Step, error) {
	return e.drive(ctx, id, lifecycle.CommitVerified{Message: message, At: time.Now(), ByPerson: isPerson()})
}

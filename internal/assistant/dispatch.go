package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"prism/internal/assistant/library"
	"prism/internal/assistant/provider"
	"prism/internal/assistant/tools"
)

const mostParallel = 10

// outcome is how one call went.
type outcome struct {
	action tools.Action
	text   string
	err    error
	ran    bool
}

func (a *agent) prepare(call provider.Call) (tools.Action, error) {
	var names []string
	for _, tool := range a.tools {
		if strings.EqualFold(tool.Name, call.Name) {
			return tool.Prepare(cmp.Or(strings.TrimSpace(call.Arguments), "{}"))
		}
		names = append(names, tool.Name)
	}
	return tools.Action{}, fmt.Errorf("there is no tool %q; there are: %s", call.Name, strings.Join(names, ", "))
}

// perform runs a prepared call, if it is permitted. It is the only place where an action runs.
func (a *agent) perform(ctx context.Context, call provider.Call, action tools.Action, err error) outcome {
	result := outcome{action: action, err: err}
	event := Event{Kind: Began, Tool: call.Name, Subject: action.Subject}
	asked := false
	if result.err == nil {
		asked, result.err = a.permissions.admit(ctx, a.ui, call.Name, action)
	}
	if result.ran = result.err == nil; result.ran {
		a.ui.Show(event)
		result.text, result.err = action.Run(ctx)
	}
	event.Kind, event.Text = Ended, result.text
	if result.err != nil {
		event.Text, event.Failed = result.err.Error(), true
	} else if !asked && action.Command == "" && action.Writes {
		event.Diff = action.Detail
	}
	if errors.Is(result.err, errDenied) {
		event.Text = "You said no. Tell it what to do instead."
	} else if errors.Is(result.err, context.Canceled) {
		event.Text = "stopped"
	}
	a.ui.Show(event)
	return result
}

// dispatch gives every call one result, in order, and saves each as soon as its turn comes. Calls that neither
// write nor ask run side by side; any other runs alone. After a denial or an interrupt, none runs.
func (a *agent) dispatch(ctx context.Context, reply provider.Reply) (outcomes []outcome, stop error) {
	calls := reply.Message.Calls
	outcomes = make([]outcome, len(calls))
	var readers errgroup.Group
	readers.SetLimit(mostParallel)
	saved := 0
	saveResults := func(until int) {
		_ = readers.Wait() // each keeps its error in its outcome
		for ; saved < until; saved++ {
			text := outcomes[saved].text
			if err := outcomes[saved].err; err != nil {
				text = "Error: " + err.Error()
			}
			stop = cmp.Or(stop, a.session.Append(provider.Message{
				Role: provider.Result, CallID: calls[saved].ID, Tool: calls[saved].Name, Text: tools.Clip(text, a.workspace.Budget),
			}))
		}
	}
	for i, call := range calls {
		action, err := a.prepare(call)
		if reply.Cut { // the last call is incomplete even if it parses, and the others may depend on it
			err = errors.New("not run: your reply hit the limit on output. Send less at a time")
		}
		if stop = cmp.Or(stop, ctx.Err()); stop == nil && err == nil && !action.Asks && !action.Writes {
			readers.Go(func() error {
				outcomes[i] = a.perform(ctx, call, action, nil)
				return nil
			})
			continue
		}
		waited := saved < i
		if saveResults(i); cmp.Or(stop, ctx.Err()) != nil {
			outcomes[i].err = errors.New("not run: the user stopped this round")
			continue
		}
		if waited && !reply.Cut {
			action, err = a.prepare(call) // it may depend on a file that has only now been read
		}
		if outcomes[i] = a.perform(ctx, call, action, err); errors.Is(outcomes[i].err, errDenied) {
			stop = errDenied
		}
		saveResults(i + 1)
	}
	saveResults(len(calls))
	return outcomes, cmp.Or(stop, ctx.Err())
}

// useTools runs a round of calls, and helps a model whose calls fail.
func (a *agent) useTools(ctx context.Context, reply provider.Reply, t *turnState) error {
	outcomes, err := a.dispatch(ctx, reply)
	if err != nil {
		return err
	}
	var failures []string
	for i, result := range outcomes {
		if result.ran && result.action.Verifies {
			t.unverified = t.unverified && result.err != nil
		} else if result.ran && result.action.Writes {
			t.unverified = true
		}
		// A failing test is an answer, not a mistake in the call.
		if call := reply.Message.Calls[i]; result.err != nil && (!result.ran || !result.action.Verifies) {
			failures = append(failures, tools.Clip(fmt.Sprintf("%s %s failed: %v", call.Name, call.Arguments, result.err), 1000))
		}
	}
	if t.failedRounds++; len(failures) == 0 {
		t.failedRounds = 0
		return nil
	}
	hint := "A call failed. Read the error and correct the call; do not repeat it as it was."
	if t.failedRounds > 1 && a.leads {
		t.failedRounds = 0
		a.ui.Show(Event{Kind: Notice, Text: "Calls keep failing, so a fresh agent looks for the cause."})
		task := strings.Join(slices.Compact(failures), "\n")
		if diagnosis, err := a.delegate(ctx, library.Recovery, a.model, nil, task); err == nil {
			hint += " A second opinion: " + diagnosis
		}
	}
	return a.tellModel(hint)
}

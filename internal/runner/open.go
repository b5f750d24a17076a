package runner

import (
	"context"

	"prism/internal/engine"
	"prism/internal/prose"
	"prism/lifecycle/workflow"
)

var idForm = prose.Pattern(`^[\pL\pN_.-]+-[A-Za-z0-9]+(\.\d+)*$`)

// IsID reports whether a text has the form of an ID. A mistyped ID must not start a Story.
func IsID(text string) bool { return idForm().MatchString(text) }

// Open returns the item for a request. If that request has started one which is still open, it is that one:
// so the same command, run again, goes on.
func Open(
	ctx context.Context, e *engine.Engine, flow *workflow.Workflow, request string,
) (id string, started bool, err error) {
	if id, err = e.Begun(ctx, flow, request); id != "" || err != nil {
		return id, false, err
	}
	step, err := e.Start(ctx, flow, request)
	return step.ID, true, err
}

package command

import (
	"context"
	"fmt"

	"prism/internal/conversation"
	"prism/internal/engine"
	"prism/lifecycle/view"
)

// joinConversation finds the conversation that a command runs in, and takes any approval that is pending there.
func (env *Env) joinConversation(ctx context.Context, e *engine.Engine) {
	env.Conversation = conversation.Current(e)
	env.WarnIfNotRemembered(env.Conversation.ResolvePending(ctx))
}

// BoundItem is the ID as given or, if it is empty, that of the conversation's item, if there is one.
func (env *Env) BoundItem(ctx context.Context, id string) string {
	return env.Conversation.Item(ctx, id)
}

// InConversation binds the conversation, if there is one, to a step that is about to be printed.
func (env *Env) InConversation(step view.Step) view.Step {
	step, err := env.Conversation.Bind(step)
	env.WarnIfNotRemembered(err)
	return step
}

// WarnIfNotRemembered reports a failure to remember the conversation.
// The step is saved by then, and must still be shown.
func (env *Env) WarnIfNotRemembered(err error) {
	if err != nil {
		fmt.Fprintln(env.Err, "prism: cannot remember this conversation:", err)
	}
}

package workcmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/engine"
	"prism/lifecycle"
	"prism/lifecycle/view"
)

// sendBack is a method of the engine that takes an ID and feedback.
type sendBack func(e *engine.Engine, ctx context.Context, id, feedback string) (view.Step, error)

// feedbackCommand makes a command that sends an item back with a person's words.
func feedbackCommand(env *command.Env, cmd *cobra.Command, send sendBack) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = cobra.MinimumNArgs(2), command.CompleteID
	cmd.Long = cmd.Short + ".\n" + cmd.Long + " A FEEDBACK of - is read from stdin."
	cmd.RunE = env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		feedback, err := env.Words("feedback", args[1:])
		if err != nil {
			return err
		}
		return env.ShowToPerson(send(e, ctx, args[0], feedback))
	})
	return cmd
}

func refineCommand(env *command.Env) *cobra.Command {
	return feedbackCommand(env, &cobra.Command{
		Use:   "refine ID FEEDBACK",
		Short: "Send a plan back to its design",
		Long:  "It works at the gate and at any later step, and withdraws the approval. Finished Tasks stay finished.",
	}, (*engine.Engine).Refine)
}

func reopenCommand(env *command.Env) *cobra.Command {
	return feedbackCommand(env, &cobra.Command{
		Use:   "reopen ID FEEDBACK",
		Short: "Repair a closed Story under its approval",
		Long:  "It is for the comments on a pull request. Only a person can.",
	}, (*engine.Engine).Reopen)
}

func retryCommand(env *command.Env) *cobra.Command {
	var retry lifecycle.Retry
	cmd := &cobra.Command{
		Use:   "retry ID",
		Short: "Let a blocked item go on",
		Long: "Give an exhausted loop its rounds back, or let a Story that was begun elsewhere go on\n" +
			"in this work tree and branch, or without a Story that it builds on. Only a person can.",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: command.CompleteID,
		RunE: env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			return env.ShowToPerson(e.Retry(ctx, args[0], retry))
		}),
	}
	cmd.Flags().BoolVar(&retry.NoCommit, "no-commit", false, "let a Story whose commit was refused close without one")
	return cmd
}

func cancelCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "cancel ID [REASON]",
		Short:             "Give an item up, and keep its code",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: command.CompleteID,
		RunE: env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			return env.ShowToPerson(e.Cancel(ctx, args[0], strings.Join(args[1:], " ")))
		}),
	}
}

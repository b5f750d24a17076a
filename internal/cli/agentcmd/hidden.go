package agentcmd

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"prism/internal/check"
	"prism/internal/cli/command"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/runner"
	"prism/pack"
)

// relayCommand is what the Scripts of the Callee pack call.
func relayCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use: "relay PACK MEMO", Hidden: true, Args: cobra.ExactArgs(2),
		RunE: env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if args[0] != pack.Version(engine.Catalog) {
				return fault.Misuse(
					"the imported Callee pack is from another version of Prism",
					"callee agent import PRISM_SOURCE --path pack/callee/prism --prefix prism --force",
				)
			}
			text, err := env.Words("message", []string{"-"})
			if err != nil {
				return err
			}
			direction, err := runner.Relay(ctx, e, args[1], text)
			if err != nil {
				return err
			}
			return env.PrintJSON(direction)
		}),
	}
}

// runChecksCommand is the detached process in which checks run. It is not under `prism lifecycle`, so
// the permission that an agent needs does not cover it.
func runChecksCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use: check.WorkCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var order check.Order
			if err := json.NewDecoder(env.In).Decode(&order); err != nil {
				return err
			}
			return check.Work(cmd.Context(), order)
		},
	}
}

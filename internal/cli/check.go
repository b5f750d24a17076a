package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/proof"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check [ID]",
		Short: "Run an item's approved checks here",
		Long: "Run an item's approved checks on this work tree, and wait for them. The agent's next command finds the\n" +
			"results, which helps where its sandbox ends background jobs. While a Task awaits its check, only that one runs.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeID,
		RunE: a.withItem("prism check", "", func(ctx context.Context, e *engine.Engine, id string) error {
			results, err := e.Check(ctx, id)
			if err != nil {
				return err
			}
			var failed []fault.Problem
			var text strings.Builder
			for _, result := range results {
				if result.Failure != "" {
					failed = append(failed, result.Problem(result.Check))
				} else {
					fmt.Fprintln(&text, result.Line(result.Check))
				}
			}
			if len(failed) > 0 {
				return &fault.Refusal{
					Code: fault.CheckFailed, Message: fmt.Sprintf("%d of %d checks failed", len(failed), len(results)),
					Remedy: "prism lifecycle next " + id, Problems: failed,
				}
			}
			if len(results) == 0 {
				text.WriteString("The plan has no commands.")
			}
			return show(a, map[string][]engine.CheckResult{"checks": results}, text.String())
		}),
	}
}

// runChecksCommand is the detached process in which checks run. It is not under `prism lifecycle`, so
// the permission that an agent needs does not cover it.
func (a *app) runChecksCommand() *cobra.Command {
	return &cobra.Command{
		Use: proof.WorkCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var order proof.Order
			if err := json.NewDecoder(a.in).Decode(&order); err != nil {
				return err
			}
			return proof.Work(cmd.Context(), order)
		},
	}
}

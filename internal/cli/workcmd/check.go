package workcmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/engine"
	"prism/internal/fault"
)

func checkCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "check [ID]",
		Short: "Run an item's approved checks here",
		Long: "Run an item's approved checks on this work tree, and wait for them. The agent's next command finds the\n" +
			"results, which helps where its sandbox ends background jobs. While a Task awaits its check, only that one runs.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: command.CompleteID,
		RunE: env.WithItem("prism check", "", func(ctx context.Context, e *engine.Engine, id string) error {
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
			return command.Show(env, map[string][]engine.CheckResult{"checks": results}, text.String())
		}),
	}
}

package workcmd

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/brief"
	"prism/lifecycle/record"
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
			failed := brief.Failures(results)
			if len(failed) > 0 {
				return &fault.Refusal{
					Code: fault.CheckFailed, Message: fmt.Sprintf("%d of %d checks failed", len(failed), len(results)),
					Remedy: "prism lifecycle next " + id, Problems: failed,
				}
			}
			text := cmp.Or(prose.Lines(lists.Map(results, brief.Result)...), "The plan has no commands.")
			return command.Show(env, map[string][]record.CheckRun{"checks": results}, text)
		}),
	}
}

package workcmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/engine"
)

func auditCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "audit RANGE",
		Short: "In CI, verify signed approvals and run their checks",
		Long: "Verify that every change in a range, such as origin/main..HEAD, " +
			"has a receipt signed by a signer of the base,\n" +
			"and then run the approved checks. It needs no bd.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := engine.Audit(cmd.Context(), ".", args[0])
			if err != nil {
				return err
			}
			var text strings.Builder
			for _, story := range result.Stories {
				fmt.Fprintf(&text, "%s: plan %s, signed by %s\n", story.ID, story.Digest, story.By)
			}
			for _, check := range result.Checks {
				fmt.Fprintln(&text, "passed:", check)
			}
			fmt.Fprintf(&text, "The audit passes. Paths covered by a receipt: %d. Exempt: %d.", result.Covered, result.Exempt)
			return command.Show(env, result, text.String())
		},
	}
}

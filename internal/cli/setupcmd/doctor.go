package setupcmd

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/engine"
)

func doctorCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check what Prism depends on, and say how to mend it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			findings := append(engine.Diagnose(cmd.Context(), dir), diagnoseHosts(dir)...)
			var text strings.Builder
			healthy := true
			for _, finding := range findings {
				fmt.Fprintf(&text, "%-5s %-9s %s\n", finding.Level, finding.Subject, finding.Detail)
				if finding.Remedy != "" {
					fmt.Fprintf(&text, "%15s → %s\n", "", finding.Remedy)
				}
				healthy = healthy && finding.Level != engine.Broken
			}
			err = command.Show(env, map[string][]engine.Diagnosis{"findings": findings}, text.String())
			if err == nil && !healthy {
				return command.ExitCode(command.ExitFailed)
			}
			return err
		},
	}
}

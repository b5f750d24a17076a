package memorycmd

import (
	"context"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/memory"
)

// CaptureNotice says what turning capture on means.
const CaptureNotice = "Capture records your agents' tool calls and your messages in this project, " +
	"less any secrets, in ~/.prism/data.\n" +
	"A model then draws lessons from them in the background, on your quota."

// captureCommand makes `enable` or `disable`.
func captureCommand(env *command.Env, on bool) *cobra.Command {
	cmd := &cobra.Command{Use: "disable [hook]", Short: "Turn capture off for this project, and keep what was learned"}
	said := "Capture is off. What was learned still reaches sessions and briefs."
	if on {
		cmd = command.PersonOnly(&cobra.Command{
			Use: "enable [hook]", Short: "Turn capture on for this project", Long: CaptureNotice,
		})
		said = CaptureNotice + "\nIt is on, wherever `prism plugins install HOST` has added the hooks. " +
			"To stop it: prism disable"
	}
	cmd.ValidArgs, cmd.Args = []string{"hook"}, cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs)
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		if err := m.SetCapture(ctx, on); err != nil {
			return err
		}
		return command.Show(env, map[string]bool{"capture": on}, said)
	})
}

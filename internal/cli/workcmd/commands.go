// Package workcmd holds the commands with which a person follows the work and decides.
package workcmd

import (
	"github.com/spf13/cobra"

	"prism/internal/cli/command"
)

// Commands are in the order of the help.
func Commands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{
		command.AcceptProtocol(runCommand(env)),
		statusCommand(env),
		approveCommand(env),
		refineCommand(env),
		retryCommand(env),
		includeCommand(env),
		excludeCommand(env),
		commitCommand(env),
		cancelCommand(env),
		reopenCommand(env),
		dashboardCommand(env),
		historyCommand(env),
		reportCommand(env),
		checkCommand(env),
		auditCommand(env),
		pauseCommand(env),
	}
}

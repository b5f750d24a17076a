// Package agentcmd holds the commands that coding agents and other programs call.
package agentcmd

import (
	"github.com/spf13/cobra"

	"prism/internal/cli/command"
)

// Commands are in the order of the help.
func Commands(env *command.Env, version string) []*cobra.Command {
	return []*cobra.Command{
		command.AcceptProtocol(lifecycleCommand(env)),
		hookCommand(env),
		mcpCommand(env, version),
	}
}

// HiddenCommands are called by the Callee pack and by Prism itself.
func HiddenCommands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{
		relayCommand(env),
		runChecksCommand(env),
	}
}

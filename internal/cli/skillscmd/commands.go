// Package skillscmd holds the commands of team skills and their registries.
package skillscmd

import (
	"github.com/spf13/cobra"

	"prism/internal/cli/command"
)

// Commands are in the order of the help.
func Commands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{
		promoteCommand(env),
		skillsCommand(env),
		registryCommand(env),
	}
}

// Package setupcmd holds the commands that set Prism up and check the setup.
package setupcmd

import (
	"github.com/spf13/cobra"

	"prism/internal/cli/command"
)

// Tree builds all of prism's commands afresh, for the generated reference.
type Tree func() *cobra.Command

// Commands are in the order of the help.
func Commands(env *command.Env, tree Tree) []*cobra.Command {
	return []*cobra.Command{
		initCommand(env),
		pluginsCommand(env, tree),
		configCommand(env),
		doctorCommand(env),
	}
}

package command

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"prism/internal/engine"
	"prism/internal/prose"
)

// TokenFlag names the flag whose value is never repeated.
const TokenFlag = "token"

// PersonOnly keeps a command from running in an agent's shell.
func PersonOnly(cmd *cobra.Command) *cobra.Command {
	cmd.PreRunE = RequirePerson
	return cmd
}

// RequirePerson repeats the command line as the remedy, without any token.
func RequirePerson(cmd *cobra.Command, args []string) error {
	line := cmd.CommandPath()
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Name == TokenFlag {
			line += " --token -"
		} else if flag.Changed {
			line += " --" + flag.Name + "=" + prose.ShellWord(flag.Value.String())
		}
	})
	for _, arg := range args {
		line += " " + prose.ShellWord(arg)
	}
	return engine.RequirePerson(line)
}

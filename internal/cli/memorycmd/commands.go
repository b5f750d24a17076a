// Package memorycmd holds the commands of the memory.
package memorycmd

import (
	"github.com/spf13/cobra"

	"prism/internal/cli/command"
)

// TeachingCommands read and change engrams, in the order of the help.
func TeachingCommands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{
		learnCommand(env),
		correctCommand(env),
		forgetCommand(env),
		pinCommand(env),
		restoreCommand(env),
		searchCommand(env),
		memoryCommand(env),
	}
}

// LearningCommands draw engrams from sessions, in the order of the help.
func LearningCommands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{
		captureCommand(env, true),
		captureCommand(env, false),
		analyzeSessionsCommand(env),
		extractCommand(env),
		reviewCommand(env),
		logCommand(env),
		statsCommand(env),
		syncCommand(env),
		maintainCommand(env),
		unlockCommand(env),
		resetCommand(env),
		uninstallMemoryCommand(env),
	}
}

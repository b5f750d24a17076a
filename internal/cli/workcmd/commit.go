package workcmd

import (
	"context"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/engine"
)

func includeCommand(env *command.Env) *cobra.Command {
	return pathsCommand(env, true, &cobra.Command{
		Use:   "include [ID] PATH...",
		Short: "Bring paths that are left out into a Story's commit",
		Long: "Bring files or folders that are left out into a Story's change. Only a person can bring in\n" +
			"an edit from before the Story, a secret, a compiled program or a huge file.",
	})
}

func excludeCommand(env *command.Env) *cobra.Command {
	return pathsCommand(env, false, &cobra.Command{
		Use:   "exclude [ID] PATH...",
		Short: "Leave paths out of a Story's commit",
		Long: "Leave files or folders out of a Story's change. They stay as they are, and editing them\n" +
			"voids no verdict. Only a person can leave out a file that git tracks.",
	})
}

func pathsCommand(env *command.Env, include bool, cmd *cobra.Command) *cobra.Command {
	cmd.Args = cobra.MinimumNArgs(1)
	cmd.RunE = env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		id, paths, err := e.ItemAndPaths(ctx, cmd.Name(), args)
		if err != nil {
			return err
		}
		return env.ShowToPerson(e.ChoosePaths(ctx, id, include, paths))
	})
	return cmd
}

func commitCommand(env *command.Env) *cobra.Command {
	var message string
	cmd := &cobra.Command{
		Use:   "commit ID",
		Short: "Commit a verified Story that was closed without a commit",
		Long: "Commit exactly what was verified, whatever the files hold by now. The repository's hooks run,\n" +
			"and so do the checks, in a copy, if the branch has moved or a hook rewrites a file.",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: command.CompleteID,
		RunE: env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			e.Wait = engine.Forever
			return env.ShowToPerson(e.Commit(ctx, args[0], message))
		}),
	}
	cmd.Flags().StringVarP(&message, "message", "m", "", "a message in place of the verdict's")
	return cmd
}

package memorycmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/cli/term"
	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/prose"
)

// quietFlag returns a show that the command's --quiet silences.
func quietFlag[T any](env *command.Env, cmd *cobra.Command) func(T, string) error {
	quiet := cmd.Flags().Bool("quiet", false, "print nothing but errors")
	return func(value T, text string) error {
		if *quiet && !env.JSON {
			return nil
		}
		return command.Show(env, value, text)
	}
}

func syncCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "sync", Short: "Rewrite the context files that hosts load", Args: cobra.NoArgs}
	report := quietFlag[memory.Synced](env, cmd)
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		synced, err := m.Sync(ctx)
		if err != nil {
			return err
		}
		files := cmp.Or(strings.Join(synced.Files, ", "), "no file")
		text := fmt.Sprintf("Standing rules: %d, in %s.", len(synced.Engrams), files)
		for _, file := range synced.Foreign {
			text += "\nLeft alone, since Prism did not write it or cannot keep it private: " + file
		}
		return report(synced, text)
	})
}

func maintainCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "maintain", Short: "Archive what has lapsed, and delete what has expired", Args: cobra.NoArgs,
	}
	report := quietFlag[memory.Maintenance](env, cmd)
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		done, err := m.Maintain(ctx)
		if err != nil {
			return err
		}
		return report(done, fmt.Sprintf("Engrams archived: %d. Deleted from the archive: %d. Observations deleted: %d.",
			done.Archived, done.Deleted, done.Purged))
	})
}

// eraser is a method of the memory that deletes.
type eraser func(*memory.Memory, context.Context) error

// eraseCommand makes a command that deletes a project's memory once a person has said yes.
func eraseCommand(env *command.Env, cmd *cobra.Command, said string, erase eraser) *cobra.Command {
	cmd.Args = cobra.NoArgs
	yes := cmd.Flags().Bool("yes", false, "do not ask")
	return command.PersonOnly(withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		if m.Project.ID == memory.GlobalID && !cmd.Flags().Changed(projectFlag) {
			return fault.Misuse("this is not a git repository, so there is no project's memory to delete",
				"prism memory projects")
		}
		name := prose.Cell(cmp.Or(m.Project.Name, m.Project.ID))
		question := fmt.Sprintf("This deletes the engrams and observations of %s for good. Type yes to go on:", name)
		if !*yes && term.Ask(env.In, env.Err, question) != "yes" {
			return &fault.Refusal{Code: fault.HumanRequired, Message: "nothing was deleted", Remedy: "type yes, or add --yes"}
		}
		if err := erase(m, ctx); err != nil {
			return err
		}
		return command.Show(env, map[string]string{"project": m.Project.ID}, said)
	}))
}

func resetCommand(env *command.Env) *cobra.Command {
	return eraseCommand(env, &cobra.Command{Use: "reset", Short: "Delete this project's engrams and observations"},
		"Deleted. Global engrams and the memo remain.", (*memory.Memory).Reset)
}

func uninstallMemoryCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "uninstall", Short: "Reset, turn capture off, and take the memory's files out of this repository",
	}
	return eraseCommand(env, cmd,
		"Deleted, and capture is off. Global engrams, the memo and your Stories remain.\n"+
			"The plugins serve all of your projects. To remove them too: prism plugins uninstall HOST",
		(*memory.Memory).Uninstall)
}

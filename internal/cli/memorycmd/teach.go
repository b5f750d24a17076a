package memorycmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/secret"
)

func learnCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn TEXT...",
		Short: "Teach a standing rule",
		Long: "Teach a standing rule, which sessions and briefs will carry. A TEXT of - is read from stdin.\n" +
			"In an agent's shell it is only recorded, and becomes a rule once it passes the gates.",
		Args: cobra.MinimumNArgs(1),
	}
	scope := cmd.Flags().String("scope", string(memory.InProject), "project, or global for all of your projects")
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, args []string) error {
		text, err := env.Words("text", args)
		if err != nil {
			return err
		}
		lesson := memory.Lesson{Text: text, Scope: memory.Scope(strings.ToLower(*scope))}
		var stored memory.Stored
		switch {
		case lesson.Scope != memory.InProject && lesson.Scope != memory.Global:
			return fault.Misuse(fmt.Sprintf("--scope must be project or global, not %q", *scope), "prism learn --help")
		case command.RequirePerson(cmd, args) == nil:
			stored, err = m.Teach(ctx, lesson)
		case lesson.Scope == memory.Global:
			return command.RequirePerson(cmd, args)
		default:
			stored, err = m.Record(ctx, text, memory.Preference)
		}
		if err != nil {
			return err
		}
		said := fmt.Sprintf("Learned %s (%s): %s", stored.ID, stored.Scope, stored.Line()) +
			"\nSessions and briefs get it. To put it first: prism pin " + stored.ID
		if stored.State != memory.Active {
			said = fmt.Sprintf("This is an agent's shell, so %[1]s is %[2]s, and no rule yet. "+
				"A person can make it one: prism restore %[1]s", stored.ID, stored.State)
		} else if stored.Known {
			said = "Known already: " + stored.ID
		}
		return command.Show(env, stored, said+redactionNotice(stored.Engram))
	})
}

// redactionNotice tells of a change that could also have hit an ordinary word, as in "Password: must be long".
func redactionNotice(engram memory.Engram) string {
	if !strings.Contains(engram.Text, secret.Redacted) {
		return ""
	}
	return "\nWhat looked like a secret was left out. If it was none, reword it: prism correct " + engram.ID + " TEXT"
}

// engramEdit changes one engram, and says what became of it.
type engramEdit func(ctx context.Context, m *memory.Memory, args []string) (_ memory.Engram, said string, _ error)

// editCommand makes a person's command out of an edit.
func editCommand(env *command.Env, cmd *cobra.Command, edit engramEdit) *cobra.Command {
	if cmd.ValidArgsFunction = CompleteEngram; cmd.Args == nil {
		cmd.Args = cobra.ExactArgs(1)
	}
	return command.PersonOnly(withMemory(cmd, func(ctx context.Context, m *memory.Memory, args []string) error {
		engram, said, err := edit(ctx, m, args)
		if err != nil {
			return err
		}
		return command.Show(env, engram, said)
	}))
}

func correctCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "correct ID TEXT...", Short: "Replace an engram with a correction", Args: cobra.MinimumNArgs(2),
	}
	edit := func(ctx context.Context, m *memory.Memory, args []string) (memory.Engram, string, error) {
		text, err := env.Words("text", args[1:])
		if err != nil {
			return memory.Engram{}, "", err
		}
		engram, err := m.Correct(ctx, args[0], text)
		return engram, "Replaced it with " + engram.ID + "." + redactionNotice(engram), err
	}
	return editCommand(env, cmd, edit)
}

func forgetCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "forget ID", Short: "Archive an engram"}
	edit := func(ctx context.Context, m *memory.Memory, args []string) (memory.Engram, string, error) {
		engram, err := m.Forget(ctx, args[0])
		return engram, "Archived. To undo it: prism restore " + engram.ID, err
	}
	return editCommand(env, cmd, edit)
}

func restoreCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "restore ID", Short: "Make an archived or recorded engram active"}
	edit := func(ctx context.Context, m *memory.Memory, args []string) (memory.Engram, string, error) {
		engram, err := m.Restore(ctx, args[0])
		return engram, engram.ID + " is active.", err
	}
	return editCommand(env, cmd, edit)
}

func pinCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "pin ID", Short: "Stop an engram's decay, and put it first in every session and brief"}
	off := cmd.Flags().Bool("off", false, "take the pin away")
	edit := func(ctx context.Context, m *memory.Memory, args []string) (memory.Engram, string, error) {
		engram, err := m.Pin(ctx, args[0], !*off)
		if *off {
			return engram, engram.ID + " is not pinned.", err
		}
		return engram, engram.ID + " is pinned.", err
	}
	return editCommand(env, cmd, edit)
}

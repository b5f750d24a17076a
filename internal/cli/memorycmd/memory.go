package memorycmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/cli/term"
	"prism/internal/memory"
	"prism/internal/prose"
)

const projectFlag = "project"

// memoryRun is what a command of the memory does.
type memoryRun func(ctx context.Context, m *memory.Memory, args []string) error

// withMemory gives a command the memory of this project, or of the one that --project names.
func withMemory(cmd *cobra.Command, run memoryRun) *cobra.Command {
	other := cmd.Flags().String(projectFlag, "", "the name or ID of another project")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, err := memory.Open(".")
		if err != nil {
			return err
		}
		defer m.Close()
		if *other == "" {
			return run(cmd.Context(), m, args)
		}
		if err := command.RequirePerson(cmd, args); err != nil { // an agent sees its own project alone
			return err
		}
		project, err := m.FindProject(cmd.Context(), *other)
		if err != nil {
			return err
		}
		m = m.Of(project)
		defer m.Close()
		return run(cmd.Context(), m, args)
	}
	return cmd
}

func memoryCommand(env *command.Env) *cobra.Command {
	return command.Group("memory", "List, read, export and import engrams",
		listEngramsCommand(env), showEngramCommand(env), exportCommand(env), importCommand(env), projectsCommand(env))
}

func engramTable(engrams []memory.Engram) string {
	const longest = 70
	rows := [][]string{{"ID", "SCOPE", "KIND", "SCORE", "DOMAIN", "TEXT"}}
	for _, e := range engrams {
		score := fmt.Sprintf("%.2f", e.Confidence)
		if e.Pinned {
			score += " pinned"
		} else if e.State != memory.Active {
			score += " " + string(e.State)
		}
		text := prose.Shorten(prose.Cell(e.Text), longest)
		rows = append(rows, []string{e.ID, string(e.Scope), string(e.Kind), score, prose.Cell(e.Domain), text})
	}
	return term.Table(rows, `Nothing is learned yet. To teach a rule: prism learn "TEXT"`)
}

func listEngramsCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Short: "List the project's and the global engrams, by falling confidence", Args: cobra.NoArgs,
	}
	all := cmd.Flags().Bool("all", false, "include the archived")
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		states := []memory.State{memory.Active, memory.Proposed}
		if *all {
			states = append(states, memory.Archived)
		}
		engrams, err := m.List(ctx, states...)
		if err != nil {
			return err
		}
		return command.Show(env, map[string][]memory.Engram{"engrams": engrams}, engramTable(engrams))
	})
}

func showEngramCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "show ID", Short: "Print an engram with its evidence",
		Args: cobra.ExactArgs(1), ValidArgsFunction: CompleteEngram,
	}
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, args []string) error {
		engram, err := m.Get(ctx, args[0])
		if err != nil {
			return err
		}
		return command.Show(env, engram, engram.Markdown())
	})
}

func searchCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "search WORDS...", Short: "Search the engrams", Args: cobra.MinimumNArgs(1)}
	limit := cmd.Flags().Int("limit", 5, "the most to show")
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, args []string) error {
		engrams, err := m.Search(ctx, strings.Join(args, " "), *limit)
		if err = cmp.Or(command.Positive("limit", *limit), err); err != nil {
			return err
		}
		return command.Show(env, map[string][]memory.Engram{"engrams": engrams}, memory.Hits(engrams))
	})
}

func exportCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "export FOLDER", Short: "Write the engrams as Markdown files", Args: cobra.ExactArgs(1)}
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, args []string) error {
		exported, err := m.Export(ctx, args[0])
		if err != nil {
			return err
		}
		text := fmt.Sprintf("Engrams written under %s: %d.", args[0], len(exported.Files))
		if len(exported.Withdrawn) > 0 {
			text += "\nMarked as archived:\n  " + strings.Join(exported.Withdrawn, "\n  ")
		}
		if len(exported.Others) > 0 {
			text += "\nNot in this project's memory, though an import would read them:\n  " +
				strings.Join(exported.Others, "\n  ")
		}
		return command.Show(env, exported, text)
	})
}

func importCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "import PATH...", Short: "Read engrams from Markdown files, or folders of them", Args: cobra.MinimumNArgs(1),
	}
	return command.PersonOnly(withMemory(cmd, func(ctx context.Context, m *memory.Memory, args []string) error {
		stored, err := m.Import(ctx, args...)
		if err != nil {
			return err
		}
		var engrams []memory.Engram
		var notices string
		for _, each := range stored {
			engrams, notices = append(engrams, each.Engram), notices+importNotice(each)
		}
		return command.Show(env, map[string][]memory.Import{"engrams": stored}, "Imported:\n"+engramTable(engrams)+notices)
	}))
}

func importNotice(imported memory.Import) string {
	switch id := imported.ID; {
	case imported.State == memory.Archived:
		return fmt.Sprintf("\n%[1]s is archived. To bring it back: prism restore %[1]s", id)
	case imported.EarlierText != "":
		return fmt.Sprintf("\nThe text of %s was replaced. The earlier one is archived as %s.", id, imported.EarlierText)
	case imported.Namesake != "":
		return fmt.Sprintf("\n%[1]s stands beside %[2]s. If it replaces that: prism forget %[2]s", id, imported.Namesake)
	}
	return redactionNotice(imported.Engram)
}

func projectsCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "projects", Short: "List the projects that the memory knows", Args: cobra.NoArgs}
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		projects, err := m.Projects(ctx)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "NAME", "REMOTE"}}
		for _, project := range projects {
			rows = append(rows, []string{project.ID, prose.Cell(project.Name), prose.Cell(project.Remote)})
		}
		text := term.Table(rows, "No project has stored anything yet.")
		return command.Show(env, map[string][]memory.Project{"projects": projects}, text)
	})
}

// CompleteEngram offers the engrams for a command's first argument.
func CompleteEngram(cmd *cobra.Command, args []string, begun string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if m, err := memory.Open("."); err == nil && len(args) == 0 {
		defer m.Close()
		ids, _ = m.IDs(cmd.Context(), begun) // a shell has nowhere to show the error
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

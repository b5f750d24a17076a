package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/prose"
)

const projectFlag = "project"

// memoryRun is what a command of the memory does.
type memoryRun func(ctx context.Context, m *memory.Memory, args []string) error

// withMemory gives a command the memory of this project, or of the one that --project names.
func (a *app) withMemory(cmd *cobra.Command, run memoryRun) *cobra.Command {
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
		if err := requirePerson(cmd, args); err != nil { // an agent sees its own project alone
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

// positive refuses a count that is not.
func positive(flag string, value int) error {
	if value > 0 {
		return nil
	}
	return fault.Misuse(fmt.Sprintf("--%s must be at least 1, not %d", flag, value), "give a larger number")
}

func (a *app) memoryCommand() *cobra.Command {
	return group("memory", "List, read, export and import engrams", a.listEngramsCommand(), a.showEngramCommand(), a.exportCommand(), a.importCommand(), a.projectsCommand())
}

// group is a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// table lays out a header and its rows, or gives a text if there are none.
func table(rows [][]string, none string) string {
	if len(rows) == 1 {
		return none
	}
	return columns(rows)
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
		rows = append(rows, []string{e.ID, string(e.Scope), string(e.Kind), score, prose.Cell(e.Domain), prose.Shorten(prose.Cell(e.Text), longest)})
	}
	return table(rows, `Nothing is learned yet. To teach a rule: prism learn "TEXT"`)
}

func (a *app) listEngramsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the project's and the global engrams, by falling confidence", Args: cobra.NoArgs}
	all := cmd.Flags().Bool("all", false, "include the archived")
	return a.withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		states := []memory.State{memory.Active, memory.Proposed}
		if *all {
			states = append(states, memory.Archived)
		}
		engrams, err := m.List(ctx, states...)
		if err != nil {
			return err
		}
		return show(a, map[string][]memory.Engram{"engrams": engrams}, engramTable(engrams))
	})
}

func (a *app) showEngramCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show ID", Short: "Print an engram with its evidence", Args: cobra.ExactArgs(1), ValidArgsFunction: completeEngram}
	return a.withMemory(cmd, func(ctx context.Context, m *memory.Memory, args []string) error {
		engram, err := m.Get(ctx, args[0])
		if err != nil {
			return err
		}
		return show(a, engram, engram.Markdown())
	})
}

func (a *app) searchCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "search WORDS...", Short: "Search the engrams", Args: cobra.MinimumNArgs(1)}
	limit := cmd.Flags().Int("limit", 5, "the most to show")
	return a.withMemory(cmd, func(ctx context.Context, m *memory.Memory, args []string) error {
		engrams, err := m.Search(ctx, strings.Join(args, " "), *limit)
		if err = cmp.Or(positive("limit", *limit), err); err != nil {
			return err
		}
		return show(a, map[string][]memory.Engram{"engrams": engrams}, memory.Hits(engrams))
	})
}

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "export FOLDER", Short: "Write the engrams as Markdown files", Args: cobra.ExactArgs(1)}
	return a.withMemory(cmd, func(ctx context.Context, m *memory.Memory, args []string) error {
		files, err := m.Export(ctx, args[0])
		if err != nil {
			return err
		}
		return show(a, map[string][]string{"files": files}, fmt.Sprintf("Engrams written under %s: %d.", args[0], len(files)))
	})
}

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "import PATH...", Short: "Read engrams from Markdown files, or folders of them", Args: cobra.MinimumNArgs(1)}
	return personal(a.withMemory(cmd, func(ctx context.Context, m *memory.Memory, args []string) error {
		stored, err := m.Import(ctx, args...)
		if err != nil {
			return err
		}
		var engrams []memory.Engram
		for _, each := range stored {
			engrams = append(engrams, each.Engram)
		}
		return show(a, map[string][]memory.Stored{"engrams": stored}, "Imported:\n"+engramTable(engrams))
	}))
}

func (a *app) projectsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "projects", Short: "List the projects that the memory knows", Args: cobra.NoArgs}
	return a.withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		projects, err := m.Projects(ctx)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "NAME", "REMOTE"}}
		for _, project := range projects {
			rows = append(rows, []string{project.ID, prose.Cell(project.Name), prose.Cell(project.Remote)})
		}
		return show(a, map[string][]memory.Project{"projects": projects}, table(rows, "No project has stored anything yet."))
	})
}

func completeEngram(cmd *cobra.Command, args []string, begun string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if m, err := memory.Open("."); err == nil && len(args) == 0 {
		defer m.Close()
		ids, _ = m.IDs(cmd.Context(), begun) // a shell has nowhere to show the error
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

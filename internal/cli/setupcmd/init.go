package setupcmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/spf13/pflag"

	"prism/internal/cli/command"
	"prism/internal/cli/memorycmd"
	"prism/internal/cli/term"
	"prism/internal/engine"
	"prism/internal/memory"
)

func initCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Create the store and .prism/config.yaml in this folder",
		Long: "Create the Beads store if there is none, and .prism/config.yaml " +
			"with the checks that the project seems to have.\n" +
			"It leaves HEAD, the index and git hooks alone, and is safe to repeat.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, err := engine.Init(cmd.Context(), ".")
			if err != nil {
				return err
			}
			text := "Prism is ready in " + setup.Project + ".\n"
			if setup.CreatedStore {
				text += "Created the store in .beads, private to this clone.\n"
			}
			if setup.Remote != "" {
				text += fmt.Sprintf("It is empty. The repository names a shared store at %q, whose approvals would "+
					"count here: docs/teams.md says how to join it.\n", setup.Remote)
			}
			if setup.CreatedConfig {
				text += "Created .prism/config.yaml: commit it.\n"
			}
			const none = `none found. Set them with: prism config checks "COMMAND"`
			text += "Checks for every Story: " + cmp.Or(strings.Join(setup.Checks, "; "), none)
			first := setup.CreatedStore || setup.CreatedConfig
			capture, err := setUpMemory(cmd.Context(), env, cmd.Flags().Lookup("learn"), first)
			if err != nil {
				return err
			}
			if capture {
				text += "\nCapture is on: Prism learns from the sessions here."
			}
			return command.Show(env, struct {
				engine.Setup
				Capture bool `json:"capture"`
			}{setup, capture}, text)
		},
	}
	cmd.Flags().Bool("learn", false, "turn capture on without being asked: see prism enable --help")
	return cmd
}

// setUpMemory is the memory's part of `prism init`. It reports whether capture is on. A person is asked once.
func setUpMemory(ctx context.Context, env *command.Env, learn *pflag.Flag, first bool) (bool, error) {
	m, err := memory.Open(".")
	if err != nil {
		return false, err
	}
	defer m.Close()
	byPerson := engine.RequirePerson("prism init --learn")
	on := m.Project.Capturing()
	switch {
	case learn.Changed:
		if on = learn.Value.String() == "true"; on && byPerson != nil {
			return false, byPerson
		}
	case byPerson != nil:
		return on, nil // its sandbox may keep the memory read-only
	case !on && (first || !m.Project.Enrolled()) && term.IsTerminal(env.In) && !env.JSON:
		on = term.Confirm(env.In, env.Err, memorycmd.CaptureNotice+"\nTurn it on?")
	}
	if err := cmp.Or(m.Enrol(), m.SetCapture(ctx, on)); err != nil {
		return false, err
	}
	_, err = m.Sync(ctx)
	return on, err
}

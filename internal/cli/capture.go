package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"prism/internal/engine"
	"prism/internal/memory"
)

const captureNotice = "Capture records your agents' tool calls and your messages in this project, less any secrets, in ~/.prism/data.\n" +
	"A model then draws lessons from them in the background, on your quota."

// captureCommand makes `enable` or `disable`.
func (a *app) captureCommand(on bool) *cobra.Command {
	cmd := &cobra.Command{Use: "disable [hook]", Short: "Turn capture off for this project, and keep what was learned"}
	said := "Capture is off. What was learned still reaches sessions and briefs."
	if on {
		cmd = personal(&cobra.Command{Use: "enable [hook]", Short: "Turn capture on for this project", Long: captureNotice})
		said = captureNotice + "\nIt is on, wherever `prism plugins install HOST` has added the hooks. To stop it: prism disable"
	}
	cmd.ValidArgs, cmd.Args = []string{"hook"}, cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs)
	return a.withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		if err := m.SetCapture(ctx, on); err != nil {
			return err
		}
		return show(a, map[string]bool{"capture": on}, said)
	})
}

// setUpMemory is the memory's part of `prism init`. It reports whether capture is on. A person is asked once.
func (a *app) setUpMemory(ctx context.Context, learn *pflag.Flag, first bool) (bool, error) {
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
	case !on && (first || !m.Project.Enrolled()) && isTerminal(a.in) && !a.json:
		on = a.agrees(captureNotice + "\nTurn it on?")
	}
	if err := cmp.Or(m.Enrol(), m.SetCapture(ctx, on)); err != nil {
		return false, err
	}
	_, err = m.Sync(ctx)
	return on, err
}

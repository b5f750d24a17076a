package workcmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/conversation"
	"prism/internal/engine"
)

func pauseCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "pause [off]",
		Short: "Let agents edit before approval, or stop letting them",
		Long: "Lift the edit guard of the conversations that work on an item here; `off` restores it. " +
			"It approves nothing.\n" +
			"The same words, sent as a message, do this for one conversation.",
		ValidArgs: []string{"off"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: env.WithEngine(func(_ context.Context, e *engine.Engine, args []string) error {
			paused, state := len(args) == 0, "on"
			if paused {
				if err := engine.RequirePerson("prism pause"); err != nil {
					return err
				}
				state = "lifted"
			}
			count, err := conversation.Pause(e, paused)
			if err != nil {
				return err
			}
			return command.Show(env, struct {
				Paused        bool `json:"paused"`
				Conversations int  `json:"conversations"`
			}{paused, count}, fmt.Sprintf("The edit guard is %s. Conversations that work on an item here: %d.", state, count))
		}),
	}
}

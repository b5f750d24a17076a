package memorycmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/memory"
	"prism/internal/memory/extract"
)

// extractorFlag returns the way to a command's extractor, with the worker that its --backend names.
func extractorFlag(cmd *cobra.Command) func(*memory.Memory) extract.Extractor {
	backend := cmd.Flags().String("backend", "", "the worker to use, such as claude, codex or exec:COMMAND")
	return func(m *memory.Memory) extract.Extractor {
		choose := extract.ModelChooser(command.Workers(m.Settings), m.Settings, *backend)
		return extract.Extractor{Memory: m, ChooseModels: choose}
	}
}

func extractionText(counts extract.Counts) string {
	if counts.Observations+counts.Extracted == 0 {
		return "Nothing is pending."
	}
	return fmt.Sprintf("Observations read: %d. Extracted %d: approved %d, modified %d, rejected %d. "+
		"Known engrams confirmed: %d.",
		counts.Observations, counts.Extracted, counts.Approved, counts.Modified, counts.Rejected, counts.Confirmed)
}

const usualBatches = 5

func extractCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "extract", Short: "Draw engrams from the pending observations", Args: cobra.NoArgs,
		Long: "Draw engrams from the pending observations: a fast model proposes, and a strong one judges. " +
			"It spends your model quota.",
	}
	extractor := extractorFlag(cmd)
	batches := cmd.Flags().Int("batches", usualBatches, "the most batches, of two model calls each")
	background := cmd.Flags().Bool("background", false, "do what a hook starts: due reviews, one batch and maintenance")
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		var counts extract.Counts
		err := command.Positive("batches", *batches)
		if err == nil && *background {
			counts, err = extractor(m).Background(ctx)
		} else if err == nil {
			counts, err = extractor(m).Run(ctx, *batches)
		}
		if err != nil {
			return err
		}
		return command.Show(env, counts, extractionText(counts))
	})
}

func reviewCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "review", Short: "Have a model read a session for insights, which the next extraction takes up",
		Args: cobra.NoArgs,
	}
	extractor := extractorFlag(cmd)
	session := cmd.Flags().String("session", "", "the session's ID, if not the latest")
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		counts, err := extractor(m).Review(ctx, *session)
		if err != nil {
			return err
		}
		return command.Show(env, counts, fmt.Sprintf("Insights found: %d.", counts.Insights))
	})
}

func unlockCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "unlock", Short: "End the pause that follows an extraction", Args: cobra.NoArgs,
		Long: "End the pause that follows an extraction, which grows with each failure. " +
			"The lock itself ends with its process.",
	}
	return withMemory(cmd, func(_ context.Context, m *memory.Memory, _ []string) error {
		if err := m.Resume(); err != nil {
			return err
		}
		running, text := extract.Busy(), "Extraction is free to run."
		if running {
			text = "An extraction is under way. The next is free to run after it."
		}
		return command.Show(env, map[string]bool{"running": running}, text)
	})
}

package memorycmd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/cli/term"
	"prism/internal/memory"
	"prism/internal/prose"
)

func logCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "log", Short: "Show recent observations, or what the gates decided", Args: cobra.NoArgs}
	last := cmd.Flags().Int("last", 20, "how many to show")
	decided := cmd.Flags().Bool("extractions", false, "show the decisions on candidates")
	rejected := cmd.Flags().Bool("rejected", false, "show the rejections, with the gates that failed")
	insights := cmd.Flags().Bool("insights", false, "show what reviews found")
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		if err := command.Positive("last", *last); err != nil {
			return err
		}
		if *decided || *rejected {
			decisions, err := m.Decisions(ctx, *last, *rejected)
			if err != nil {
				return err
			}
			text := cmp.Or(decisionLines(decisions), "There are none.")
			return command.Show(env, map[string][]memory.Decision{"decisions": decisions}, text)
		}
		var filter memory.LogFilter
		if *insights {
			filter.Event = memory.Insight
		}
		observations, err := m.Recent(ctx, filter, *last)
		if err != nil {
			return err
		}
		const none = "There are none. `prism enable` turns capture on, and `prism analyze-sessions` mines past sessions."
		return showObservations(env, observations, none)
	})
}

func showObservations(env *command.Env, observations []memory.Observation, none string) error {
	const longest = 160
	rows := [][]string{{"ID", "WHEN", "SESSION", "EVENT", "TEXT"}}
	for _, o := range observations {
		rows = append(rows, []string{
			fmt.Sprint(o.ID), o.At.Format(time.DateTime), prose.Cell(o.Session),
			prose.Cell(string(o.Event) + " " + o.Tool), prose.Shorten(prose.Cell(o.Text), longest),
		})
	}
	return command.Show(env, map[string][]memory.Observation{"observations": observations}, term.Table(rows, none))
}

func decisionLines(decisions []memory.Decision) string {
	var out strings.Builder
	for _, decision := range decisions {
		when := decision.At.Local().Format(time.DateTime)
		fmt.Fprintf(&out, "%s  %-8s  %s\n", when, decision.Verdict, prose.Cell(decision.Candidate))
		for _, gate := range slices.Sorted(maps.Keys(decision.Failed)) {
			fmt.Fprintf(&out, "    %s: %s\n", gate, prose.Cell(decision.Failed[gate]))
		}
		if len(decision.Deprecates) > 0 {
			fmt.Fprintf(&out, "    replaces %s\n", prose.Cell(strings.Join(decision.Deprecates, ", ")))
		}
	}
	return out.String()
}

func statsCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "stats", Short: "Show how agents use the memory", Args: cobra.NoArgs}
	days := cmd.Flags().Int("days", 30, "how far to look back")
	limit := cmd.Flags().Int("limit", 10, "the most engrams in a list")
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, _ []string) error {
		if err := cmp.Or(command.Positive("days", *days), command.Positive("limit", *limit)); err != nil {
			return err
		}
		stats, err := m.Stats(ctx, *days, *limit)
		if err != nil {
			return err
		}
		rows := [][]string{
			{"Retrievals", fmt.Sprintf("%d in %d days, %+d on the days before",
				stats.Retrievals, stats.Days, stats.Retrievals-stats.Previous)},
			{"Searches with a hit", fmt.Sprintf("%d of %d", stats.Hits, stats.Searches)},
			{"Pushes", fmt.Sprint(stats.Pushes)},
		}
		for _, client := range slices.Sorted(maps.Keys(stats.ByClient)) {
			rows = append(rows, []string{"By " + prose.Cell(client), fmt.Sprint(stats.ByClient[client])})
		}
		for _, tally := range stats.Top {
			rows = append(rows, []string{fmt.Sprintf("Retrieved %d×", tally.Count), tally.ID})
		}
		unretrieved := strings.TrimSuffix(fmt.Sprintf("%d: %s", stats.Unretrieved, strings.Join(stats.Never, ", ")), ": ")
		rows = append(rows, []string{"Not retrieved", unretrieved})
		return command.Show(env, stats, term.Columns(rows))
	})
}

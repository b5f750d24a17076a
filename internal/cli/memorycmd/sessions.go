package memorycmd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/cli/term"
	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/memory/extract"
	"prism/internal/memory/transcript"
	"prism/internal/prose"
)

// miningResult is the result of analyze-sessions.
type miningResult struct {
	transcript.Mined
	Extraction *extract.Counts `json:"extraction,omitempty"`
}

func analyzeSessionsCommand(env *command.Env) *cobra.Command {
	var selection transcript.Selection
	var options transcript.Options
	cmd := &cobra.Command{
		Use: "analyze-sessions [QUERY...]", Short: "Mine past sessions, or search what was mined and captured",
		Long: "Mine the new part of this project's Claude Code, Cursor and Codex transcripts. " +
			"With a QUERY, search what was\n" +
			"mined and captured instead. Only --extract uses a model.",
	}
	extractor, flags := extractorFlag(cmd), cmd.Flags()
	flags.IntVar(&selection.Last, "last", 0, "only the latest sessions; for a query, the most results (10)")
	flags.BoolVar(&selection.Everywhere, "all", false, "cover every project")
	flags.BoolVar(&options.DryRun, "dry-run", false, "count what is unread, and write nothing")
	flags.BoolVar(&options.Force, "force", false, "mine the sessions afresh")
	since := flags.String("since", "", "only from this day on, as YYYY-MM-DD")
	source := flags.String("source", "all", "claude, cursor, codex or all")
	list := flags.Bool("list", false, "list the sessions, and write nothing")
	extracting := flags.Bool("extract", false, "run an extraction afterwards")
	return withMemory(cmd, func(ctx context.Context, m *memory.Memory, args []string) error {
		err := narrowSelection(&selection, *source, *since)
		if err == nil && selection.Everywhere {
			err = command.RequirePerson(cmd, args)
		}
		switch {
		case err != nil:
			return err
		case len(args) > 0:
			return searchSessions(ctx, env, m, strings.Join(args, " "), selection)
		case *list:
			return listSessions(env, transcript.Find(m, selection))
		}
		var result miningResult
		result.Mined, err = transcript.MineAll(ctx, m, selection, options)
		if err != nil {
			return err
		}
		text := fmt.Sprintf("Sessions: %d. New observations: %d.", result.Sessions, result.Observations)
		if options.DryRun {
			text += " Nothing was written."
		} else if *extracting {
			counts, err := extractor(m).Run(ctx, usualBatches)
			if err != nil {
				return err
			}
			result.Extraction, text = &counts, text+"\n"+extractionText(counts)
		}
		return command.Show(env, result, text)
	})
}

func narrowSelection(selection *transcript.Selection, source, since string) (err error) {
	const help = "prism analyze-sessions --help"
	if source = strings.ToLower(source); slices.Contains(transcript.Sources(), source) {
		selection.Source = source
	} else if source != "all" {
		sources := strings.Join(transcript.Sources(), ", ")
		return fault.Misuse(fmt.Sprintf("--source must be %s or all, not %q", sources, source), help)
	}
	if since != "" {
		if selection.Since, err = time.ParseInLocation(time.DateOnly, since, time.Local); err != nil {
			return fault.Misuse(fmt.Sprintf("--since must be a day as YYYY-MM-DD, not %q", since), help)
		}
	}
	return command.Positive("last", cmp.Or(selection.Last, 1))
}

func searchSessions(
	ctx context.Context, env *command.Env, m *memory.Memory, query string, selection transcript.Selection,
) error {
	const usualResults = 10
	found, err := m.SearchObservations(ctx, memory.Inquiry{
		Query: query, Limit: cmp.Or(selection.Last, usualResults),
		Source: selection.Source, Since: selection.Since, Everywhere: selection.Everywhere,
	})
	if err != nil {
		return err
	}
	const none = "Nothing matches. To include sessions that are not mined yet, first run: prism analyze-sessions"
	return showObservations(env, found, none)
}

func listSessions(env *command.Env, files []transcript.File) error {
	rows := [][]string{{"SESSION", "SOURCE", "PROJECT", "CHANGED", "BYTES"}}
	for _, file := range files {
		rows = append(rows, []string{
			prose.Cell(file.Session), file.Source, prose.Cell(file.Project.Name),
			file.Modified.Format(time.DateTime), fmt.Sprint(file.Size),
		})
	}
	text := term.Table(rows, "No transcript of Claude Code, Cursor or Codex was found.")
	return command.Show(env, map[string][]transcript.File{"sessions": files}, text)
}

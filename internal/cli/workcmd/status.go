package workcmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/cli/memorycmd"
	"prism/internal/cli/term"
	"prism/internal/engine"
	"prism/internal/prose"
	"prism/lifecycle"
	"prism/lifecycle/report"
	"prism/lifecycle/view"
)

type statusResult struct {
	Items      []view.Step          `json:"items"`
	Acceptance string               `json:"acceptance,omitempty"`
	Memory     *engine.MemoryStatus `json:"memory,omitempty"`
}

func statusCommand(env *command.Env) *cobra.Command {
	var criteria bool
	cmd := &cobra.Command{
		Use:               "status [ID]",
		Short:             "Show what is open, how far along, and who it waits for",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: command.CompleteID,
		RunE: env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if len(args) == 0 && !criteria {
				steps, err := e.Overview(ctx)
				if err != nil {
					return err
				}
				text := strings.TrimSpace(statusTree(steps))
				if len(steps) == 0 {
					ended, _ := e.Ended(ctx) // the same read has just succeeded
					text += endedRows(ended)
				}
				memory := e.MemoryStatus(ctx)
				return command.Show(env, statusResult{Items: steps, Memory: memory}, text+memorycmd.StatusText(memory, e.Config))
			}
			id, err := e.Choose(ctx, command.FirstArg(args), "prism status --criteria", "")
			if err != nil {
				return err
			}
			return e.Inspect(ctx, id, func(q lifecycle.Query) error {
				result := statusResult{Items: q.Overview()}
				text := statusTree(result.Items) + childRows(q)
				if criteria {
					result.Acceptance = q.Acceptance
					text += "\n### Acceptance criteria\n" + cmp.Or(q.Acceptance, "None yet.")
				}
				return command.Show(env, result, text)
			})
		}),
	}
	cmd.Flags().BoolVar(&criteria, "criteria", false, "show the item's acceptance criteria in full")
	return cmd
}

// statusTree puts each Epic's Stories under it, and ends with what only the person can move.
func statusTree(steps []view.Step) string {
	if len(steps) == 0 {
		return "Nothing is open. To begin: prism run \"REQUEST\"\nOr have your agent run: prism lifecycle start \"REQUEST\""
	}
	rows := [][]string{{"ID", "PHASE", "DONE", "WAITS FOR", "TITLE"}}
	var yours strings.Builder
	delivering := ""
	for i, step := range steps {
		branch := ""
		if step.Epic == "" || i == 0 {
			delivering = step.Story
		} else if branch = "└ "; i+1 < len(steps) && steps[i+1].Epic == step.Epic {
			branch = "├ "
		}
		who, next := step.Awaits()
		switch {
		case step.Story != "":
			who = step.Story
		case step.State == view.Finished:
			who = "nothing: " + string(step.Standing)
		case step.State == view.Working && branch != "" && step.ID != delivering:
			who = "its turn"
		case step.State == view.Working:
			who = "agent: " + step.Label()
		case step.NeedsPerson():
			fmt.Fprintf(&yours, "- %s: %s\n", step.ID, prose.Cell(who))
			for i, question := range step.Questions {
				fmt.Fprintf(&yours, "    %d. %s\n", i+1, prose.Cell(question))
			}
			if step.State == view.Input {
				next = "Answer your agent, which gets these from: " + next
			}
			fmt.Fprintf(&yours, "    %s\n", next)
			who = "you"
		}
		rows = append(rows, []string{branch + step.ID, step.Phase, step.Progress(), who, prose.Cell(step.Title)})
	}
	if yours.Len() == 0 {
		return term.Columns(rows)
	}
	return term.Columns(rows) + "\nWaiting for you:\n" + yours.String()
}

func endedRows(ended []view.Step) string {
	if len(ended) == 0 {
		return ""
	}
	var rows [][]string
	for _, step := range ended {
		rows = append(rows, []string{step.ID, string(step.Standing), prose.Cell(step.Title)})
	}
	return "\n\nEnded last:\n" + strings.TrimSpace(term.Columns(rows))
}

func childRows(q lifecycle.Query) string {
	if len(q.Children) == 0 {
		return ""
	}
	rows := [][]string{{"KEY", "ID", "STATE", "TITLE"}}
	for _, child := range q.Children {
		rows = append(rows, []string{child.Key(), child.ID, string(child.Standing()), prose.Cell(child.Title)})
	}
	return "\n" + term.Columns(rows)
}

func historyCommand(env *command.Env) *cobra.Command {
	const short = "List every transition, with who made it and why"
	return env.ViewCommand("history [ID]", short, "prism history", func(q lifecycle.Query) error {
		history := view.HistoryOf(q.Item)
		rows := [][]string{{"WHEN", "WHO", "EVENT", "MOVE", "WHY"}}
		for _, line := range history {
			move := strings.TrimSpace(fmt.Sprintf("%s %s → %s", line.Task, line.From, line.To))
			when := line.At.Local().Format(time.DateTime)
			rows = append(rows, []string{when, prose.Cell(line.By), string(line.Event), move, prose.Cell(line.Why)})
		}
		return command.Show(env, struct {
			ID      string             `json:"id"`
			History []view.HistoryLine `json:"history"`
		}{q.ID, history}, term.Columns(rows))
	})
}

func reportCommand(env *command.Env) *cobra.Command {
	const short = "Print plan, proof and changes as Markdown for a pull request"
	return env.ViewCommand("report [ID]", short, "prism report", func(q lifecycle.Query) error {
		text := report.Of(q.View())
		return command.Show(env, map[string]string{"id": q.ID, "report": text}, text)
	})
}

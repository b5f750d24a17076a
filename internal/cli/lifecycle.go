package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prism/epic"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/typed"
	"prism/lifecycle"
	"prism/story"
)

func (a *app) lifecycleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lifecycle",
		Short: "Start work, get the current step, and hand in its artifact",
		Long:  "The commands that an agent needs. One permission rule, for `prism lifecycle`, covers them all.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.startCommand(), a.nextCommand(), a.submitCommand(), a.epicsCommand(), a.schemaCommand(), a.planCommand(), a.diffCommand())
	return cmd
}

// workflowFlags lets a command choose the workflow of a new item.
type workflowFlags struct{ epic, light bool }

func (f *workflowFlags) bind(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.epic, "epic", false, "an initiative that takes several Stories")
	cmd.Flags().BoolVar(&f.light, "light", false, "a small change: one planning step and no reviews")
}

func (f *workflowFlags) workflow() (*lifecycle.Workflow, error) {
	switch {
	case f.epic && f.light:
		return nil, fault.Misuse("--epic and --light exclude each other", "leave one of them out")
	case f.epic:
		return epic.Workflow, nil
	case f.light:
		return story.Light, nil
	default:
		return story.Full, nil
	}
}

func (a *app) startCommand() *cobra.Command {
	var flags workflowFlags
	cmd := &cobra.Command{
		Use:   "start REQUEST",
		Short: "Create a Story or an Epic, and print its first step",
		Long: "Create a Story or an Epic, and print its first step. The store is created if there is none.\n" +
			"A REQUEST of - is read from stdin. Put -- before one that could be taken for a flag.",
		Args: cobra.MinimumNArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			flow, err := flags.workflow()
			if err != nil {
				return err
			}
			request, err := a.words("request", args)
			if err != nil {
				return err
			}
			return a.showStep(e.Start(ctx, flow, request))
		}),
	}
	flags.bind(cmd)
	return cmd
}

func (a *app) nextCommand() *cobra.Command {
	var look lifecycle.Look
	cmd := &cobra.Command{
		Use:               "next [ID]",
		Short:             "Print the current step, with all that is needed to do it",
		Long:              "Print the current step, with all that is needed to do it.\nID is a Story, an Epic or a Task; without it, the item of this conversation, or else the only open one.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeID,
		RunE: a.withItem("prism lifecycle next", "", func(ctx context.Context, e *engine.Engine, id string) error {
			return a.showStep(e.Next(ctx, id, look))
		}),
	}
	cmd.Flags().BoolVar(&look.Criteria, "criteria", false, "at a gate, show the acceptance criteria too")
	return a.waitFlag(cmd)
}

// withItem is withEngine for a command whose ID may be left out when only one item could be meant.
func (a *app) withItem(command string, state lifecycle.State, run func(context.Context, *engine.Engine, string) error) func(*cobra.Command, []string) error {
	return a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		id, err := e.Choose(ctx, a.boundItem(ctx, firstArg(args)), command, state)
		if err != nil {
			return err
		}
		return run(ctx, e, id)
	})
}

func (a *app) submitCommand() *cobra.Command {
	return a.waitFlag(&cobra.Command{
		Use:   "submit TICKET [FILE]",
		Short: "Hand in a step's artifact, and print the next step",
		Long:  "Hand in a step's artifact, as YAML or JSON from FILE or stdin, and print the next step.",
		Args:  cobra.RangeArgs(1, 2),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			in := a.in
			if name := firstArg(args[1:]); name != "" && name != "-" {
				file, err := os.Open(name)
				if err != nil {
					return &fault.Failure{Err: err, Remedy: "name a file that exists, or send the artifact on stdin"}
				}
				defer file.Close()
				if in, err = file, e.Disown(name); err != nil {
					return err
				}
			}
			artifact, err := io.ReadAll(io.LimitReader(in, lifecycle.MaxArtifactBytes+1))
			if err != nil {
				return err
			}
			return a.showStep(e.Submit(ctx, args[0], artifact))
		}),
	})
}

// batchResult is the JSON of a finished batch.
type batchResult struct {
	State    lifecycle.State          `json:"state"`
	Outcomes []lifecycle.BatchOutcome `json:"outcomes"`
}

func (a *app) epicsCommand() *cobra.Command {
	var restart bool
	cmd := &cobra.Command{
		Use:   "epics",
		Short: "Advance every open Epic in turn, then print how each ended",
		Long: "Advance every open Epic in turn, by priority, and print the next step. Call it again whenever an Epic stops.\n" +
			"At the end it prints one row for each Epic.",
		Args: cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			a.warn(a.conversation.ForgetGates())
			step, finished, err := e.Epics(ctx, restart)
			if err != nil || finished == nil {
				return a.showStep(step, err)
			}
			return show(a, batchResult{lifecycle.Finished, finished.Outcomes}, finished.Table())
		}),
	}
	cmd.Flags().BoolVar(&restart, "restart", false, "forget the batch under way, and take a new snapshot")
	return a.waitFlag(cmd)
}

func (a *app) schemaCommand() *cobra.Command {
	var names []string
	for _, flow := range engine.Catalog {
		for _, step := range flow.Steps {
			if step.TakesArtifact() && !slices.Contains(names, string(step.Name)) {
				names = append(names, string(step.Name))
			}
		}
	}
	return &cobra.Command{
		Use:       "schema STEP",
		Short:     "Print the JSON Schema of a step's artifact",
		Args:      cobra.ExactArgs(1),
		ValidArgs: names,
		RunE: func(_ *cobra.Command, args []string) error {
			for _, flow := range engine.Catalog {
				if step, found := flow.Step(lifecycle.StepName(typed.Key(args[0]))); found && step.TakesArtifact() {
					schema := flow.Schema(step)
					text, _ := json.MarshalIndent(schema, "", " ")
					return show(a, schema, string(text))
				}
			}
			return fault.Misuse(fmt.Sprintf("%q is not a step; they are %s", args[0], strings.Join(names, ", ")), "prism lifecycle schema "+names[0])
		},
	}
}

func (a *app) planCommand() *cobra.Command {
	return a.viewCommand("plan [ID]", "Print the whole plan, where a brief abridges it", "prism lifecycle plan", func(view lifecycle.View) error {
		return show(a, view.Plan(), view.Document())
	})
}

func (a *app) diffCommand() *cobra.Command {
	return a.viewCommand("diff [ID]", "Print the whole diff that the current step is about", "prism lifecycle diff", func(view lifecycle.View) error {
		diff, refusal := view.Changed()
		if refusal != nil {
			return refusal
		}
		var patch strings.Builder
		for _, file := range diff.Files {
			patch.WriteString(file.Patch)
		}
		return show(a, map[string]string{"id": view.ID, "diff": patch.String()}, patch.String())
	})
}

// viewCommand makes a command that only reads an item.
func (a *app) viewCommand(use, short, path string, render func(lifecycle.View) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeID,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			id, err := e.ChooseToRead(ctx, a.boundItem(ctx, firstArg(args)), path)
			if err != nil {
				return err
			}
			return e.Inspect(ctx, id, render)
		}),
	}
}

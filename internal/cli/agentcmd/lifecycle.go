package agentcmd

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/typed"
	"prism/lifecycle"
	"prism/lifecycle/artifact"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

func lifecycleCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lifecycle",
		Short: "Start work, get the current step, and hand in its artifact",
		Long:  "The commands that an agent needs. One permission rule, for `prism lifecycle`, covers them all.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		startCommand(env), nextCommand(env), submitCommand(env),
		epicsCommand(env), schemaCommand(env), planCommand(env), diffCommand(env),
	)
	return cmd
}

func startCommand(env *command.Env) *cobra.Command {
	var flags command.WorkflowFlags
	cmd := &cobra.Command{
		Use:   "start REQUEST",
		Short: "Create a Story or an Epic, and print its first step",
		Long: "Create a Story or an Epic, and print its first step. The store is created if there is none.\n" +
			"A REQUEST of - is read from stdin. Put -- before one that could be taken for a flag.",
		Args: cobra.MinimumNArgs(1),
		RunE: env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			flow, err := flags.Workflow()
			if err != nil {
				return err
			}
			request, err := env.Words("request", args)
			if err != nil {
				return err
			}
			return env.ShowStep(e.Start(ctx, flow, request))
		}),
	}
	flags.Bind(cmd)
	return cmd
}

func nextCommand(env *command.Env) *cobra.Command {
	var look lifecycle.Look
	cmd := &cobra.Command{
		Use:   "next [ID]",
		Short: "Print the current step, with all that is needed to do it",
		Long: "Print the current step, with all that is needed to do it.\n" +
			"ID is a Story, an Epic or a Task; without it, the item of this conversation, or else the only open one.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: command.CompleteID,
		RunE: env.WithItem("prism lifecycle next", "", func(ctx context.Context, e *engine.Engine, id string) error {
			return env.ShowStep(e.Next(ctx, id, look))
		}),
	}
	cmd.Flags().BoolVar(&look.Criteria, "criteria", false, "at a gate, show the acceptance criteria too")
	return env.WaitFlag(cmd)
}

func submitCommand(env *command.Env) *cobra.Command {
	return env.WaitFlag(&cobra.Command{
		Use:   "submit TICKET [FILE]",
		Short: "Hand in a step's artifact, and print the next step",
		Long:  "Hand in a step's artifact, as YAML or JSON from FILE or stdin, and print the next step.",
		Args:  cobra.RangeArgs(1, 2),
		RunE: env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			in, name := env.In, command.FirstArg(args[1:])
			if name != "" && name != "-" {
				file, err := os.Open(name)
				if err != nil {
					return &fault.Failure{Err: err, Remedy: "name a file that exists, or send the artifact on stdin"}
				}
				defer file.Close()
				in = file
			}
			artifact, err := io.ReadAll(io.LimitReader(in, artifact.MaxBytes+1))
			if err == nil && in != env.In {
				err = e.Disown(name, artifact)
			}
			if err != nil {
				return err
			}
			return env.ShowStep(e.Submit(ctx, args[0], artifact))
		}),
	})
}

func epicsCommand(env *command.Env) *cobra.Command {
	var restart bool
	cmd := &cobra.Command{
		Use:   "epics",
		Short: "Advance every open Epic in turn, then print how each ended",
		Long: "Advance every open Epic in turn, by priority, and print the next step. " +
			"Call it again whenever an Epic stops.\n" +
			"At the end it prints one row for each Epic.",
		Args: cobra.NoArgs,
		RunE: env.WithEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			env.WarnIfNotRemembered(env.Conversation.ForgetGates())
			step, finished, err := e.Epics(ctx, restart)
			if err != nil || finished == nil {
				return env.ShowStep(step, err)
			}
			result := command.BatchResult{State: view.Finished, Outcomes: finished.Outcomes}
			return command.Show(env, result, finished.Table())
		}),
	}
	cmd.Flags().BoolVar(&restart, "restart", false, "forget the batch under way, and take a new snapshot")
	return env.WaitFlag(cmd)
}

func schemaCommand(env *command.Env) *cobra.Command {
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
				if step, found := flow.Step(workflow.StepName(typed.Key(args[0]))); found && step.TakesArtifact() {
					schema := lifecycle.Schema(flow, step)
					text, _ := json.MarshalIndent(schema, "", " ")
					return command.Show(env, schema, string(text))
				}
			}
			problem := fmt.Sprintf("%q is not a step; they are %s", args[0], strings.Join(names, ", "))
			return fault.Misuse(problem, "prism lifecycle schema "+names[0])
		},
	}
}

func planCommand(env *command.Env) *cobra.Command {
	const short = "Print the whole plan, where a brief abridges it"
	return env.ViewCommand("plan [ID]", short, "prism lifecycle plan", func(q lifecycle.Query) error {
		return command.Show(env, q.Plan(), q.Document())
	})
}

func diffCommand(env *command.Env) *cobra.Command {
	const short = "Print the whole diff that the current step is about"
	return env.ViewCommand("diff [ID]", short, "prism lifecycle diff", func(q lifecycle.Query) error {
		diff, refusal := q.StepDiff()
		if refusal != nil {
			return refusal
		}
		var patch strings.Builder
		for _, file := range diff.Files {
			patch.WriteString(file.Patch)
		}
		return command.Show(env, map[string]string{"id": q.ID, "diff": patch.String()}, patch.String())
	})
}

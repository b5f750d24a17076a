package workcmd

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"prism/internal/cli/command"
	"prism/internal/config"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/runner"
	"prism/internal/worker"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

type runOptions struct {
	command.WorkflowFlags
	allEpics bool
	worker   string
	roles    []string
	maxSteps int
	maxCost  float64
}

// runResult is the JSON of a run: where it stopped, and what it used.
type runResult struct {
	view.Step
	runTotals
}

type runTotals struct {
	Steps    int         `json:"steps"`
	Cost     worker.Cost `json:"cost"`
	Continue string      `json:"continue,omitempty"`
}

func runCommand(env *command.Env) *cobra.Command {
	var options runOptions
	cmd := &cobra.Command{
		Use:   "run [REQUEST|ID]",
		Short: "Have workers take a request to a verified commit",
		Long: "Give each step to a worker, in a fresh context, until the item is done or needs you.\n" +
			"On a terminal it asks you in place. Without one it exits with 4, and prints the command that continues.\n" +
			"With no argument it goes on with the only open item. A REQUEST of - is read from stdin.",
		Example: "  prism run \"Add CSV export\"\n" +
			"  prism run --light --worker claude --role verifier=codex \"Fix the date format\"",
		ValidArgsFunction: command.CompleteID,
	}
	cmd.RunE = env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		return run(ctx, env, e, options, repeatedFlags(cmd.Flags()), args)
	})
	options.Bind(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&options.allEpics, "all-epics", false, "advance every open Epic in turn")
	names := strings.Join(command.Workers(config.Config{}).Names(), ", ")
	flags.StringVar(&options.worker, "worker", "", "NAME, NAME:MODEL or exec:COMMAND; the names are "+names)
	roles := strings.Join(engine.Catalog.Roles(), ", ")
	flags.StringArrayVar(&options.roles, "role", nil, "`ROLE=WORKER` gives a role its own worker: "+roles)
	flags.IntVar(&options.maxSteps, "max-steps", 0, "stop after this many turns of a worker")
	flags.Float64Var(&options.maxCost, "max-cost", 0, "stop once the workers have reported this many US `dollars`")
	return cmd
}

// repeatedFlags are those that the command which continues a run needs too.
func repeatedFlags(flags *pflag.FlagSet) (words string) {
	flags.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			if flag.Value.Type() != "bool" && !flag.Hidden {
				words += " --" + flag.Name + " " + prose.ShellWord(value)
			}
		}
	})
	return words
}

func (o runOptions) check(args []string) error {
	const help = "prism run --help"
	switch {
	case o.allEpics && (len(args) > 0 || o.Epic || o.Light):
		return fault.Misuse("--all-epics takes no request, ID, --epic or --light", help)
	case len(args) == 0 && (o.Epic || o.Light):
		return fault.Misuse("--epic and --light start an item, so they need a request", help)
	case o.maxSteps < 0 || o.maxCost < 0 || math.IsNaN(o.maxCost) || math.IsInf(o.maxCost, 0):
		return fault.Misuse("--max-steps and --max-cost take a positive number", help)
	default:
		return nil
	}
}

func run(
	ctx context.Context, env *command.Env, e *engine.Engine, options runOptions, flags string, args []string,
) error {
	if err := options.check(args); err != nil {
		return err
	}
	assignments := slices.Concat(e.Config.List(config.Roles), options.roles)
	workers, err := runner.AssignRoles(command.Workers(e.Config), options.worker, assignments)
	if err != nil {
		return err
	}
	r := &runner.Runner{Engine: e, Workers: workers, MaxSteps: options.maxSteps, MaxUSD: options.maxCost}
	screen := &runScreen{Env: env, run: r}
	r.UI = screen
	if priced, unpriced := workers.Pricing(); options.maxCost > 0 && len(unpriced) > 0 {
		blind := "--max-cost cannot count " + strings.Join(unpriced, ", ") + ", for want of a reported cost"
		if len(priced) == 0 {
			return fault.Misuse(blind, "use --max-steps instead")
		}
		screen.Note(blind + ".")
	}
	unlock, err := r.LockProject()
	if err != nil {
		return err
	}
	defer unlock()
	target := "--all-epics"
	if !options.allEpics {
		if target, err = screen.item(ctx, options.WorkflowFlags, args); err != nil {
			return err
		}
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	resume := "prism run " + prose.ShellWord(target) + flags
	if options.allEpics {
		return screen.driveEpics(ctx, resume)
	}
	step, err := r.Drive(ctx, target, resume)
	return screen.finish(step, err, resume)
}

// item is the ID that the arguments mean. A request starts an item.
func (s *runScreen) item(ctx context.Context, flags command.WorkflowFlags, args []string) (string, error) {
	e := s.run.Engine
	if len(args) == 0 {
		id, err := e.Choose(ctx, s.BoundItem(ctx, ""), "prism run", "")
		if refusal, is := errors.AsType[*fault.Refusal](err); is && len(refusal.Problems) == 0 {
			refusal.Remedy = `prism run "REQUEST"`
		}
		return id, err
	}
	flow, err := flags.Workflow()
	if err != nil {
		return "", err
	}
	request, err := s.Words("request", args)
	if err != nil {
		return "", err
	}
	if runner.IsID(request) {
		return request, nil
	}
	id, started, err := runner.Open(ctx, e, flow, request)
	if err == nil && started {
		s.Note("Started " + id + ".")
	} else if err == nil {
		s.Note("Going on with " + id + ", which this request started.")
	}
	return id, err
}

func (s *runScreen) driveEpics(ctx context.Context, resume string) error {
	var last view.Step
	batch, err := s.run.Engine.EachEpic(ctx, func(id string) (err error) {
		last, err = s.run.Drive(ctx, id, resume)
		if refusal, is := errors.AsType[*fault.Refusal](err); is {
			s.Note(command.RefusalText(refusal)) // its row has no room for the problems
		}
		return err
	})
	if err != nil {
		return s.finish(last, cmp.Or(ctx.Err(), err), resume)
	}
	totals, text, code := s.totals(""), batch.Table(), error(nil)
	unfinished := func(outcome view.BatchOutcome) bool { return outcome.State != view.Finished }
	if slices.ContainsFunc(batch.Outcomes, unfinished) {
		totals.Continue, text, code = resume, text+"\n\nThen continue with: "+resume, command.ExitCode(command.ExitStopped)
	}
	return errors.Join(command.Show(s.Env, struct {
		command.BatchResult
		runTotals
	}{command.BatchResult{State: view.Finished, Outcomes: batch.Outcomes}, totals}, text), code)
}

// finish prints where a run stopped, and gives the exit code.
func (s *runScreen) finish(step view.Step, err error, resume string) error {
	totals, code := s.totals(resume), error(command.ExitCode(command.ExitStopped))
	limit, limited := errors.AsType[runner.Limit](err)
	switch {
	case errors.Is(err, context.Canceled):
		step.Brief, step.Instruction = "", "\nInterrupted. Nothing is lost. Continue with: "+resume
		code = command.ExitCode(command.ExitInterrupted)
	case limited:
		step.Brief, step.Instruction = "", "The run stops here: "+string(limit)+". Continue with: "+resume
	case err != nil:
		return err
	case step.State == view.Finished:
		totals.Continue = ""
		if step.Step == workflow.Done {
			code = nil
		}
	case s.declined:
		step.Brief, step.Instruction = "", "\nNothing has changed. Continue with: "+resume
	default:
		step.Instruction = runner.Continuation(step, resume)
	}
	step = s.InConversation(step)
	text := strings.TrimPrefix(step.Brief+"\n\n", "\n\n") + step.Instruction
	return errors.Join(command.Show(s.Env, runResult{step, totals}, text), code)
}

// Package command is what every command works with: the streams, --json, the engine and the exit codes.
package command

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"prism/internal/assistant"
	"prism/internal/cli/term"
	"prism/internal/config"
	"prism/internal/conversation"
	"prism/internal/engine"
	"prism/internal/worker"
	"prism/lifecycle"
	"prism/lifecycle/view"
)

// Env is what every command works with.
type Env struct {
	In       io.Reader
	Out, Err io.Writer
	JSON     bool
	// Progress is the live line of a running check or worker. It is nil without a terminal.
	Progress *term.Progress
	// Conversation is the one whose agent runs this command, if any does.
	Conversation *conversation.Conversation
	wait         time.Duration
}

// RunFunc is what cobra calls to run a command.
type RunFunc = func(*cobra.Command, []string) error

// EngineFunc is what a command does with the project.
type EngineFunc func(ctx context.Context, e *engine.Engine, args []string) error

// ItemFunc is what a command does with one item.
type ItemFunc func(ctx context.Context, e *engine.Engine, id string) error

// WithEngine makes a command's run function out of one that needs the project. --help needs none.
func (env *Env) WithEngine(run EngineFunc) RunFunc {
	return func(cmd *cobra.Command, args []string) error {
		if err := CheckProtocol(cmd); err != nil {
			return err
		}
		e, err := engine.Open(".")
		if err != nil {
			return err
		}
		env.TellIgnored(e.Config)
		env.joinConversation(cmd.Context(), e)
		if cmd.Flags().Lookup("wait") != nil {
			e.Wait = env.wait
		}
		if term.IsTerminal(env.Err) {
			env.Progress = term.NewProgress(env.Err)
			e.Watch = env.showActivity
		}
		return run(cmd.Context(), e, args)
	}
}

// TellIgnored says which keys of the settings' files are not obeyed.
func (env *Env) TellIgnored(settings config.Config) {
	for _, sentence := range settings.Ignored {
		fmt.Fprintln(env.Err, "prism: "+sentence)
	}
}

// WithItem is WithEngine for a command whose ID may be left out when only one item could be meant.
func (env *Env) WithItem(command string, state view.State, run ItemFunc) RunFunc {
	return env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		id, err := e.Choose(ctx, env.BoundItem(ctx, FirstArg(args)), command, state)
		if err != nil {
			return err
		}
		return run(ctx, e, id)
	})
}

// ViewCommand makes a command that only reads an item.
func (env *Env) ViewCommand(use, short, path string, render func(lifecycle.Query) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.MaximumNArgs(1), ValidArgsFunction: CompleteID,
		RunE: env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			id, err := e.ChooseToRead(ctx, env.BoundItem(ctx, FirstArg(args)), path)
			if err != nil {
				return err
			}
			return e.Inspect(ctx, id, render)
		}),
	}
}

// WaitFlag gives a command --wait.
func (env *Env) WaitFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().DurationVar(&env.wait, "wait", engine.DefaultWait,
		"how long to wait for checks before answering that they are running")
	return cmd
}

// Group is a command that only holds others.
func Group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(commands...)
	return cmd
}

// Workers are all that the settings can name, the built-in assistant included.
func Workers(settings config.Config) worker.Pool {
	return worker.NewPool(settings, assistant.Workers(settings)...)
}

// Package assistant is the built-in coding assistant: the loop of model calls and tool runs, its permissions,
// the commands of `prism chat`, and the same loop as a worker of the lifecycle.
package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"prism/internal/assistant/library"
	"prism/internal/assistant/provider"
	"prism/internal/assistant/session"
	"prism/internal/config"
	"prism/internal/engine"
	"prism/internal/memory"
	"prism/internal/worker"
)

// Options are the command line of `prism chat`.
type Options struct {
	Dir string
	// Model is "[PROVIDER:]NAME", and Provider the one to use if it names none. Both may be empty.
	Model, Provider string
	Continue        bool
	// Resume is a session's number or ID.
	Resume                        string
	MaxTokens, MaxFiles, MaxLines int
	NoRepoMap, NoScan, NoMemory   bool
	// Allow adds to the standing permissions of the user's settings.
	Allow []string
}

// Chat is a person's conversation with the assistant. One goroutine drives it.
type Chat struct {
	agent
	options  Options
	settings config.Config
	library  library.Library
	memory   *memory.Memory
	// background waits for the survey of the project, which stopSurvey cuts short.
	background func() background
	stopSurvey context.CancelFunc
	// configured are the standing permissions that the chat began with.
	configured []string

	planning bool
	passive  map[string]bool
	// previous is the line before this one.
	previous string
}

// Open checks the model, and starts or resumes a session.
func Open(ctx context.Context, options Options) (*Chat, error) {
	project, _ := engine.ProjectAround(options.Dir) // a chat needs no repository
	settings, err := config.Load(project)
	if err != nil {
		return nil, err
	}
	workspace, err := newWorkspace(options.Dir, settings)
	if err != nil {
		return nil, err
	}
	if workspace.Checks = settings.List(config.Checks); len(workspace.Checks) == 0 {
		workspace.Checks = config.DetectChecks(cmp.Or(project, workspace.Root))
	}
	c := &Chat{
		options: options, settings: settings, library: library.Library{Project: workspace.Root, Home: config.Home()},
		memory: memory.For(workspace.Dir, settings), passive: map[string]bool{},
		configured: slices.Concat(settings.List(config.Allow), options.Allow),
	}
	c.agent = agent{
		maxTokens: cmp.Or(options.MaxTokens, DefaultMaxTokens), workspace: workspace, rounds: mostRounds, leads: true,
		meter:       &meter{},
		permissions: &permissions{allowed: slices.Clone(c.configured)},
	}
	if c.session, err = c.openSession(); err != nil {
		return nil, err
	}
	surveying, stop := context.WithCancel(ctx)
	c.background, c.stopSurvey = sync.OnceValue(func() background {
		return surveyProject(surveying, workspace, options)
	}), stop
	go c.background()
	if err := c.switchModel(ctx, options.Model, options.Provider); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Chat) openSession() (*session.Session, error) {
	store, which, dir := Sessions(), c.options.Resume, c.workspace.Dir
	if store.Scrub = c.memory.Scrub; c.options.Continue {
		which = store.Latest(dir)
	}
	if which == "" {
		return store.New(dir, ""), nil
	}
	return store.Resume(which)
}

// Close lets go of the session and the memory, and leaves nothing running.
func (c *Chat) Close() error {
	c.stopSurvey()
	c.background()
	return errors.Join(c.session.Close(), c.memory.Close())
}

// SessionID names the session, or is empty while there is nothing to resume.
func (c *Chat) SessionID() string {
	if c.session.Turns() == 0 {
		return ""
	}
	return c.session.ID
}

// Cost is what the chat has used since it was opened.
func (c *Chat) Cost() worker.Cost { return c.meter.total() }

// open finds a model that can call tools.
func (c *Chat) open(ctx context.Context, spec, kind string) (provider.Model, error) {
	model, err := chooseModel(ctx, c.settings, spec, kind, c.session.Model)
	if err != nil {
		return model, err
	}
	return model, model.RequireTools()
}

func (c *Chat) switchModel(ctx context.Context, spec, kind string) error {
	model, err := c.open(ctx, spec, kind)
	if err != nil {
		return err
	}
	c.model, c.tokenEstimator.density, c.workspace.Budget = model, 0, resultBudget(model.Window)
	return c.session.SetModel(model.String())
}

func (c *Chat) describeModel() string {
	where := "on this machine"
	if c.model.Remote != "" {
		where = "remote: prompts go to " + c.model.Remote
	}
	return fmt.Sprintf("%s, %s, %d tokens of context", c.model, where, c.model.Window)
}

func (c *Chat) say(kind Kind, format string, args ...any) {
	c.ui.Show(Event{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

// Greet connects the chat to a screen, says where things stand, and shows a resumed conversation again.
func (c *Chat) Greet(ctx context.Context, ui UI) {
	c.ui = ui
	c.say(Document, "**Prism** in `%s`", c.workspace.Dir)
	c.say(Notice, "%s", c.describeModel())
	if _, files := c.library.Lenses(c.workspace.Budget); len(files) > 0 && !c.options.NoMemory {
		c.say(Notice, "The model reads this repository's notes: %s", strings.Join(files, ", "))
	}
	for _, message := range c.session.History {
		if session.IsRequest(message) {
			c.say(Typed, "%s", message.Text)
		} else if message.Role == provider.Assistant && message.Text != "" {
			c.say(Document, "%s", message.Text)
		}
	}
	switch {
	case c.session.Dir != c.workspace.Dir:
		c.say(Problem, "This session began in %s, but its tools now work here.", c.session.Dir)
	case len(c.session.History) > 0:
		c.say(Notice, "Resumed session %s.", c.session.ID)
	case c.options.Continue:
		c.say(Notice, "This folder has no earlier session, so this is a new one.")
	}
	c.refresh(ctx)
}

// refresh puts the mode in force, and on the status line.
func (c *Chat) refresh(ctx context.Context) {
	if c.permissions.noWrites = c.awaitedApproval(ctx); c.planning {
		c.permissions.noWrites = "plan mode: nothing may change until the user types /exec-plan. " +
			"Research with Read, Grep and Glob, and propose a plan"
	}
	c.ui.Show(Event{Kind: Changed, Status: c.status()})
}

// Answer runs one turn, and returns the last reply.
func (c *Chat) Answer(ctx context.Context, ui UI, message string) (string, error) {
	c.ui = ui
	c.preparePrompt(ctx)
	c.refresh(ctx)
	return c.run(ctx, message)
}

func (c *Chat) send(ctx context.Context, message string) error {
	_, err := c.Answer(ctx, c.ui, message)
	return err
}

var errQuit = errors.New("quit")

// Handle carries out a line that the person typed after Greet, and reports whether the chat goes on.
func (c *Chat) Handle(ctx context.Context, line string) bool {
	c.say(Typed, "%s", line)
	var err error
	name, argument := cutWord(line)
	if escaped, is := strings.CutPrefix(line, "!"); is {
		err = c.runShellEscape(ctx, escaped)
	} else if command, known := findCommand(name); known {
		err = command.run(c, ctx, argument)
	} else {
		err = c.send(ctx, line)
	}
	switch c.previous = strings.ToLower(line); {
	case errors.Is(err, errQuit):
		return false
	case ctx.Err() != nil:
		c.say(Notice, "Interrupted.")
	case err != nil && !errors.Is(err, errDenied):
		c.say(Problem, "%s", explain(err))
	}
	c.refresh(context.WithoutCancel(ctx))
	return true
}

// runShellEscape runs the person's own command. Neither the model nor the session hears of it.
func (c *Chat) runShellEscape(ctx context.Context, command string) error {
	c.say(Busy, "Running")
	output, err := c.workspace.RunForPerson(ctx, command)
	if err == nil {
		c.say(Output, "%s", output)
	}
	return err
}

func cutWord(line string) (word, rest string) {
	line = strings.TrimSpace(line)
	if end := strings.IndexAny(line, " \t\n"); end >= 0 {
		return line[:end], strings.TrimSpace(line[end:])
	}
	return line, ""
}

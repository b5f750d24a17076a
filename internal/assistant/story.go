package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"prism/approval"
	"prism/epic"
	"prism/internal/assistant/provider"
	"prism/internal/dialogue"
	"prism/internal/engine"
	"prism/internal/prose"
	"prism/internal/runner"
	"prism/internal/signing/sshkey"
	"prism/internal/worker"
	"prism/lifecycle"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
	"prism/story"
)

// story drives an item of the lifecycle as `prism run` does, with this chat's model as every worker.
func (c *Chat) story(ctx context.Context, request string) error {
	if c.planning {
		return errors.New("plan mode is on: leave it first, with /cancel-plan")
	}
	e, err := engine.Open(c.workspace.Dir)
	if err != nil {
		return err
	}
	own := worker.Kind{Name: c.model.Server.Kind(), Open: func(string) (worker.Worker, error) {
		return modelWorker{
			model: c.model, settings: c.settings, maxTokens: c.maxTokens, allowed: c.configured, ui: toolCallsOnly{UI: c.ui},
		}, nil
	}}
	workers, err := runner.AssignRoles(worker.NewPool(e.Config, own), c.model.String(), nil)
	if err != nil {
		return err
	}
	run := &runner.Runner{Engine: e, Workers: workers, UI: &runUI{chat: c, engine: e}}
	unlock, err := run.LockProject()
	if err != nil {
		return err
	}
	defer unlock()
	id, err := c.item(ctx, e, request)
	if err != nil {
		return err
	}
	step, err := run.Drive(ctx, id, "/story "+id)
	c.meter.add(run.Spent)
	if errors.Is(err, errDenied) {
		c.say(Notice, "Nothing is lost: /story goes on with %s.", id)
	}
	if err != nil {
		return err
	}
	if step.State == view.Finished || step.State == view.Blocked {
		c.say(Heading, "%s · %s", step.ID, step.State)
		c.say(Output, "%s", step.Brief)
	} else {
		c.say(Notice, "%s waits for you, and the writing tools are off until its plan is approved. "+
			"/story goes on; !prism cancel %[1]s gives it up.", step.ID)
	}
	return c.tellModel(fmt.Sprintf("Through /story, %s (%s) is now at the step %s.", step.ID, step.Title, step.Step))
}

// item is the one that the argument of /story names or starts. The session remembers it.
func (c *Chat) item(ctx context.Context, e *engine.Engine, request string) (id string, err error) {
	flow := story.Full
	switch flag, rest := cutWord(request); {
	case flag == "--light" && rest != "":
		flow, request = story.Light, rest
	case flag == "--epic" && rest != "":
		flow, request = epic.Workflow, rest
	case strings.HasPrefix(flag, "--"), request == "" && c.session.Story == "":
		return "", usage("/story")
	}
	c.say(Busy, "Opening the Story")
	if id = cmp.Or(request, c.session.Story); runner.IsID(id) {
		_, err = e.Next(ctx, id, lifecycle.Look{Passive: true})
	} else {
		id, _, err = runner.Open(ctx, e, flow, request)
	}
	if err != nil {
		return "", err
	}
	typed := provider.Message{Role: provider.User, Text: strings.TrimSpace("/story " + request)}
	if err := c.session.Append(typed); err != nil {
		return "", err
	}
	return id, c.session.SetStory(id)
}

// awaitedApproval says why nothing may be written while the session's item has no approval, or is empty.
func (c *Chat) awaitedApproval(ctx context.Context) string {
	id := c.session.Story
	if id == "" {
		return ""
	}
	var open []view.Step
	e, err := engine.Open(c.session.Dir)
	if err == nil {
		open, err = e.QuickOverview(ctx) // unlike Next, it starts no check
	}
	if err != nil {
		return fmt.Sprintf("%s cannot be read: %v. Nothing may change until it can, or the user types /clear", id, err)
	}
	for _, step := range open {
		if step.ID == id && step.Story != "" {
			id = step.Story // an Epic's approval never reaches its Stories
		}
	}
	for _, step := range open {
		if step.ID != id {
			continue
		}
		if _, definition := engine.Definition(step); definition.Stage() <= workflow.AtGate {
			return id + " is not approved: nothing may change until the user approves its plan, with /story"
		}
	}
	return ""
}

// runUI shows a run in the chat, and puts its questions and gates to the person.
type runUI struct {
	chat   *Chat
	engine *engine.Engine
	began  time.Time
}

func (u *runUI) Note(text string) { u.chat.say(Document, "%s", text) }

func (u *runUI) Working(turn runner.Turn) {
	if turn.Began != u.began {
		u.began = turn.Began
		u.chat.say(Heading, "%s", prose.Join(" · ", turn.Step.ID, string(turn.Step.Step), turn.Step.Task))
	}
}

func (u *runUI) Worked(turn runner.Turn) { u.chat.say(Notice, "→ %.300s", turn.Summary) }

func (u *runUI) Ask(ctx context.Context, step view.Step) (dialogue.Outcome, error) {
	return dialogue.Ask(ctx, u.engine, chatPerson{u.chat, u.engine}, step)
}

// chatPerson is a dialogue.Person who answers in the chat.
type chatPerson struct {
	chat   *Chat
	engine *engine.Engine
}

func (p chatPerson) Choose(ctx context.Context, plan, question string) (dialogue.Choice, error) {
	key, err := p.chat.ui.Ask(ctx, Question{Detail: plan, Text: question, Choices: []Choice{
		{"y", "yes: let it edit the project and run these checks"},
		{"r", "refine it"},
		{"w", "show it whole"},
		{"n", "not now"},
	}})
	choices := map[string]dialogue.Choice{"y": dialogue.Approve, "r": dialogue.Refine, "w": dialogue.ShowWhole}
	return choices[key], err // any other key leaves it
}

func (p chatPerson) Feedback(ctx context.Context, question string) (string, error) {
	return p.Answer(ctx, question)
}

func (p chatPerson) Answer(ctx context.Context, question string) (string, error) {
	return p.chat.ui.Ask(ctx, Question{Text: question})
}

func (p chatPerson) Approve(ctx context.Context, gate view.Step) (view.Step, error) {
	next, err := p.grant(ctx, gate)
	if err == nil {
		p.Notify("You approved plan " + gate.Digest + ".")
	}
	return next, err
}

// grant signs the approval where the project counts no other.
func (p chatPerson) grant(ctx context.Context, gate view.Step) (view.Step, error) {
	if !p.engine.Config.Signed() {
		return p.engine.Approve(ctx, gate.ID, gate.Digest, approval.Grant{Channel: approval.Terminal, Evidence: "prompt"})
	}
	askPassphrase := func(file string) ([]byte, error) {
		passphrase, err := p.chat.ui.Ask(ctx, Question{Text: "Passphrase for " + file + ":", Secret: true})
		return []byte(passphrase), err
	}
	return p.engine.ApproveSigned(ctx, gate.ID, gate.Digest, sshkey.Request{Passphrase: askPassphrase})
}

func (p chatPerson) Notify(text string) { p.chat.say(Notice, "%s", text) }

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
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/runner"
	"prism/internal/worker"
	"prism/lifecycle"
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
		return stepper{model: c.model, settings: c.settings, maxTokens: c.maxTokens, allowed: c.configured, ui: backstage{UI: c.ui}}, nil
	}}
	crew, err := runner.Hire(worker.NewPool(e.Config, own), c.model.String(), nil)
	if err != nil {
		return err
	}
	run := &runner.Runner{Engine: e, Crew: crew, Audience: &audience{chat: c, engine: e}}
	leave, err := run.Occupy()
	if err != nil {
		return err
	}
	defer leave()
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
	if step.State == lifecycle.Finished || step.State == lifecycle.Blocked {
		c.say(Heading, "%s · %s", step.ID, step.State)
		c.say(Output, "%s", step.Brief)
	} else {
		c.say(Notice, "%s waits for you, and the writing tools are off until its plan is approved. /story goes on; !prism cancel %[1]s gives it up.", step.ID)
	}
	return c.whisper(fmt.Sprintf("Through /story, %s (%s) is now at the step %s.", step.ID, step.Title, step.Step))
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
	if err := c.session.Append(provider.Message{Role: provider.User, Text: strings.TrimSpace("/story " + request)}); err != nil {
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
	var open []lifecycle.Step
	e, err := engine.Open(c.session.Dir)
	if err == nil {
		open, err = e.Overview(ctx) // unlike Next, it starts no check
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
		if _, definition := engine.Definition(step); definition.Kind <= lifecycle.Approving {
			return id + " is not approved: nothing may change until the user approves its plan, with /story"
		}
	}
	return ""
}

// audience shows a run in the chat, and puts its questions and gates to the person.
type audience struct {
	chat   *Chat
	engine *engine.Engine
	began  time.Time
}

func (a *audience) Note(text string) { a.chat.say(Document, "%s", text) }

func (a *audience) Working(turn runner.Turn) {
	if turn.Began != a.began {
		a.began = turn.Began
		a.chat.say(Heading, "%s", strings.TrimSuffix(fmt.Sprintf("%s · %s · %s", turn.Step.ID, turn.Step.Step, turn.Step.Task), " · "))
	}
}

func (a *audience) Worked(turn runner.Turn) { a.chat.say(Notice, "→ %.300s", turn.Gist) }

func (a *audience) Ask(ctx context.Context, step lifecycle.Step) (answered bool, err error) {
	if step.State == lifecycle.Input {
		answered, err = a.askQuestions(ctx, step)
	} else {
		answered, err = a.askAtGate(ctx, step)
	}
	if refusal, is := errors.AsType[*fault.Refusal](err); is && (refusal.Code == fault.StaleDigest || refusal.Code == fault.StaleTicket) {
		a.chat.say(Notice, "%s has changed since it was shown.", step.ID)
		return true, nil
	}
	return answered, err
}

func (a *audience) askQuestions(ctx context.Context, step lifecycle.Step) (bool, error) {
	var answers []string
	for i, question := range step.Questions {
		answer, err := a.chat.ui.Ask(ctx, Question{Text: fmt.Sprintf("%d/%d %s", i+1, len(step.Questions), question)})
		if answer == "" {
			return false, err
		}
		answers = append(answers, answer)
	}
	return true, runner.Answer(ctx, a.engine, step.Ticket, answers)
}

func (a *audience) askAtGate(ctx context.Context, gate lifecycle.Step) (bool, error) {
	question := Question{Detail: gate.Display(), Text: "Approve plan " + gate.Digest + "?", Choices: []Choice{
		{"y", "yes: let it edit the project and run these checks"}, {"r", "refine it"}, {"w", "show it whole"}, {"n", "not now"},
	}}
	for {
		answer, err := a.chat.ui.Ask(ctx, question)
		switch question.Detail = ""; answer {
		case "y":
			_, err = a.engine.Approve(ctx, gate.ID, gate.Digest, approval.Grant{Channel: approval.Terminal, Evidence: "prompt"})
			if err == nil {
				a.chat.say(Notice, "You approved plan %s.", gate.Digest)
			}
			return err == nil, err
		case "r":
			if answer, err = a.chat.ui.Ask(ctx, Question{Text: "What should change?"}); answer != "" {
				_, err = a.engine.Refine(ctx, gate.ID, answer)
				return err == nil, err
			}
		case "w":
			err = a.engine.Inspect(ctx, gate.ID, func(view lifecycle.View) error {
				question.Detail = view.Document()
				return nil
			})
		default:
			return false, err
		}
		if err != nil {
			return false, err
		}
	}
}

package assistant

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"prism/internal/assistant/provider"
	"prism/internal/assistant/session"
	"prism/internal/assistant/tools"
	"prism/internal/fault"
	"prism/internal/worker"
)

// DefaultMaxTokens bounds one reply.
const DefaultMaxTokens = 10_000

const (
	mostRounds = 50
	mostNudges = 2
)

// agent is one conversation with a model: the chat itself, a subagent, or a worker's step.
type agent struct {
	model       provider.Model
	maxTokens   int
	system      string
	tools       []tools.Tool
	workspace   *tools.Workspace
	permissions *permissions
	session     *session.Session
	ui          UI
	rounds      int
	meter       *meter
	// leads is set for an agent that may ask the recovery agent, and must verify its changes.
	leads bool

	tokenEstimator tokenEstimator
}

// meter adds up what an agent and its subagents use.
type meter struct {
	mu   sync.Mutex
	cost worker.Cost
	// limit, unless zero, is the most to spend, in dollars.
	limit float64
}

func (m *meter) add(cost worker.Cost) worker.Cost {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cost.Add(cost)
	return m.cost
}

func (m *meter) total() worker.Cost { return m.add(worker.Cost{}) }

// turnState is what the loop remembers between the rounds that answer one message.
type turnState struct {
	nudges, failedRounds int
	unverified, sentBack bool
}

// tellModel adds a message that the person is not shown.
func (a *agent) tellModel(text string) error {
	return a.session.Append(provider.Message{Role: provider.User, Hidden: true, Text: "[" + text + "]"})
}

// run answers a message: it alternates model calls and tool runs until a reply calls no tool.
func (a *agent) run(ctx context.Context, request string) (string, error) {
	if err := a.session.Append(provider.Message{Role: provider.User, Text: request}); err != nil {
		return "", err
	}
	text, err := a.loop(ctx)
	if ctx.Err() != nil {
		return text, errors.Join(ctx.Err(), a.tellModel("The user interrupted this turn."))
	}
	return text, err
}

func (a *agent) loop(ctx context.Context) (string, error) {
	var t turnState
	for range a.rounds {
		reply, err := a.call(ctx, a.definitions(), nil)
		text := strings.TrimSpace(reply.Message.Text)
		switch {
		case err != nil:
			return text, err
		case len(reply.Message.Calls) > 0:
			t.nudges, err = 0, a.useTools(ctx, reply, &t)
		case reply.Cut:
			return text, a.cutShort()
		case text == "" && t.nudges == mostNudges:
			return "", &fault.Failure{
				Err: errors.New("the model keeps giving empty replies"), Remedy: "put it another way, or use another model",
			}
		case text == "":
			t.nudges, err = t.nudges+1, a.tellModel("Your reply was empty. Call a tool, or answer.")
		case a.leads && t.unverified && !t.sentBack && len(a.workspace.Checks) > 0:
			t.sentBack, err = true, a.tellModel("You changed files, and no check has passed since. "+
				"Call Verify with `"+a.workspace.Checks[0]+"`, or say why not. Then give your answer.")
		default:
			return text, nil
		}
		if err != nil {
			return text, err
		}
	}
	return "", &fault.Failure{
		Err:    fmt.Errorf("the model has not finished after %d rounds", a.rounds),
		Remedy: "tell it to go on, or give it a smaller task",
	}
}

func (a *agent) cutShort() error {
	return &fault.Failure{
		Err:    fmt.Errorf("the reply stopped at the limit of %d tokens", a.outputTokens()),
		Remedy: "ask for the rest, or raise --max-tokens (at most a quarter of context_window is used)",
	}
}

func (a *agent) definitions() (definitions []provider.Tool) {
	for _, tool := range a.tools {
		definitions = append(definitions, tool.Tool)
	}
	return definitions
}

// call makes one model call on a context that fits, and saves the reply, or as much of it as arrived.
func (a *agent) call(ctx context.Context, callable []provider.Tool, schema []byte) (provider.Reply, error) {
	const overflowsForgiven = 2
	if spent := a.meter.total().USD; a.meter.limit > 0 && spent >= a.meter.limit {
		return provider.Reply{}, fmt.Errorf("it has spent $%.2f, which is its limit", spent)
	}
	for overflows := 0; ; overflows++ {
		messages, err := a.fitPrompt(ctx)
		if err != nil {
			return provider.Reply{}, err
		}
		reply, err := a.model.Chat(ctx, provider.Request{
			Messages: messages, Tools: callable, MaxTokens: a.outputTokens(), Schema: schema, Watch: a.watch,
		})
		a.ui.Show(Event{Kind: Replied})
		a.meter.add(reply.Cost)
		if errors.Is(err, provider.ErrOverflow) && overflows < overflowsForgiven {
			a.overflowed()
			continue
		} else if errors.Is(err, provider.ErrOverflow) {
			return reply, a.tooLarge(err)
		}
		if err != nil {
			reply.Message.Calls, reply.Message.Reasoning = nil, nil
		} else if callable != nil {
			a.calibrate(reply.Cost.InputTokens)
		}
		if strings.TrimSpace(reply.Message.Text) != "" || len(reply.Message.Calls) > 0 {
			err = errors.Join(err, a.session.Append(reply.Message))
		}
		a.ui.Show(Event{Kind: Changed, Status: a.status()})
		return reply, err
	}
}

func (a *agent) watch(delta provider.Delta) {
	switch {
	case delta.Retry != "":
		a.ui.Show(Event{Kind: Notice, Text: delta.Retry})
	case delta.Thinking != "":
		a.ui.Show(Event{Kind: Thought, Text: delta.Thinking})
	default:
		a.ui.Show(Event{Kind: Said, Text: delta.Text})
	}
}

func (a *agent) status() Status {
	status := Status{
		Model: a.model.Name, Turns: a.session.Turns(), Tokens: a.tokens(a.view()), Window: a.model.Window,
		USD: a.meter.total().USD,
	}
	status.Mode, _, _ = strings.Cut(a.permissions.noWrites, ":")
	return status
}

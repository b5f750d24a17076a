package mcp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"prism/lifecycle/view"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"prism/internal/conversation"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/typed"
	"prism/lifecycle"
)

// Clients commonly give up on a tool after a minute.
const checkWait = 40 * time.Second

type startInput struct {
	Request  string `json:"request" jsonschema:"in the person's words"`
	Workflow string `json:"workflow,omitempty" jsonschema:"story (the default), light or epic"`
}

type nextInput struct {
	ID string `json:"id,omitempty" jsonschema:"needed when several items are open"`
}

type submitInput struct {
	Ticket   string `json:"ticket"`
	Artifact string `json:"artifact" jsonschema:"YAML or JSON, shaped as the brief shows"`
}

func addLifecycle(s *sdk.Server) {
	addTool(s, conversation.StartTool,
		"Begin a change with Prism, when the person asks for it and you have no shell. Returns the first step.",
		false, withEngine(start))
	addTool(s, conversation.NextTool,
		"Get the current step. It stands for `prism lifecycle next`.",
		false, withEngine(next))
	addTool(s, conversation.SubmitTool,
		"Hand in a step's artifact, and get the next. It stands for `prism lifecycle submit`. "+
			"Only a person can approve a plan.",
		false, withEngine(submit))
}

// workspace is where a call for a step works. Its conversation is nil if no hook has seen the call.
type workspace struct {
	engine       *engine.Engine
	conversation *conversation.Conversation
}

// stepFunc is a tool that answers with a step.
type stepFunc[Input any] func(context.Context, workspace, Input) (view.Step, error)

func withEngine[Input any](act stepFunc[Input]) toolFunc[Input] {
	return func(ctx context.Context, c call, input Input) (string, error) {
		e, err := engine.Open(c.dir)
		if err != nil {
			return "", err
		}
		e.Actor, e.Wait = "agent", checkWait
		chat := conversation.CallerOf(e, c.params.Name, c.params.Arguments)
		step, err := act(ctx, workspace{e, chat}, input)
		if err == nil {
			step, _ = chat.Bind(step) // the step is saved by now, and must be shown even if the binding fails
		}
		return strings.TrimSpace(step.Brief + "\n\n" + step.Instruction), err
	}
}

func start(ctx context.Context, w workspace, input startInput) (view.Step, error) {
	request, err := typed.Words("request", []byte(input.Request))
	if err != nil {
		return view.Step{}, err
	}
	for _, flow := range engine.Catalog {
		if input.Workflow == "" || strings.EqualFold(flow.Name, input.Workflow) {
			return w.engine.Start(ctx, flow, request)
		}
	}
	problem := fmt.Sprintf("%q is not a workflow; they are story, light and epic", input.Workflow)
	return view.Step{}, fault.Misuse(problem, "call prism_start again")
}

func next(ctx context.Context, w workspace, input nextInput) (view.Step, error) {
	id, err := w.engine.Choose(ctx, w.conversation.Item(ctx, input.ID), "prism lifecycle next", "")
	if err != nil {
		return view.Step{}, err
	}
	return w.engine.Next(ctx, id, lifecycle.Look{})
}

func submit(ctx context.Context, w workspace, input submitInput) (view.Step, error) {
	return w.engine.Submit(ctx, input.Ticket, []byte(input.Artifact))
}

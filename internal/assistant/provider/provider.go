// Package provider speaks to model servers: Ollama's own API, and OpenRouter and other OpenAI-compatible ones.
//
// It uses libraries for retries and for server-sent events, and no vendor's client. openai-go would add 2 ms to every
// hook. go-openai drops reasoning details, cost, and the errors that OpenRouter sends in mid-stream. Ollama's own
// takes a cut stream for a finished one and never retries, and converting to its types takes as many lines as it
// would save.
package provider

import (
	"context"
	"encoding/json"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/worker"
)

// Tool describes a tool to the model.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

type wireTool struct {
	Type     string `json:"type"`
	Function Tool   `json:"function"`
}

func wireTools(tools []Tool) (wired []wireTool) {
	for _, tool := range tools {
		wired = append(wired, wireTool{"function", tool})
	}
	return wired
}

// Request is one call to a model.
type Request struct {
	Messages  []Message
	Tools     []Tool
	MaxTokens int
	// Schema, if set, is the JSON Schema that the answer is to follow.
	Schema json.RawMessage
	// Watch is told of the answer as it arrives, and of each wait for a retry.
	Watch func(Delta)
}

// Delta is a piece of an answer under way. One field is set.
type Delta struct{ Text, Thinking, Retry string }

// Reply is a model's answer. With an error, it holds what arrived before it.
type Reply struct {
	Message Message
	Cost    worker.Cost
	// Cut is set when the answer stopped at the limit on output.
	Cut bool
}

func (r *Reply) add(request Request, text, thinking string) {
	r.Message.Text += text
	r.Message.Thinking += thinking
	if thinking != "" {
		request.notify(Delta{Thinking: thinking})
	}
	if text != "" {
		request.notify(Delta{Text: text})
	}
}

func (r Request) notify(delta Delta) {
	if r.Watch != nil {
		r.Watch(delta)
	}
}

// Model is a model that a server has confirmed.
type Model struct {
	Server Server
	Name   string
	// Window is the context window in force, in tokens.
	Window     int
	CallsTools bool
	// Remote is the host that prompts go to, unless they stay on this machine.
	Remote string
	// structured says that the server can hold an answer to a schema.
	structured bool
}

// String names the model with its provider, as Split reads it.
func (m Model) String() string { return m.Server.Kind() + ":" + m.Name }

// Chat makes one call.
func (m Model) Chat(ctx context.Context, request Request) (Reply, error) {
	if !m.structured {
		request.Schema = nil
	} else if request.Schema != nil {
		request.Schema = withoutMaxima(request.Schema)
	}
	reply, err := m.Server.chat(ctx, m, request)
	return reply, withRemedy(err, tryAgain)
}

const maximum = `"max(?:Length|Items)"\s*:\s*\d+`

var maxima = prose.Pattern(`,\s*` + maximum + `|` + maximum + `\s*,?`)

// withoutMaxima drops a schema's upper bounds, and keeps the order of its fields. Servers built on llama.cpp
// unroll each bound into their grammar, and Ollama's runner crashes on a large one.
func withoutMaxima(schema []byte) []byte { return maxima().ReplaceAll(schema, nil) }

// RequireTools refuses a model that cannot call tools.
func (m Model) RequireTools() error {
	if m.CallsTools {
		return nil
	}
	return fault.Fail(m.Server.suggestion(),
		"%s cannot call tools, so it could not read or edit anything: choose a model that can", m.Name)
}

// Server is one provider's API.
type Server interface {
	Kind() string
	// Models lists the names on offer.
	Models(ctx context.Context) ([]string, error)
	// Open checks that a model is there, and finds out what it can do.
	Open(ctx context.Context, name string) (Model, error)
	chat(ctx context.Context, model Model, request Request) (Reply, error)
	suggestion() string
}

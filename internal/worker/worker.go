// Package worker is the one interface over every way to run a model. It owns how each agent's command line is
// called and read, and what that agent is permitted.
package worker

import (
	"context"
	"encoding/json"
	"io"

	"prism/lifecycle/view"
)

// Access is what a worker may do besides answering.
type Access int

// The levels of access.
const (
	// NoTools is for judging text that is all in the brief.
	NoTools Access = iota
	ReadOnly
	Write
)

// Request is one piece of work, to be done in a fresh context.
type Request struct {
	Brief string
	// Schema is the JSON Schema of the answer.
	Schema json.RawMessage
	Access Access
	// Dir is the folder to work in.
	Dir string
	// Checks are the approved commands, which a worker with Write access may run.
	Checks []string
	// Step is the step of the lifecycle that the request is for, if it is for one.
	Step *view.Step
	// Env is added to the environment of a worker that is a program, and Log is given what that printed.
	Env []string
	Log io.Writer
	// MaxUSD, unless zero, is what the request may cost. Not every worker can be told.
	MaxUSD float64
}

// Cost is what a request used, as far as the worker reports it.
type Cost struct {
	InputTokens  int     `json:"input_tokens,omitempty"`
	OutputTokens int     `json:"output_tokens,omitempty"`
	USD          float64 `json:"usd,omitempty"`
}

// Add counts another cost in.
func (c *Cost) Add(other Cost) {
	c.InputTokens += other.InputTokens
	c.OutputTokens += other.OutputTokens
	c.USD += other.USD
}

// Reply is a worker's answer. The caller checks the artifact against the schema.
type Reply struct {
	Artifact []byte
	Cost     Cost
}

// Worker does requests. A failed one still reports its cost.
type Worker interface {
	Do(ctx context.Context, request Request) (Reply, error)
}

// Func is a Worker that is a function.
type Func func(ctx context.Context, request Request) (Reply, error)

// Do calls the function.
func (f Func) Do(ctx context.Context, request Request) (Reply, error) { return f(ctx, request) }

// Prompt is the brief with the schema, for a model that has no other way to learn it.
func (r Request) Prompt() string {
	if len(r.Schema) == 0 {
		return r.Brief
	}
	return r.Brief + "\n\nYour reply must fit this JSON Schema:\n" + string(r.Schema)
}

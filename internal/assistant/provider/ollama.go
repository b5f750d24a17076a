package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/worker"
)

// ollama uses the native API, because the compatible one cannot set the context window.
type ollama struct {
	api    api
	window int
}

func (*ollama) Kind() string       { return Ollama }
func (*ollama) suggestion() string { return "ollama pull qwen3:8b && prism chat qwen3:8b" }

func (o *ollama) Models(ctx context.Context) (names []string, err error) {
	tags, err := lookup[struct{ Models []struct{ Name string } }](ctx, o.api, "api/tags", nil)
	for _, model := range tags.Models {
		names = append(names, model.Name)
	}
	return names, withRemedy(err, o.api.unreachable)
}

func (o *ollama) Open(ctx context.Context, name string) (Model, error) {
	if name == "" {
		return o.firstUsable(ctx)
	}
	body, _ := json.Marshal(map[string]string{"model": name})
	shown, err := lookup[struct {
		Capabilities []string
		RemoteHost   string                     `json:"remote_host"`
		Info         map[string]json.RawMessage `json:"model_info"`
	}](ctx, o.api, "api/show", body)
	if hasStatus(err, http.StatusNotFound) {
		return Model{}, fault.Fail("ollama pull "+prose.ShellWord(name), "Ollama has no model %s", name)
	} else if err != nil {
		return Model{}, withRemedy(err, o.api.unreachable)
	}
	var architecture string
	trained := o.window
	_ = json.Unmarshal(shown.Info["general.architecture"], &architecture) // a cloud model tells neither
	_ = json.Unmarshal(shown.Info[architecture+".context_length"], &trained)
	return Model{
		Server: o, Name: name, Window: min(o.window, trained), Remote: cmp.Or(shown.RemoteHost, remoteHost(o.api.base)),
		CallsTools: shown.Capabilities == nil || slices.Contains(shown.Capabilities, "tools"),
		structured: shown.RemoteHost == "",
	}, nil
}

// firstUsable is the newest installed model that calls tools. A cloud model is used only when it is named.
func (o *ollama) firstUsable(ctx context.Context) (Model, error) {
	names, err := o.Models(ctx)
	if err != nil {
		return Model{}, err
	}
	for _, name := range names {
		if model, err := o.Open(ctx, name); err == nil && model.CallsTools && model.Remote == remoteHost(o.api.base) {
			return model, nil
		}
	}
	return Model{}, fault.Fail(o.suggestion(), "Ollama has no local model that can call tools")
}

type ollamaCall struct {
	ID       string `json:"id,omitempty"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

type ollamaMessage struct {
	Role     Role         `json:"role"`
	Content  string       `json:"content"`
	Thinking string       `json:"thinking,omitempty"`
	Calls    []ollamaCall `json:"tool_calls,omitempty"`
	Tool     string       `json:"tool_name,omitempty"`
	CallID   string       `json:"tool_call_id,omitempty"`
}

type ollamaRequest struct {
	Model    string          `json:"model"`
	Messages []ollamaMessage `json:"messages"`
	Tools    []wireTool      `json:"tools,omitempty"`
	Format   json.RawMessage `json:"format,omitempty"`
	// Both stay false, so that an overflow is an error and not a silent cut.
	Truncate bool           `json:"truncate"`
	Shift    bool           `json:"shift"`
	Options  map[string]int `json:"options"`
}

func encodeOllama(model Model, request Request) ([]byte, error) {
	wire := ollamaRequest{
		Model: model.Name, Tools: wireTools(request.Tools), Format: request.Schema,
		Options: map[string]int{"num_ctx": model.Window, "num_predict": request.MaxTokens},
	}
	if request.Schema != nil {
		wire.Options["temperature"] = 0
	}
	for _, message := range request.Messages {
		sent := ollamaMessage{
			Role: message.Role, Content: message.Text, Thinking: message.Thinking, Tool: message.Tool, CallID: message.CallID,
		}
		for _, call := range message.Calls {
			made := ollamaCall{ID: call.ID}
			made.Function.Name, made.Function.Arguments = call.Name, call.object()
			sent.Calls = append(sent.Calls, made)
		}
		wire.Messages = append(wire.Messages, sent)
	}
	return json.Marshal(wire)
}

func (o *ollama) chat(ctx context.Context, model Model, request Request) (Reply, error) {
	reply := Reply{Message: Message{Role: Assistant}}
	body, err := encodeOllama(model, request)
	if err != nil {
		return reply, err
	}
	response, err := o.api.send(ctx, "api/chat", body, request)
	if hasStatus(err, http.StatusUnauthorized) { // a cloud model needs an account
		return reply, withRemedy(err, "ollama signin")
	} else if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	for lines := json.NewDecoder(response.Body); ; {
		var line struct {
			Error   *failure
			Message ollamaMessage
			Done    bool
			Reason  string `json:"done_reason"`
			Input   int    `json:"prompt_eval_count"`
			Output  int    `json:"eval_count"`
		}
		if err := lines.Decode(&line); err != nil {
			return reply, cutStreamError(ctx, err)
		}
		if line.Error != nil {
			return reply, line.Error
		}
		reply.add(request, line.Message.Content, line.Message.Thinking)
		for _, call := range line.Message.Calls {
			reply.Message.Calls = append(reply.Message.Calls, Call{
				ID: cmp.Or(call.ID, newCallID()), Name: call.Function.Name, Arguments: string(call.Function.Arguments),
			})
		}
		if line.Done {
			reply.Cost, reply.Cut = worker.Cost{InputTokens: line.Input, OutputTokens: line.Output}, line.Reason == "length"
			return reply, nil
		}
	}
}

package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"prism/internal/fault"
)

// compatible is OpenRouter, or any other server with OpenAI's chat completions.
type compatible struct {
	api  api
	kind string
	// window is the user's setting, or 0.
	window int
}

func (c *compatible) Kind() string { return c.kind }

func (c *compatible) suggestion() string {
	return "prism chat " + c.kind + ":MODEL   (with `prism completion` installed, Tab lists the models)"
}

type listedModel struct {
	ID         string
	Parameters []string `json:"supported_parameters"`
	// OpenRouter and vLLM each have a name for the window.
	ContextLength int `json:"context_length"`
	MaxModelLen   int `json:"max_model_len"`
}

func (c *compatible) list(ctx context.Context) ([]listedModel, error) {
	listing, err := lookup[struct{ Data []listedModel }](ctx, c.api, "models", nil)
	return listing.Data, withRemedy(c.explain(err), c.api.unreachable)
}

func (c *compatible) Models(ctx context.Context) (names []string, err error) {
	models, err := c.list(ctx)
	for _, model := range models {
		if model.supports("tools") {
			names = append(names, model.ID)
		}
	}
	return names, err
}

func (m listedModel) supports(parameter string) bool {
	return m.Parameters == nil || slices.Contains(m.Parameters, parameter)
}

func (c *compatible) keyRemedy() string {
	return "export " + strings.ToUpper(c.kind) + "_API_KEY=KEY   (or: prism config " + c.kind + "_key KEY)"
}

func (c *compatible) explain(err error) error {
	switch {
	case hasStatus(err, http.StatusUnauthorized):
		return withRemedy(err, c.keyRemedy())
	case hasStatus(err, http.StatusNotFound) && c.kind == OpenAI: // most often the address lacks its /v1
		return withRemedy(err, c.api.unreachable)
	case hasStatus(err, http.StatusPaymentRequired):
		return withRemedy(err, "add credit to the account, or lower --max-tokens")
	}
	return err
}

func (c *compatible) checkKey(ctx context.Context) error {
	if c.kind != OpenRouter {
		return nil
	}
	if c.api.key == "" {
		return fault.Fail(c.keyRemedy(), "OpenRouter needs an API key")
	}
	_, err := lookup[struct{}](ctx, c.api, "key", nil) // its list of models is public, and takes any key
	return withRemedy(c.explain(err), c.api.unreachable)
}

func (c *compatible) Open(ctx context.Context, name string) (Model, error) {
	if err := c.checkKey(ctx); err != nil {
		return Model{}, err
	}
	models, err := c.list(ctx)
	if hasStatus(err, http.StatusNotFound) && c.kind == OpenAI && name != "" {
		models, err = []listedModel{{ID: name}}, nil // a server need not list its models
	}
	if err != nil {
		return Model{}, err
	}
	if name == "" && len(models) == 1 {
		name = models[0].ID
	} else if name == "" {
		return Model{}, fault.Fail(c.suggestion(), "name the model to use on %s", c.api.base.Host)
	}
	base, _, _ := strings.Cut(name, ":") // OpenRouter does not list variants such as :nitro
	at := slices.IndexFunc(models, func(model listedModel) bool { return model.ID == name })
	if at < 0 && c.kind == OpenRouter {
		at = slices.IndexFunc(models, func(model listedModel) bool { return model.ID == base })
	}
	if at < 0 {
		return Model{}, fault.Fail(c.suggestion(), "%s has no model %s", c.api.base.Host, name)
	}
	listed := models[at]
	most := cmp.Or(listed.ContextLength, listed.MaxModelLen, c.window, defaultWindow)
	return Model{
		Server: c, Name: name, Window: min(most, cmp.Or(c.window, most)), Remote: remoteHost(c.api.base),
		CallsTools: listed.supports("tools"), structured: listed.supports("structured_outputs"),
	}, nil
}

type compatibleCall struct {
	Index    *int   `json:"index,omitempty"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

type compatibleMessage struct {
	Role      Role             `json:"role"`
	Content   json.RawMessage  `json:"content"`
	Calls     []compatibleCall `json:"tool_calls,omitempty"`
	CallID    string           `json:"tool_call_id,omitempty"`
	Reasoning []ReasoningBlock `json:"reasoning_details,omitempty"`
	Thinking  *string          `json:"reasoning_content,omitempty"`
}

type compatibleRequest struct {
	Model         string              `json:"model"`
	Messages      []compatibleMessage `json:"messages"`
	Tools         []wireTool          `json:"tools,omitempty"`
	Stream        bool                `json:"stream"`
	StreamOptions map[string]bool     `json:"stream_options"`
	MaxTokens     int                 `json:"max_tokens,omitempty"`
	// OpenAI's own reasoning models refuse max_tokens, which is the only name that many other servers know.
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Format              json.RawMessage `json:"response_format,omitempty"`
}

func (c *compatible) encode(model Model, request Request) ([]byte, error) {
	wire := compatibleRequest{
		Model: model.Name, Tools: wireTools(request.Tools), MaxTokens: request.MaxTokens,
		Stream: true, StreamOptions: map[string]bool{"include_usage": true},
	}
	if c.api.base.Hostname() == "api.openai.com" {
		wire.MaxTokens, wire.MaxCompletionTokens = 0, request.MaxTokens
	}
	if request.Schema != nil {
		wire.Format = json.RawMessage(`{"type":"json_schema","json_schema":{"name":"answer","strict":false,"schema":` +
			string(request.Schema) + `}}`)
	}
	cachesOnRequest := c.kind == OpenRouter &&
		(strings.HasPrefix(model.Name, "anthropic/") || strings.HasPrefix(model.Name, "google/gemini-"))
	for _, message := range request.Messages {
		sent := compatibleMessage{Role: message.Role, CallID: message.CallID, Reasoning: message.Reasoning}
		sent.Content, _ = json.Marshal(message.Text)
		if message.Role == System && cachesOnRequest {
			sent.Content = json.RawMessage(`[{"type":"text","cache_control":{"type":"ephemeral"},"text":` +
				string(sent.Content) + `}]`)
		}
		if message.Echo {
			sent.Thinking = &message.Thinking
		}
		for _, call := range message.Calls {
			made := compatibleCall{ID: call.ID, Type: "function", Extra: call.Extra}
			made.Function.Name, made.Function.Arguments = call.Name, string(call.object())
			sent.Calls = append(sent.Calls, made)
		}
		wire.Messages = append(wire.Messages, sent)
	}
	return json.Marshal(wire)
}

func (c *compatible) chat(ctx context.Context, model Model, request Request) (Reply, error) {
	body, err := c.encode(model, request)
	if err != nil {
		return Reply{}, err
	}
	response, err := c.api.send(ctx, "chat/completions", body, request)
	if err != nil {
		return Reply{}, c.explain(err)
	}
	defer response.Body.Close()
	return readCompletion(ctx, response, request)
}

package provider

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	mt "prism/internal/test/modeltest"
	"prism/internal/worker"
)

func init() { firstWait = time.Millisecond }

func open(t *testing.T, endpoints Endpoints, spec string) (Model, error) {
	kind, name := Split(spec, Ollama)
	server, err := endpoints.Server(kind)
	if err != nil {
		return Model{}, err
	}
	return server.Open(t.Context(), name)
}

func endpointsOf(server *mt.Server) Endpoints {
	return Endpoints{
		OllamaHost:    server.URL,
		OpenRouterURL: server.URL + "/v1", OpenRouterKey: mt.Key, OpenAIURL: server.URL + "/v1",
	}
}

const (
	local  = "coder"
	routed = "openrouter:anthropic/coder"
)

func chat(t *testing.T, spec string, request Request, script ...mt.Step) (Reply, *mt.Server, error) {
	server := mt.New(t, script...)
	model, err := open(t, endpointsOf(server), spec)
	require.NoError(t, err)
	reply, err := model.Chat(t.Context(), request)
	return reply, server, err
}

func events(data ...string) mt.Step {
	var lines []string
	for _, datum := range data {
		lines = append(lines, ": OPENROUTER PROCESSING", "", "data: "+datum, "")
	}
	return mt.Raw(lines...)
}

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`
}

func TestOllamaHostIsReadAsOllamaReadsIt(t *testing.T) {
	for setting, want := range map[string]string{
		"": "http://127.0.0.1:11434", "box": "http://box:11434", "box:99": "http://box:99", ":99": "http://127.0.0.1:99",
		"0.0.0.0": "http://127.0.0.1:11434", "[::]:5": "http://[::1]:5", "::": "http://[::1]:11434",
		`"box"`:      "http://box:11434",
		"http://box": "http://box:80", "https://box/ollama": "https://box:443/ollama",
	} {
		assert.Equal(t, want, ollamaURL(setting), setting)
	}
}

func TestOpeningSaysWhatIsWrongAndWhatToDo(t *testing.T) {
	good := endpointsOf(mt.New(t))
	noKey, badKey := good, good
	noKey.OpenRouterKey, badKey.OpenRouterKey = "", "wrong"
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, c := range []struct {
		endpoints             Endpoints
		spec, message, remedy string
	}{
		{good, "absent", "has no model absent", "ollama pull absent"},
		{good, "plain", "cannot call tools", "ollama pull"},
		{good, "openrouter:vendor/plain", "cannot call tools", "prism chat openrouter:"},
		{good, "openrouter:vendor/absent", "has no model", "prism chat openrouter:"},
		{good, "openrouter:", "name the model", "prism chat openrouter:"},
		{noKey, routed, "needs an API key", "OPENROUTER_API_KEY"},
		{badKey, routed, "User not found", "OPENROUTER_API_KEY"},
		{Endpoints{OllamaHost: gone.URL}, local, "cannot reach " + gone.URL, "ollama serve"},
		{Endpoints{OpenAIURL: good.OllamaHost}, "openai:", "404", "/v1"},
		{Endpoints{OllamaHost: good.OpenAIURL}, "", "404", "OLLAMA_HOST"},
		{Endpoints{}, "openai:x", "no address", "prism config openai_url"},
	} {
		model, err := open(t, c.endpoints, c.spec)
		if err == nil {
			err = model.RequireTools()
		}
		failure, is := errors.AsType[*fault.Failure](err)
		require.True(t, is, "%s: %v", c.spec, err)
		assert.ErrorContains(t, failure, c.message)
		assert.Contains(t, failure.Remedy, c.remedy)
	}
}

func TestModelAndWindow(t *testing.T) {
	endpoints := endpointsOf(mt.New(t))
	for _, c := range []struct {
		spec, name, remote string
		asked, window      int
	}{
		{"", "ollama:coder", "", 0, 32768}, // never the cloud model, although it is first
		{"org/other", "ollama:org/other", "", 100_000, 40960},
		{"cloud", "ollama:cloud", "https://cloud.example", 0, 32768},
		{routed + ":nitro", routed + ":nitro", "", 0, 200_000},
		{"OpenAI:anthropic/coder", "openai:anthropic/coder", "", 9000, 9000},
	} {
		endpoints.Window = c.asked
		model, err := open(t, endpoints, c.spec)
		require.NoError(t, err)
		assert.Equal(t, []any{c.name, c.remote, c.window}, []any{model.String(), model.Remote, model.Window})
	}
}

var history = []Message{
	{Role: System, Text: "rules"},
	{Role: Assistant, Thinking: "hm", Calls: []Call{
		{"a", "Read", `{"file_path":"x"}`, nil}, {"b", "Read", `{"file_`, nil},
	}},
	{Role: Result, CallID: "a", Tool: "Read", Text: "content"},
}

func TestOllamaRequestAndStream(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	reply, server, err := chat(t, local,
		Request{Messages: history, MaxTokens: 50, Schema: []byte(`{"maxItems":9,"type":"object","maxLength":9}`)},
		mt.Raw(`{"message":{"thinking":"let me see"}}`, mt.Piece(long),
			mt.Tool("Read", "file_path", "a"), mt.Tool("Glob", "pattern", "*"),
			`{"done":true,"done_reason":"stop","prompt_eval_count":12,"eval_count":3}`))
	require.NoError(t, err)
	assert.Equal(t, []any{"let me see", long, worker.Cost{InputTokens: 12, OutputTokens: 3}},
		[]any{reply.Message.Thinking, reply.Message.Text, reply.Cost})
	require.Len(t, reply.Message.Calls, 2)
	assert.JSONEq(t, `{"pattern":"*"}`, reply.Message.Calls[1].Arguments)
	assert.NotEqual(t, reply.Message.Calls[0].ID, reply.Message.Calls[1].ID)
	assert.JSONEq(t, `{"model":"coder","truncate":false,"shift":false,"format":{"type":"object"},
		"options":{"num_ctx":32768,"num_predict":50,"temperature":0},"messages":[{"role":"system","content":"rules"},
		{"role":"assistant","content":"","thinking":"hm","tool_calls":[`+
		`{"id":"a","function":{"name":"Read","arguments":{"file_path":"x"}}},
			{"id":"b","function":{"name":"Read","arguments":{}}}]},
		{"role":"tool","content":"content","tool_name":"Read","tool_call_id":"a"}]}`, server.Last().Raw)
	assert.Empty(t, server.Last().HTTP.Header.Get("Authorization"), "a key goes to its own provider only")
}

func TestSplitToolCallFragments(t *testing.T) {
	fragment := func(head, arguments string) string {
		return delta(`"content":null,"tool_calls":[{` + head + `"arguments":"` + arguments + `"}}]`)
	}
	for name, fragments := range map[string][]string{
		"interleaved by index": {
			fragment(`"index":0,"id":"a","function":{"name":"Read",`, `{\"p\":`),
			fragment(`"index":1,"id":"b","function":{"name":"Glob",`, `{`),
			fragment(`"index":0,"function":{`, `1}`), fragment(`"index":1,"function":{`, `}`),
		},
		"index always 0": {
			fragment(`"index":0,"id":"a","function":{"name":"Read",`, `{\"p\":`), fragment(`"index":0,"function":{`, `1}`),
			fragment(`"index":0,"id":"b","function":{"name":"Glob",`, `{`), fragment(`"index":0,"function":{`, `}`),
		},
		"no index, and a repeated ID": {
			fragment(`"id":"a","function":{"name":"Read",`, `{\"p\":`), fragment(`"id":"a","function":{"name":"Read",`, `1}`),
			fragment(`"id":"b","function":{"name":"Glob",`, `{`), fragment(`"function":{`, `}`),
		},
	} {
		reply, _, err := chat(t, routed, Request{}, events(append(fragments, finish("tool_calls"), "[DONE]")...))
		require.NoError(t, err, name)
		assert.Equal(t, []Call{{"a", "Read", `{"p":1}`, nil}, {"b", "Glob", `{}`, nil}}, reply.Message.Calls, name)
	}
}

func TestReasoningUsageAndCaching(t *testing.T) {
	const detail = `{"type":"reasoning.encrypted","data":"abc"}`
	reply, _, err := chat(t, routed, Request{}, events(delta(`"reasoning":"hm","reasoning_details":[`+detail+`]`),
		"{\"choices\":\ndata: [{\"delta\":{\"content\":\"Hi\"}}]}", finish("stop"),
		`{"choices":[],"usage":{"prompt_tokens":5,"completion_tokens":2,"cost":0.5}}`, "[DONE]"))
	require.NoError(t, err)
	assert.Equal(t, []any{"Hi", "hm", worker.Cost{InputTokens: 5, OutputTokens: 2, USD: 0.5}},
		[]any{reply.Message.Text, reply.Message.Thinking, reply.Cost})

	_, server, err := chat(t, routed,
		Request{Messages: append(history, reply.Message), MaxTokens: 9, Schema: []byte(`{}`)}, events(finish("stop")))
	require.NoError(t, err)
	assert.JSONEq(t, `[[`+detail+`],"ephemeral","{}","a",9,"json_schema",true]`,
		server.Last().Get(`[messages.3.reasoning_details,`+
			`messages.0.content.0.cache_control.type,`+
			`messages.1.tool_calls.1.function.arguments,messages.2.tool_call_id,max_tokens,`+
			`response_format.type,stream_options.include_usage]`).Raw)
	assert.Equal(t, "Bearer "+mt.Key, server.Last().HTTP.Header.Get("Authorization"))
}

func TestReasoningGoesBackAsItsServerNeedsIt(t *testing.T) {
	detail := func(fields string) string { return delta(`"reasoning_details":[{` + fields + `}]`) }
	const text, sealed = `"type":"reasoning.text","index":0,`, `"type":"reasoning.encrypted","index":0,`
	for name, c := range map[string]struct {
		stream     []string
		path, want string
	}{
		"pieces of a signed block": {
			[]string{
				detail(text + `"text":"","signature":""`), detail(text + `"text":"Let \"me"`),
				detail(text + `"text":"\" see"`), detail(text + `"text":null,"signature":"one"`),
				detail(text + `"text":"More"`), detail(sealed + `"data":"a"`), detail(sealed + `"data":"b"`),
			},
			"reasoning_details", `[{` + text + `"text":"Let \"me\" see","signature":"one"},{` + text + `"text":"More"},{` +
				sealed + `"data":"a"},{` + sealed + `"data":"b"}]`,
		},
		"reasoning_content": {
			[]string{delta(`"reasoning_content":"Let me"`), delta(`"reasoning_content":" see"`)},
			"reasoning_content", `"Let me see"`,
		},
		"a call's signature": {
			[]string{delta(`"tool_calls":[{"id":"a","function":{"name":"Read"},` +
				`"extra_content":{"google":{"thought_signature":"s"}}}]`)},
			"tool_calls.0.extra_content", `{"google":{"thought_signature":"s"}}`,
		},
	} {
		reply, _, err := chat(t, routed, Request{}, events(append(c.stream, finish("stop"))...))
		require.NoError(t, err, name)
		_, server, err := chat(t, routed,
			Request{Messages: []Message{reply.Message, reply.Message.Portable()}}, events(finish("stop")))
		require.NoError(t, err, name)
		assert.JSONEq(t, c.want, server.Last().Get("messages.0."+c.path).Raw, name)
		assert.False(t, server.Last().Get("messages.1."+c.path).Exists(), "%s: another server may refuse the field", name)
	}
}

func TestStreamsThatEndBadly(t *testing.T) {
	half := delta(`"content":"half"`)
	for name, c := range map[string]struct {
		spec    string
		step    mt.Step
		message string
	}{
		"Ollama's error in mid-stream":  {local, mt.Raw(mt.Piece("half"), `{"error":"out of memory"}`), "out of memory"},
		"Ollama's stream cut":           {local, mt.Raw(mt.Piece("half")), "broke off"},
		"Ollama's stream cut in a line": {local, mt.Raw(mt.Piece("half"), `{"mess`), "broke off"},
		"an error event": {routed, events(half,
			`{"error":{"code":502,"message":"down","metadata":{"raw":"disk"}},"choices":[{"finish_reason":"error"}]}`,
		), "down disk"},
		"an error with a text for code": {
			routed, events(half, `{"error":{"code":"server_error","message":"down"}}`), "down",
		},
		"no finish reason":               {routed, events(half), "broke off"},
		"no finish reason before [DONE]": {routed, events(half, "[DONE]"), "broke off"},
	} {
		reply, server, err := chat(t, c.spec, Request{}, c.step)
		assert.ErrorContains(t, err, c.message, name)
		assert.Equal(t, tryAgain, fault.Explain(err).Remedy, name)
		assert.Equal(t, "half", reply.Message.Text, name)
		assert.Len(t, server.Requests(), 1, "%s: output has been shown, so there is no retry", name)
	}
	_, _, err := chat(t, routed, Request{},
		mt.Status(http.StatusOK, "in a plain body", "Content-Type", "application/json"))
	assert.ErrorContains(t, err, "in a plain body")
}

func TestLengthStop(t *testing.T) {
	for spec, step := range map[string]mt.Step{local: mt.Raw(mt.Done("length")), routed: events(finish("length"))} {
		reply, _, err := chat(t, spec, Request{}, step)
		require.NoError(t, err)
		assert.True(t, reply.Cut, spec)
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	var told []string
	began := time.Now()
	_, server, err := chat(t, routed, Request{Watch: func(d Delta) { told = append(told, d.Retry) }},
		mt.Status(429, "slow down", "Retry-After", "1"), mt.Status(503, "busy"), events(finish("stop")))
	require.NoError(t, err)
	assert.GreaterOrEqual(t, time.Since(began), time.Second)
	assert.Len(t, server.Requests(), 3)
	assert.Equal(t, "The server answered 429 Too Many Requests; trying again in 1s.", told[0])
}

func TestRetriesAreBounded(t *testing.T) {
	for _, c := range []struct {
		step     mt.Step
		requests int
		message  string
	}{
		{mt.Status(500, "broken"), retries + 1, "broken"},
		{mt.Status(429, "quota", "Retry-After", "3600"), 1, "try again in 1h0m0s"},
		{mt.Status(402, "no credit"), 1, "no credit"},
		{mt.Status(400, "maximum context length is 8000 tokens"), 1, "context length"},
		{mt.Status(307, "moved", "Location", "/api/chat"), 1, "307"},
	} {
		_, server, err := chat(t, routed, Request{}, c.step, c.step, c.step, c.step, c.step, c.step)
		assert.ErrorContains(t, err, c.message)
		assert.Len(t, server.Requests(), c.requests, c.message)
		assert.Equal(t, c.message == "context length", errors.Is(err, ErrOverflow))
	}
}

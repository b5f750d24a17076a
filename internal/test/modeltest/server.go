// Package modeltest is a scripted model on loopback, for every test that needs one. It speaks Ollama's API, and the
// Messages, Responses and Chat Completions APIs of the hosts and of OpenRouter.
package modeltest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Key is the only API key that the server takes.
const Key = "test-key"

// Server has the models "coder" and "org/other", which call tools, "plain", which does not, and "cloud".
type Server struct {
	URL string
	// Aside, if set before the first request, tells those that are no part of the script.
	// They get a word, and are not listed.
	Aside func(Request) bool

	mu       sync.Mutex
	script   []Step
	requests []Request
	// otherwise answers when the script has run out.
	otherwise Step
}

// New starts a server that lives as long as the test.
func New(t testing.TB, script ...Step) *Server {
	s := &Server{script: script, otherwise: Status(http.StatusBadRequest, "the script has ended")}
	mux := http.NewServeMux()
	fixed := func(pattern, body string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	fixed("GET /api/tags", `{"models":[{"name":"cloud"},{"name":"plain"},{"name":"coder"},{"name":"org/other"}]}`)
	fixed("GET /v1/models", `{"data":[{"id":"anthropic/coder","context_length":200000,`+
		`"supported_parameters":["tools","structured_outputs"]},
		{"id":"vendor/plain","context_length":8000,"supported_parameters":["temperature"]}]}`)
	mux.HandleFunc("GET /v1/key", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+Key {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"error":{"code":401,"message":"User not found."}}`)
	})
	mux.HandleFunc("POST /api/show", show)
	fixed("POST /v1/messages/count_tokens", `{"input_tokens":10}`)
	for path := range streams {
		mux.HandleFunc("POST "+path, s.chat)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

func show(w http.ResponseWriter, r *http.Request) {
	const info = `"model_info":{"general.architecture":"x","x.context_length":40960}}`
	switch request := read(r); request.Get("model").Str {
	case "coder", "org/other":
		fmt.Fprint(w, `{"capabilities":["completion","tools"],`+info)
	case "plain":
		fmt.Fprint(w, `{"capabilities":["completion"],`+info)
	case "cloud":
		fmt.Fprint(w, `{"capabilities":["completion","tools"],"remote_host":"https://cloud.example"}`)
	default:
		Status(http.StatusNotFound, "model not found")(w, request)
	}
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	request := read(r)
	if s.Aside != nil && s.Aside(request) {
		Say("Untitled")(w, request)
		return
	}
	s.mu.Lock()
	step := s.otherwise
	if s.requests = append(s.requests, request); len(s.script) > 0 {
		step, s.script = s.script[0], s.script[1:]
	}
	s.mu.Unlock()
	step(w, request)
}

// Script queues steps.
func (s *Server) Script(steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, steps...)
}

// Otherwise sets the step that answers whenever the script is empty.
func (s *Server) Otherwise(step Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.otherwise = step
}

// Remaining counts the steps that no request has taken yet.
func (s *Server) Remaining() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.script)
}

// Requests lists the calls to the model so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Last is the latest of them.
func (s *Server) Last() Request {
	all := append([]Request{{}}, s.Requests()...)
	return all[len(all)-1]
}

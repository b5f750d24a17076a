package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Step answers one request. It runs on the server's goroutine, so it must not call t.Fatal.
type Step func(http.ResponseWriter, Request)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// Raw sends these lines as they are, each as soon as it is written.
func Raw(lines ...string) Step {
	return func(w http.ResponseWriter, _ Request) {
		for _, line := range lines {
			fmt.Fprintln(w, line)
			_ = http.NewResponseController(w).Flush()
		}
	}
}

// Status fails with an error in the form of the API that was called, and pairs of headers.
func Status(code int, message string, headers ...string) Step {
	return func(w http.ResponseWriter, r Request) {
		w.Header().Set("Content-Type", "application/json")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
		if r.toOllama() {
			fmt.Fprint(w, JSON(Object{"error": message}))
		} else {
			fmt.Fprint(w, JSON(Object{"type": "error", "error": Object{"type": "api_error", "message": message}}))
		}
	}
}

// Piece is a line of Ollama's stream with some text.
func Piece(text string) string {
	return `{"message":{"role":"assistant","content":` + quote(text) + `}}`
}

// Done is the last line of Ollama's stream.
func Done(reason string) string { return `{"done":true,"done_reason":"` + reason + `","eval_count":7}` }

// Say ends the turn with a text, in any of the APIs.
func Say(text string) Step { return Answer(Reply{Text: text}) }

// Use calls a tool, in any of the APIs.
func Use(tool string, input Object) Step { return Answer(Reply{Tool: tool, Input: JSON(input)}) }

// Hang begins an answer of Ollama's, and never ends it.
func Hang(text string) Step {
	return func(w http.ResponseWriter, r Request) {
		Raw(Piece(text))(w, r)
		<-r.HTTP.Context().Done()
	}
}

// Tool is a line of Ollama's stream with a call, whose arguments are pairs of name and text.
func Tool(name string, arguments ...string) string {
	var fields []string
	for pair := range slices.Chunk(arguments, 2) {
		fields = append(fields, quote(pair[0])+":"+quote(pair[1]))
	}
	return toolLine(name, "{"+strings.Join(fields, ",")+"}")
}

func toolLine(name, arguments string) string {
	call := `{"function":{"name":"` + name + `","arguments":` + arguments + `}}`
	return `{"message":{"role":"assistant","tool_calls":[` + call + `]}}`
}

// Calls answers with lines made by Tool.
func Calls(tools ...string) Step { return Raw(append(tools, Done("stop"))...) }

// Call answers with one such line.
func Call(name string, arguments ...string) Step { return Calls(Tool(name, arguments...)) }

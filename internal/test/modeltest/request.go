package modeltest

import (
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Request is a call to the model, in any of the APIs.
type Request struct {
	gjson.Result
	HTTP *http.Request
}

// Texts lists the content of the messages with a role.
func (r Request) Texts(role string) (texts []string) {
	for _, content := range r.Get(`messages.#(role=="` + role + `")#.content`).Array() {
		texts = append(texts, content.String())
	}
	return texts
}

// Last is the content of the last message with a role.
func (r Request) Last(role string) string {
	texts := append([]string{""}, r.Texts(role)...)
	return texts[len(texts)-1]
}

// Tools names the tools on offer.
func (r Request) Tools() (names []string) {
	for _, tool := range r.Get("tools").Array() {
		names = append(names, tool.Get("name").Str+tool.Get("function.name").Str)
	}
	return names
}

// Text is every string in the request, decoded: all that the model was told.
func (r Request) Text() string { return allText(r.Result) }

// ToolResult is the output of the conversation's latest tool call.
func (r Request) ToolResult() (text string) {
	for _, message := range append(r.Get("messages").Array(), r.Get("input").Array()...) {
		for _, result := range []gjson.Result{
			message.Get(`content.#(type=="tool_result").content`), // Messages
			message.Get("output"), // Responses
		} {
			if result.Exists() {
				text = allText(result)
			}
		}
		if message.Get("role").Str == "tool" { // Chat and Ollama
			text = allText(message.Get("content"))
		}
	}
	return text
}

func (r Request) toOllama() bool { return strings.HasPrefix(r.HTTP.URL.Path, "/api/") }

func read(r *http.Request) Request {
	body, _ := io.ReadAll(r.Body)
	return Request{gjson.ParseBytes(body), r}
}

func allText(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return value.Str
	}
	var parts []string
	value.ForEach(func(key, child gjson.Result) bool {
		if text := allText(child); text != "" && key.Str != "type" {
			parts = append(parts, text)
		}
		return true
	})
	return strings.Join(parts, "\n")
}

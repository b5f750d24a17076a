package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
)

// Object is a JSON object whose shape belongs to another program.
type Object map[string]any

// JSON encodes an object, for a tool's input or a host's settings.
func JSON(object Object) string {
	encoded, err := json.Marshal(object)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

// Reply is the model's answer: a tool call when Tool is set, and else Text.
type Reply struct {
	Text string
	Tool string
	// Namespace is the tool's group, which the Responses API names apart.
	Namespace string
	// Input is the tool's arguments as JSON. For a Freeform tool it is the raw text.
	Input    string
	Freeform bool
}

// streams holds each API's way to send a reply, by its path.
var streams = map[string]func(w io.Writer, id string, reply Reply){
	"/api/chat": streamOllama, "/v1/messages": streamMessages,
	"/v1/responses": streamResponses, "/v1/chat/completions": streamChat,
}

// replies numbers the replies, since hosts need the IDs of messages and calls to differ.
var replies atomic.Int64

// Answer sends a reply in the API that was called.
func Answer(reply Reply) Step {
	return func(w http.ResponseWriter, r Request) {
		if !r.toOllama() {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		streams[r.HTTP.URL.Path](w, fmt.Sprint(replies.Add(1)), reply)
	}
}

// streamOllama sends text a word at a time.
func streamOllama(w io.Writer, _ string, reply Reply) {
	if reply.Tool != "" {
		fmt.Fprintln(w, toolLine(reply.Tool, reply.Input))
	} else {
		for word := range strings.SplitAfterSeq(reply.Text, " ") {
			fmt.Fprintln(w, Piece(word))
		}
	}
	fmt.Fprintln(w, Done("stop"))
}

// Every reply of the other APIs reports this usage.
const (
	inputTokens  = 10
	outputTokens = 5
)

func sendEvent(w io.Writer, name string, data Object) {
	data["type"] = name
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, JSON(data))
}

func streamMessages(w io.Writer, id string, reply Reply) {
	block, delta, stop := Object{"type": "text", "text": ""}, Object{"type": "text_delta", "text": reply.Text}, "end_turn"
	if reply.Tool != "" {
		block = Object{"type": "tool_use", "id": "toolu_" + id, "name": reply.Tool, "input": Object{}}
		delta, stop = Object{"type": "input_json_delta", "partial_json": reply.Input}, "tool_use"
	}
	usage := Object{"input_tokens": inputTokens, "output_tokens": outputTokens}
	sendEvent(w, "message_start", Object{"message": Object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock", "content": []Object{}, "usage": usage,
	}})
	sendEvent(w, "content_block_start", Object{"index": 0, "content_block": block})
	sendEvent(w, "content_block_delta", Object{"index": 0, "delta": delta})
	sendEvent(w, "content_block_stop", Object{"index": 0})
	sendEvent(w, "message_delta", Object{"delta": Object{"stop_reason": stop}, "usage": usage})
	sendEvent(w, "message_stop", Object{})
}

func streamResponses(w io.Writer, id string, reply Reply) {
	item := Object{"id": "item_" + id, "call_id": "call_" + id, "name": reply.Tool, "status": "completed"}
	if reply.Namespace != "" {
		item["namespace"] = reply.Namespace
	}
	switch {
	case reply.Freeform:
		item["type"], item["input"] = "custom_tool_call", reply.Input
	case reply.Tool != "":
		item["type"], item["arguments"] = "function_call", reply.Input
	default:
		item = Object{
			"type": "message", "id": "msg_" + id, "role": "assistant", "status": "completed",
			"content": []Object{{"type": "output_text", "text": reply.Text, "annotations": []Object{}}},
		}
	}
	sendEvent(w, "response.created", Object{"response": Object{"id": "resp_" + id}})
	sendEvent(w, "response.output_item.done", Object{"output_index": 0, "item": item})
	sendEvent(w, "response.completed", Object{"response": Object{
		"id": "resp_" + id, "status": "completed", "output": []Object{item},
		"usage": Object{
			"input_tokens": inputTokens, "output_tokens": outputTokens, "total_tokens": inputTokens + outputTokens,
		},
	}})
}

func streamChat(w io.Writer, id string, reply Reply) {
	delta, finish := Object{"role": "assistant", "content": reply.Text}, "stop"
	if reply.Tool != "" {
		function := Object{"name": reply.Tool, "arguments": reply.Input}
		call := Object{"index": 0, "id": "call_" + id, "type": "function", "function": function}
		delta, finish = Object{"role": "assistant", "tool_calls": []Object{call}}, "tool_calls"
	}
	usage := Object{
		"prompt_tokens": inputTokens, "completion_tokens": outputTokens, "total_tokens": inputTokens + outputTokens,
	}
	for _, chunk := range []Object{
		{"choices": []Object{{"index": 0, "delta": delta}}},
		{"choices": []Object{{"index": 0, "delta": Object{}, "finish_reason": finish}}, "usage": usage},
	} {
		chunk["id"], chunk["object"], chunk["model"] = "chat_"+id, "chat.completion.chunk", "mock"
		fmt.Fprintf(w, "data: %s\n\n", JSON(chunk))
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

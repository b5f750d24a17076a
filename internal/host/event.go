package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Kind is the moment at which a hook runs. The values are the names in the shared hook format.
type Kind string

// The events that Prism handles.
const (
	SessionStart Kind = "SessionStart"
	Prompt       Kind = "UserPromptSubmit"
	BeforeTool   Kind = "PreToolUse"
	Stop         Kind = "Stop"
)

// Kinds lists the events in the order they happen.
var Kinds = []Kind{SessionStart, Prompt, BeforeTool, Stop}

// CursorName is the event's name in Cursor's format.
func (k Kind) CursorName() string {
	if k == Prompt {
		return "beforeSubmitPrompt"
	}
	return strings.ToLower(string(k[:1])) + string(k[1:])
}

// Event is a hook's payload, in the same terms for every host.
type Event struct {
	Host *Host
	// Kind is empty for an event that Prism does not handle.
	Kind Kind
	// Conversation is the person's conversation, also for an event from one of its subagents.
	Conversation string
	Subagent     bool
	// Dir is the folder the agent works in.
	Dir    string
	Prompt string
	Turn   Turn
	Tool   Tool
	Call   Call
	// Answer is the agent's last message, where a Stop carries it.
	Answer string
}

// fields says where a host's payload has what Parse looks for under another name. Those paths are tried first.
type fields map[string][]string

// payloadsWith makes the test for a host's payloads out of a key that only they have.
func payloadsWith(key string) func(gjson.Result) bool {
	return func(payload gjson.Result) bool { return payload.Get(key).Exists() }
}

// Parse tells the host and the event from a payload.
func Parse(payload []byte) (Event, error) {
	payload = bytes.TrimPrefix(payload, []byte("\uFEFF"))
	p := gjson.ParseBytes(payload)
	if !json.Valid(payload) || !p.IsObject() {
		return Event{}, errors.New("the payload is not a JSON object")
	}
	h := senderOf(p)
	get := func(field string) gjson.Result { return firstValue(p, append(slices.Clip(h.fields[field]), field)...) }
	event := Event{
		Host:         h,
		Kind:         kindOf(get("hook_event_name").Str),
		Conversation: get("session_id").Str,
		Subagent:     get("agent_id").Exists(),
		Dir:          get("cwd").Str,
		Prompt:       get("prompt").Str,
		Turn:         Turn{ID: get("turn_id").Str, Transcript: get("transcript_path").Str, Headless: get("headless").Bool()},
		Call:         Call{get("tool_use_id").Str, get("tool_name").Str, get("tool_input")},
		Answer:       get("last_assistant_message").Str,
	}
	event.Tool = toolOf(cmp.Or(h.tools[event.Call.Name], event.Call.Name), event.Call.Input)
	if event.Conversation == "" || event.Dir == "" {
		return event, errors.New("the payload names no conversation or no folder")
	}
	return event, nil
}

func senderOf(payload gjson.Result) *Host {
	for _, h := range slices.Backward(All[1:]) {
		if h.sent(payload) {
			return h
		}
	}
	return All[0]
}

// firstValue returns the first of the keys whose value is not empty.
func firstValue(object gjson.Result, keys ...string) gjson.Result {
	for _, key := range keys {
		if value := object.Get(key); value.Str != "" || value.IsObject() || value.Type == gjson.True {
			return value
		}
	}
	return gjson.Result{}
}

// normalizeName drops the case and the underscores by which hosts' names for one thing differ.
func normalizeName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func kindOf(name string) Kind {
	for _, kind := range Kinds {
		if normalizeName(name) == normalizeName(string(kind)) || name == kind.CursorName() {
			return kind
		}
	}
	return ""
}

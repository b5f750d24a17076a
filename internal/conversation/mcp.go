package conversation

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"prism/internal/engine"
	"prism/internal/host"
	"prism/internal/local"
)

// An MCP server is not told which conversation calls it. So the hook notes each call that it sees, and the server
// looks for the note.

// The tools of `prism mcp` that print a step.
const (
	StartTool  = "prism_start"
	NextTool   = "prism_next"
	SubmitTool = "prism_submit"
)

// stepTool is the one of them that a call is for, or "". Each host puts a prefix of its own on the name.
func stepTool(call host.Call) string {
	for _, tool := range []string{StartTool, NextTool, SubmitTool} {
		if strings.HasSuffix(call.Name, tool) {
			return tool
		}
	}
	return ""
}

// callKey is the same for a call however its arguments are ordered and escaped.
func callKey(tool string, arguments []byte) string {
	var values map[string]string
	_ = json.Unmarshal(arguments, &values) // the server refuses any others
	return local.Key(tool, fmt.Sprint(values))
}

// noteCall notes a call that is on its way to the server.
func (c *Conversation) noteCall(tool string, call host.Call) error {
	return c.update(func(r *record) { r.Hooked, r.Calling = time.Now(), callKey(tool, []byte(call.Input.Raw)) })
}

// CallerOf returns the conversation whose hook last saw this call to an MCP tool, or nil.
func CallerOf(e *engine.Engine, tool string, arguments []byte) *Conversation {
	key := callKey(tool, arguments)
	c := lastHooked(matching(e, func(r record) bool { return r.Calling == key }))
	if c == nil || c.update(func(r *record) { r.Calling = "" }) != nil {
		return nil
	}
	return c
}

// Package mcp serves the memory, and the lifecycle's steps, over the Model Context Protocol.
// Whoever calls it is a model: nothing here approves a plan or makes a standing rule.
package mcp

import (
	"context"
	"encoding/json"
	"io"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"prism/internal/fault"
	"prism/internal/host"
)

// Serve answers a client until it closes its end.
func Serve(ctx context.Context, version string, in io.Reader, out io.Writer) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "prism", Version: version}, nil)
	if os.Getenv(host.WorkerVariable) == "" { // a worker has its one step to do, and answers Prism directly
		addMemory(server)
		addLifecycle(server)
	}
	return server.Run(ctx, newConnection(in, out))
}

// call is what a tool knows besides its input.
type call struct {
	dir, client string
	params      *sdk.CallToolParamsRaw
}

// toolFunc is a tool that answers in text.
type toolFunc[Input any] func(context.Context, call, Input) (string, error)

// addTool registers a tool. Its schema comes from the fields of Input.
func addTool[Input any](s *sdk.Server, name, description string, readOnly bool, answer toolFunc[Input]) {
	hints := &sdk.ToolAnnotations{ReadOnlyHint: readOnly, DestructiveHint: new(false), OpenWorldHint: new(false)}
	tool := &sdk.Tool{Name: name, Description: description, Annotations: hints}
	sdk.AddTool(s, tool, func(
		ctx context.Context, request *sdk.CallToolRequest, input Input,
	) (*sdk.CallToolResult, any, error) {
		c := call{dir: host.ServedDir(os.Getenv), params: request.Params}
		if client := request.Session.InitializeParams(); client != nil && client.ClientInfo != nil {
			c.client = client.ClientInfo.Name
		}
		text, err := answer(ctx, c, input)
		if err != nil {
			text = errorJSON(err)
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: err != nil}, nil, nil
	})
}

// errorJSON gives an error the form that `--json` does.
func errorJSON(err error) string {
	text, _ := json.Marshal(map[string]*fault.Refusal{"error": fault.Explain(err)})
	return string(text)
}

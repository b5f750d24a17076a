package worker

import (
	"context"
	"encoding/json"
	"fmt"

	"prism/lifecycle/view"
)

const execName = "exec"

// execInput is what an exec worker reads: the step's JSON, and what the request adds to it.
type execInput struct {
	*view.Step
	Brief  string          `json:"brief"`
	Schema json.RawMessage `json:"schema,omitempty"`
	Access string          `json:"access"`
}

var accessNames = [...]string{NoTools: "none", ReadOnly: "read", Write: "write"}

// openExec makes a worker of a shell command, which prints the artifact.
func openExec(command string) (Worker, error) {
	if command == "" {
		return nil, unusable("name it, as in exec:./my-worker", "the worker exec needs a command")
	}
	return Func(func(ctx context.Context, request Request) (Reply, error) {
		input, err := json.Marshal(execInput{request.Step, request.Brief, request.Schema, accessNames[request.Access]})
		if err != nil {
			return Reply{}, fmt.Errorf("encode the request: %w", err)
		}
		shell := program{args: []string{"sh", "-c", command}, stdin: string(input) + "\n", usesKeys: true}
		output, err := shell.run(ctx, request)
		return Reply{Artifact: output}, err
	}), nil
}

package worker

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prism/internal/config"
)

// assignment is a request, with the commands that it lets a host run.
type assignment struct {
	Request
	// exact are allowed as they stand, and prefixes with any further arguments.
	exact, prefixes []string
	// bypass is the user's leave to allow every request, in a host whose rules have not been tried.
	bypass bool
}

func assign(request Request, settings config.Config) assignment {
	bypass := request.Access == Write && settings.Value(config.WorkerBypass) == "on"
	return assignment{request, simpleCommands(request.Checks), settings.List(config.WorkerCommands), bypass}
}

// protectedFolders are the folders that no worker has a reason to edit.
var protectedFolders = []string{".beads", ".prism"}

// simpleCommands takes command lines apart, since hosts judge each command of a list or a pipe by itself.
func simpleCommands(lines []string) []string {
	var commands []string
	for _, line := range lines {
		script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
		if err != nil {
			continue // sh could not run it either
		}
		for node := range syntax.Preorder(script) {
			if call, is := node.(*syntax.CallExpr); is {
				commands = append(commands, line[call.Pos().Offset():call.End().Offset()])
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(commands)))
}

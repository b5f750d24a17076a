package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"prism/internal/config"
)

// hostCLI is a coding agent's command line, run without a screen.
type hostCLI struct {
	name, program string
	// priced and usesKeys are as in Kind and program.
	priced, usesKeys bool
	// invoke gives the arguments that follow the program's name.
	invoke func(assignment) program
	// read returns the answer, or the failure that the output reports.
	read func(output string) (Reply, error)
	// advice is added to a failure that the output does not report.
	advice string
}

// hosts is in the order in which an installed one is chosen.
var hosts = []hostCLI{claude, codex, copilot, openCode, cursor, grok}

func (h hostCLI) kind(settings config.Config) Kind {
	open := func(model string) (Worker, error) {
		return Func(func(ctx context.Context, request Request) (Reply, error) {
			return h.do(ctx, model, assign(request, settings))
		}), nil
	}
	return Kind{Name: h.name, Program: h.program, Automatic: true, Priced: h.priced, Open: open}
}

func (h hostCLI) do(ctx context.Context, model string, work assignment) (Reply, error) {
	run := h.invoke(work)
	run.args, run.usesKeys = append([]string{h.program}, run.args...), h.usesKeys
	if model != "" {
		run.args = append(run.args, "--model="+model)
	}
	output, err := run.run(ctx, work.Request)
	reply, failure := h.read(string(output))
	if failure == nil && err == nil && len(reply.Artifact) == 0 {
		failure = errors.New(strings.TrimSpace("it ended without a reply. " + lastLines(string(output))))
	}
	if err != nil && h.advice != "" {
		err = fmt.Errorf("%w\n%s", err, h.advice)
	}
	return reply, cmp.Or(failure, err)
}

// encode is for values that cannot fail to be JSON.
func encode[T any](value T) string {
	data, _ := json.Marshal(value)
	return string(data)
}

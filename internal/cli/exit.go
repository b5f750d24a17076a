package cli

import (
	"errors"
	"fmt"

	"prism/internal/fault"
)

// The exit codes of the contract.
const (
	exitFailed  = 1
	exitUsage   = 2
	exitRefused = 3
	exitStopped = 4
	// exitInterrupted is what shells give for Ctrl-C.
	exitInterrupted = 130
)

// exitCode ends a command that has said all that it has to.
type exitCode int

func (e exitCode) Error() string { return fmt.Sprintf("exit %d", int(e)) }

// exit reports an error, and is the one place that chooses the exit code.
func (a *app) exit(err error) int {
	if err == nil {
		return 0
	}
	if code, silent := errors.AsType[exitCode](err); silent {
		return int(code)
	}
	code, report := exitFailed, fault.Explain(err)
	if report.Code == fault.Usage {
		code = exitUsage
	} else if errors.Is(err, report) {
		code = exitRefused
	}
	if a.json {
		_ = a.printJSON(struct { // there is nowhere left to report a failure to print
			Error *fault.Refusal `json:"error"`
		}{report})
	} else {
		_ = a.write(a.err, refusalText(report))
	}
	return code
}

func refusalText(refusal *fault.Refusal) string {
	text := fmt.Sprintf("prism: %s (%s)\n", refusal.Message, refusal.Code)
	for _, problem := range refusal.Problems {
		text += "- " + problem.String() + "\n"
	}
	return text + "Next: " + refusal.Remedy
}

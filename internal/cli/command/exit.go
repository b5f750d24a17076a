package command

import (
	"errors"
	"fmt"

	"prism/internal/fault"
)

// The exit codes of the contract.
const (
	ExitFailed  = 1
	ExitUsage   = 2
	ExitRefused = 3
	ExitStopped = 4
	// ExitInterrupted is what shells give for Ctrl-C.
	ExitInterrupted = 130
)

// ExitCode ends a command that has said all that it has to.
type ExitCode int

func (e ExitCode) Error() string { return fmt.Sprintf("exit %d", int(e)) }

// Exit reports an error, and is the one place that chooses the exit code.
func (env *Env) Exit(err error) int {
	if err == nil {
		return 0
	}
	if code, silent := errors.AsType[ExitCode](err); silent {
		return int(code)
	}
	code, report := ExitFailed, fault.Explain(err)
	if report.Code == fault.Usage {
		code = ExitUsage
	} else if errors.Is(err, report) {
		code = ExitRefused
	}
	if env.JSON {
		_ = env.PrintJSON(struct { // there is nowhere left to report a failure to print
			Error *fault.Refusal `json:"error"`
		}{report})
	} else {
		_ = env.Write(env.Err, RefusalText(report))
	}
	return code
}

// RefusalText words a refusal for a terminal.
func RefusalText(refusal *fault.Refusal) string {
	text := fmt.Sprintf("prism: %s (%s)\n", refusal.Message, refusal.Code)
	for _, problem := range refusal.Problems {
		text += "- " + problem.String() + "\n"
	}
	return text + "Next: " + refusal.Remedy
}

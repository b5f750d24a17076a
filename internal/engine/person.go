package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"prism/internal/fault"
	"prism/internal/host"
)

// RequirePerson refuses what only a person may do, if this process runs in an agent's shell.
func RequirePerson(command string) error {
	variable := host.AgentVariable(os.Getenv)
	if variable == "" {
		return nil
	}
	return &fault.Refusal{
		Code: fault.HumanRequired,
		Message: fmt.Sprintf("only a person may do this, and this is an agent's shell (%s is set): ask them to run it in "+
			"a terminal of their own", variable),
		Remedy: command,
	}
}

func (e *Engine) whoami(ctx context.Context) string {
	switch {
	case e.Actor != "":
		return e.Actor
	case host.AgentVariable(os.Getenv) != "":
		return "agent"
	default:
		return e.Person(ctx)
	}
}

// Person is the name of the user, as Beads would give it.
func (e *Engine) Person(ctx context.Context) string {
	return cmp.Or(os.Getenv("BEADS_ACTOR"), e.Repo.Config(ctx, "user.name"), os.Getenv("USER"), "unknown")
}

func isPerson() bool { return host.AgentVariable(os.Getenv) == "" }

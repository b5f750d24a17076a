package workcmd

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"prism/approval"
	"prism/internal/cli/command"
	"prism/internal/cli/term"
	"prism/internal/dialogue"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/signing/sshkey"
	"prism/lifecycle"
	"prism/lifecycle/view"
)

func approveCommand(env *command.Env) *cobra.Command {
	var digest string
	var how signing
	cmd := &cobra.Command{
		Use:   "approve [ID]",
		Short: "Read a plan and approve it",
		Long: "Show the plan that waits at a gate, and ask whether to approve it.\n" +
			"Only a person can: this is refused inside an agent's shell.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: command.CompleteID,
		RunE: env.WithItem("prism approve", view.AtGate, func(ctx context.Context, e *engine.Engine, id string) error {
			if err := engine.RequirePerson("prism approve " + id); err != nil {
				return err
			}
			if digest != "" {
				return env.ShowToPerson(approve(ctx, env, e, id, digest, how, "--digest"))
			}
			gate, err := e.Next(ctx, id, lifecycle.Look{Passive: true})
			switch {
			case err != nil:
				return err
			case gate.State != view.AtGate:
				return &fault.Refusal{
					Code: fault.WrongStep, Remedy: "prism status " + id,
					Message: fmt.Sprintf("%s is at %s, so there is nothing to approve", gate.ID, gate.Step),
				}
			case !term.IsTerminal(env.In):
				if !env.JSON {
					_ = env.Write(env.Out, gate.Brief) // the refusal below is what matters
				}
				remedy := fmt.Sprintf("prism approve %s --digest %s", gate.ID, gate.Digest)
				if how.sign || e.Config.Signed() {
					remedy += " --sign"
				}
				return &fault.Refusal{
					Code: fault.HumanRequired, Remedy: remedy,
					Message: "there is no terminal to ask on; once you have read the plan, approve it by its digest",
				}
			}
			next, outcome, err := dialogue.AtGate(ctx, e, newTerminalPerson(env, e, env.In, how), gate)
			if outcome == dialogue.Unanswered {
				next.Brief = "Not approved. Nothing has changed."
			}
			return env.ShowToPerson(next, err)
		}),
	}
	cmd.Flags().StringVar(&digest, "digest", "", "approve without a prompt, only if this is the plan's digest")
	cmd.Flags().BoolVar(&how.sign, "sign", false, "sign the approval with an SSH key from .prism/allowed_signers")
	cmd.Flags().StringVar(&how.key, "key", "", "sign with this key file (default: git's signing key, or else ssh-agent)")
	return env.WaitFlag(cmd)
}

// signing says whether an approval is signed, and with which key.
type signing struct {
	sign bool
	key  string
}

func approve(
	ctx context.Context, env *command.Env, e *engine.Engine, id, digest string, how signing, evidence string,
) (view.Step, error) {
	if !how.sign && how.key == "" {
		return e.Approve(ctx, id, digest, approval.Grant{Channel: approval.Terminal, Evidence: evidence})
	}
	return e.ApproveSigned(ctx, id, digest, sshkey.Request{Key: how.key, Passphrase: func(file string) ([]byte, error) {
		terminal, _ := env.In.(*os.File)
		if !term.IsTerminal(env.In) {
			return nil, fmt.Errorf("%s needs a passphrase, and there is no terminal to ask on: add it to ssh-agent", file)
		}
		return term.AskSecret(terminal, env.Err, "Passphrase for "+prose.Cell(file)+":")
	}})
}

package agentcmd

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/cli/term"
	"prism/internal/conversation"
	"prism/internal/engine"
	"prism/internal/host"
)

func hookCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer a coding agent's hook; the plugins call this",
		Long: "Answer a coding agent's hook. The payload on stdin tells the host and the event.\n" +
			"It denies through JSON and always exits 0: whatever goes wrong is reported on stderr, and blocks nothing.",
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run: func(cmd *cobra.Command, _ []string) {
			if err := answerHook(env, cmd); err != nil {
				fmt.Fprintln(env.Err, "prism hook:", err)
			}
		},
	}
	cmd.SetFlagErrorFunc(func(*cobra.Command, error) error { return nil })
	return command.AcceptProtocol(cmd)
}

func answerHook(env *command.Env, cmd *cobra.Command) (err error) {
	defer func() {
		if failure := recover(); failure != nil { // a panic exits 2, which hosts take for a denial
			err = fmt.Errorf("%v", failure)
		}
	}()
	if err := command.CheckProtocol(cmd); err != nil {
		return err
	}
	if term.IsTerminal(env.In) {
		return cmd.Help()
	}
	const largestPayload = 64 << 20
	payload, err := io.ReadAll(io.LimitReader(env.In, largestPayload+1))
	if err != nil {
		return err
	}
	if len(payload) > largestPayload {
		return fmt.Errorf("the payload is larger than %d MiB", largestPayload>>20)
	}
	event, err := host.Parse(payload)
	if err != nil {
		return err
	}
	message, err := conversation.Hook(cmd.Context(), event)
	rules, memoryErr := engine.MemoryHook(cmd.Context(), event)
	// A host that has stopped listening needs no reply.
	_, _ = env.Out.Write(event.Reply(strings.TrimSpace(message + "\n\n" + rules)))
	return errors.Join(err, memoryErr)
}

package command

import (
	"fmt"

	"github.com/spf13/cobra"

	"prism/internal/fault"
	"prism/plugins"
)

const protocolFlag = "protocol"

// AcceptProtocol gives a command, and those below it, the flag by which a plugin says what it expects of prism.
func AcceptProtocol(cmd *cobra.Command) *cobra.Command {
	cmd.PersistentFlags().Int(protocolFlag, plugins.Protocol, "the protocol that the calling plugin speaks")
	_ = cmd.PersistentFlags().MarkHidden(protocolFlag) // the flag exists
	return cmd
}

// CheckProtocol refuses a plugin that expects another version of prism.
func CheckProtocol(cmd *cobra.Command) error {
	spoken, err := cmd.Flags().GetInt(protocolFlag)
	if err != nil || spoken == plugins.Protocol {
		return nil //nolint:nilerr // a command without the flag is not called by plugins
	}
	remedy := "prism plugins install HOST"
	if spoken > plugins.Protocol {
		remedy = "upgrade Prism: unpack its newest archive, or run `make install` in its newest source"
	}
	problem := fmt.Sprintf("the plugin speaks protocol %d, and this prism speaks %d", spoken, plugins.Protocol)
	return fault.Misuse(problem, remedy)
}

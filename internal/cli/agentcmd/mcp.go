package agentcmd

import (
	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/mcp"
)

func mcpCommand(env *command.Env, version string) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the memory and the lifecycle's steps over MCP, on stdio",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return mcp.Serve(cmd.Context(), version, env.In, env.Out)
		},
	}
}

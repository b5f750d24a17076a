package skillscmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/cli/term"
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/skills"
)

func registryCommand(env *command.Env) *cobra.Command {
	list := &cobra.Command{Use: "list", Short: "List the registries, without their tokens", Args: cobra.NoArgs}
	setDefault := &cobra.Command{Use: "default NAME", Short: "Choose the registry to publish to", Args: cobra.ExactArgs(1)}
	remove := &cobra.Command{Use: "remove NAME", Short: "Drop a registry and its token", Args: cobra.ExactArgs(1)}
	return command.Group("registry", "Say where team skills are kept",
		addRegistryCommand(env),
		createRegistryCommand(env),
		changeRegistries(env, list, func([]string) error { return nil }),
		command.PersonOnly(changeRegistries(env, setDefault, func(args []string) error {
			return skills.SetDefault(args[0])
		})),
		command.PersonOnly(changeRegistries(env, remove, func(args []string) error { return skills.Remove(args[0]) })),
		command.Group("token", "Make or withdraw a token for a registry server",
			createTokenCommand(env), revokeTokenCommand(env)),
	)
}

// changeRegistries makes a command that lists the registries after a change.
func changeRegistries(env *command.Env, cmd *cobra.Command, change func(args []string) error) *cobra.Command {
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := change(args); err != nil {
			return err
		}
		registries, err := skills.Registries()
		if err != nil {
			return err
		}
		rows := [][]string{{"NAME", "PROTOCOL", "ACCESS", "ADDRESS"}}
		for _, registry := range registries {
			access := "read-only"
			if registry.Writable {
				access = "writable"
			}
			if registry.Default {
				access += ", default"
			}
			rows = append(rows, []string{registry.Name, string(registry.Protocol), access, prose.Cell(registry.URL)})
		}
		const none = "There is no registry. Any git repository can be one: prism registry add NAME --url ADDRESS"
		return command.Show(env, map[string][]skills.Registry{"registries": registries}, term.Table(rows, none))
	}
	return cmd
}

func addRegistryCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "add NAME", Short: "Add a git repository, or a server, as a registry", Args: cobra.ExactArgs(1),
		Long: "Add a registry. The address is a git repository's, unless it comes with --token or --server.",
	}
	address := cmd.Flags().String("url", "", "its address")
	token := cmd.Flags().String(command.TokenFlag, "", "the server's token, or - to read it from stdin")
	server := cmd.Flags().Bool("server", false, "it is a server, though no token is stored for it")
	readOnly := cmd.Flags().Bool("read-only", false, "never publish to it")
	return command.PersonOnly(changeRegistries(env, cmd, func(args []string) (err error) {
		registry := skills.Registry{Name: args[0], URL: *address, Writable: !*readOnly}
		if *server {
			registry.Protocol = skills.HTTP
		}
		if *token != "" {
			if *token, err = env.Words("token", []string{*token}); err != nil {
				return err
			}
		}
		return skills.Add(registry, *token)
	}))
}

func createRegistryCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "create NAME FOLDER", Short: "Make an empty git registry in a folder, and add it", Args: cobra.ExactArgs(2),
	}
	return command.PersonOnly(changeRegistries(env, cmd, func(args []string) error {
		return skills.Create(cmd.Context(), args[0], args[1])
	}))
}

// serverCommand makes a command about the tokens of a registry server, which only its operator can change.
func serverCommand(cmd *cobra.Command, run func(skills.Registry) error) *cobra.Command {
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		registry, err := skills.Named(args[0])
		if err != nil {
			return err
		} else if registry.Protocol != skills.HTTP {
			return fault.Misuse(registry.Name+" is a git repository, which has no tokens of Prism's",
				"grant or withdraw access where it is hosted")
		}
		return run(registry)
	}
	return cmd
}

func createTokenCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Print a new token, for the server's operator to accept", Args: cobra.ExactArgs(1),
	}
	return serverCommand(cmd, func(registry skills.Registry) error {
		token := skills.NewToken()
		text := fmt.Sprintf("%s\nIt works once it is among the tokens that the server at %s accepts.",
			token, registry.URL)
		return command.Show(env, map[string]string{"token": token}, text)
	})
}

func revokeTokenCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "revoke NAME [TOKEN]", Short: "Say how a token is withdrawn", Args: cobra.RangeArgs(1, 2)}
	return serverCommand(cmd, func(registry skills.Registry) error {
		text := "Prism cannot do this: the token works until it is taken from those that the server at " +
			registry.URL + " accepts."
		return command.Show(env, map[string]bool{"revoked": false}, text)
	})
}

package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/skills"
)

const tokenFlag = "token"

func (a *app) registryCommand() *cobra.Command {
	return group("registry", "Say where team skills are kept",
		a.addRegistryCommand(), a.createRegistryCommand(),
		a.changeRegistries(&cobra.Command{Use: "list", Short: "List the registries, without their tokens", Args: cobra.NoArgs}, func([]string) error { return nil }),
		personal(a.changeRegistries(&cobra.Command{Use: "default NAME", Short: "Choose the registry to publish to", Args: cobra.ExactArgs(1)},
			func(args []string) error { return skills.SetDefault(args[0]) })),
		personal(a.changeRegistries(&cobra.Command{Use: "remove NAME", Short: "Drop a registry and its token", Args: cobra.ExactArgs(1)},
			func(args []string) error { return skills.Remove(args[0]) })),
		group("token", "Make or withdraw a token for a registry server", a.createTokenCommand(), a.revokeTokenCommand()))
}

// changeRegistries makes a command that lists the registries after a change.
func (a *app) changeRegistries(cmd *cobra.Command, change func(args []string) error) *cobra.Command {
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
		return show(a, map[string][]skills.Registry{"registries": registries}, table(rows, none))
	}
	return cmd
}

func (a *app) addRegistryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "add NAME", Short: "Add a git repository, or a server, as a registry", Args: cobra.ExactArgs(1),
		Long: "Add a registry. The address is a git repository's, unless it comes with --token or --server.",
	}
	address := cmd.Flags().String("url", "", "its address")
	token := cmd.Flags().String(tokenFlag, "", "the server's token, or - to read it from stdin")
	server := cmd.Flags().Bool("server", false, "it is a server, though no token is stored for it")
	readOnly := cmd.Flags().Bool("read-only", false, "never publish to it")
	return personal(a.changeRegistries(cmd, func(args []string) (err error) {
		registry := skills.Registry{Name: args[0], URL: *address, Writable: !*readOnly}
		if *server {
			registry.Protocol = skills.HTTP
		}
		if *token != "" {
			if *token, err = a.words("token", []string{*token}); err != nil {
				return err
			}
		}
		return skills.Add(registry, *token)
	}))
}

func (a *app) createRegistryCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "create NAME FOLDER", Short: "Make an empty git registry in a folder, and add it", Args: cobra.ExactArgs(2)}
	return personal(a.changeRegistries(cmd, func(args []string) error { return skills.Create(cmd.Context(), args[0], args[1]) }))
}

// serverCommand makes a command about the tokens of a registry server, which only its operator can change.
func serverCommand(cmd *cobra.Command, run func(skills.Registry) error) *cobra.Command {
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		registry, err := skills.Named(args[0])
		if err != nil {
			return err
		} else if registry.Protocol != skills.HTTP {
			return fault.Misuse(registry.Name+" is a git repository, which has no tokens of Prism's", "grant or withdraw access where it is hosted")
		}
		return run(registry)
	}
	return cmd
}

func (a *app) createTokenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "create NAME", Short: "Print a new token, for the server's operator to accept", Args: cobra.ExactArgs(1)}
	return serverCommand(cmd, func(registry skills.Registry) error {
		token := skills.NewToken()
		return show(a, map[string]string{"token": token}, fmt.Sprintf("%s\nIt works once it is among the tokens that the server at %s accepts.", token, registry.URL))
	})
}

func (a *app) revokeTokenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "revoke NAME [TOKEN]", Short: "Say how a token is withdrawn", Args: cobra.RangeArgs(1, 2)}
	return serverCommand(cmd, func(registry skills.Registry) error {
		return show(a, map[string]bool{"revoked": false}, "Prism cannot do this: the token works until it is taken from those that the server at "+registry.URL+" accepts.")
	})
}

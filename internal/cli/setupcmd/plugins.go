package setupcmd

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/config"
	"prism/internal/conversation"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/host"
	"prism/plugins"
)

func pluginsCommand(env *command.Env, tree Tree) *cobra.Command {
	return command.Group("plugins", "Install Prism into a coding agent, or maintain its packaging",
		installCommand(env), uninstallCommand(env), generateCommand(env, tree), checkPluginsCommand(env, tree))
}

// hostCommand makes a command that takes a host, and then any plugins.
func hostCommand(cmd *cobra.Command, run func(*host.Host, *plugins.Installer, []plugins.Plugin) error) *cobra.Command {
	hosts := strings.Join(host.Names(), ", ")
	cmd.Long += fmt.Sprintf("\nHOST is one of %s.\nPLUGIN is %s; without any, all of them.",
		hosts, strings.Join(plugins.Names(), ", "))
	cmd.ValidArgsFunction = func(
		_ *cobra.Command, args []string, _ string,
	) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return host.Names(), cobra.ShellCompDirectiveNoFileComp
		}
		return plugins.Names(), cobra.ShellCompDirectiveNoFileComp
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		h, known := host.Named(command.FirstArg(args))
		if !known {
			return fault.Misuse("name a host: "+hosts, cmd.CommandPath()+" "+host.All[0].Name)
		}
		chosen, err := plugins.Select(args[1:])
		if err != nil {
			return fault.Misuse(err.Error(), cmd.CommandPath()+" "+h.Name)
		}
		installer, err := plugins.NewInstaller(h, config.Home())
		if err != nil {
			return err
		}
		return run(h, installer, chosen)
	}
	return cmd
}

// hostChange is the JSON of an install or its undo.
type hostChange struct {
	Host    string   `json:"host"`
	Plugins []string `json:"plugins"`
	Notes   []string `json:"notes,omitempty"`
}

func installCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install HOST [PLUGIN...]",
		Short: "Install or upgrade the plugins in a coding agent",
		Long:  "Install the plugins for this user, from the copy inside prism. Run it again to upgrade.",
	}
	return hostCommand(cmd, func(h *host.Host, installer *plugins.Installer, chosen []plugins.Plugin) error {
		receipt, err := installer.Install(cmd.Context(), chosen)
		if err != nil {
			return err
		}
		var notes []string
		if receipt.Permission != "" {
			notes = append(notes, fmt.Sprintf("Its settings now allow %s.", receipt.Permission))
		}
		notes = append(notes, "To turn the hooks on, "+h.EnableHooks+".")
		skill := chosen[0].Skills[0]
		text := fmt.Sprintf("Installed in %s: %s.\n%s\nThen type:  %s %s",
			h.Title, strings.Join(receipt.Plugins, ", "), strings.Join(notes, "\n"),
			chosen[0].Invocation(h, skill), skill.Example)
		return command.Show(env, hostChange{h.Name, receipt.Plugins, notes}, text)
	})
}

func uninstallCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall HOST [PLUGIN...]",
		Short: "Undo an install",
		Long:  "Remove what `prism plugins install` added, and nothing else.",
	}
	return hostCommand(cmd, func(h *host.Host, installer *plugins.Installer, chosen []plugins.Plugin) error {
		removed, notes, err := installer.Uninstall(cmd.Context(), chosen)
		if err != nil {
			return err
		}
		names := cmp.Or(strings.Join(removed, ", "), "nothing, since Prism had not installed it")
		text := fmt.Sprintf("Removed from %s: %s.\n%s", h.Title, names, strings.Join(notes, "\n"))
		return command.Show(env, hostChange{h.Name, append([]string{}, removed...), notes}, text)
	})
}

// diagnoseHosts reports on each host that has the plugins, or that has worked in the project around dir.
func diagnoseHosts(dir string) []engine.Diagnosis {
	var found []engine.Diagnosis
	e, projectErr := engine.Open(dir)
	for _, h := range host.All {
		state := conversation.Unseen
		if projectErr == nil {
			state = conversation.HookStateOf(e, h)
		}
		installer, err := plugins.NewInstaller(h, config.Home())
		installed := err == nil && len(installer.Installed().Plugins) > 0
		install := "prism plugins install " + h.Name
		note := func(detail, remedy string) {
			found = append(found, engine.Diagnosis{Subject: h.Name, Level: engine.Advised, Detail: detail, Remedy: remedy})
		}
		switch {
		case installed && !installer.Current():
			note("the plugins are from another version of Prism", install)
		case state == conversation.Running:
			found = append(found, engine.Diagnosis{Subject: h.Name, Level: engine.Fine, Detail: "the hooks run"})
		case state == conversation.Silent && installed:
			note("the hooks did not run, so edits are not guarded and a reply cannot approve", h.EnableHooks)
		case installed:
			note("the plugins are installed; their hooks have not run in this project yet", h.EnableHooks)
		case state == conversation.Silent || slices.Contains(host.Enclosing(os.Getenv), h):
			note("no hook has run, so edits are not guarded and a reply cannot approve",
				install+", if no Prism plugin is there; then "+h.EnableHooks)
		}
	}
	if len(found) == 0 {
		return []engine.Diagnosis{{
			Subject: "plugins", Level: engine.Advised, Detail: "no coding agent is known to have them",
			Remedy: "prism plugins install " + strings.Join(host.Names(), "|"),
		}}
	}
	if !plugins.OnPath("prism") {
		found = append(found, engine.Diagnosis{
			Subject: "plugins", Level: engine.Advised, Detail: "they call prism, which is not on PATH",
			Remedy: "add the folder that holds prism to PATH",
		})
	}
	return found
}

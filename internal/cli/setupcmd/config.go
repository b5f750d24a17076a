package setupcmd

import (
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/cli/term"
	"prism/internal/config"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/prose"
)

func configCommand(env *command.Env) *cobra.Command {
	var names []string
	help := [][]string{}
	for _, key := range config.Keys {
		names = append(names, key.Name)
		help = append(help, []string{"  " + key.Name, string(key.Scope), strings.Join(key.Choices, "|"), key.Help})
	}
	return &cobra.Command{
		Use:   "config [KEY [VALUE...]]",
		Short: "Show the settings, or set one",
		Long: "Show the settings, or set one in the file that it belongs to: the project's .prism/config.yaml\n" +
			"or the user's ~/.prism/config.yaml. A list takes one argument for each entry.\n\n" + term.Columns(help),
		ValidArgs: names,
		Args:      cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error {
			keys := config.Keys
			if len(args) > 0 {
				key, err := config.Lookup(args[0])
				if err != nil {
					return fault.Misuse(err.Error(), "prism config --help")
				}
				keys = []config.Key{key}
			}
			project, err := engine.ProjectAround(".")
			if len(args) > 1 && (err == nil || keys[0].Scope == config.User) {
				err = config.Set(project, keys[0], args[1:])
			} else if len(args) <= 1 {
				err = nil // outside a repository there are still the user's settings and the defaults
			}
			if err != nil {
				return err
			}
			return showSettings(env, project, keys)
		},
	}
}

func showSettings(env *command.Env, project string, keys []config.Key) error {
	settings, err := config.Load(project)
	if err != nil {
		return err
	}
	env.TellIgnored(settings)
	settings = settings.Masked()
	values := map[string]any{} // a string or a list, as in the file
	var rows [][]string
	for _, key := range keys {
		if values[key.Name] = settings.Value(key); key.List {
			values[key.Name] = append([]string{}, settings.List(key)...)
		}
		rows = append(rows, []string{key.Name, prose.Cell(strings.Join(settings.List(key), ", "))})
	}
	if len(keys) == 1 {
		return command.Show(env, values, strings.Join(settings.List(keys[0]), "\n"))
	}
	return command.Show(env, values, term.Columns(rows))
}

package setupcmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"prism/internal/cli/command"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/manual"
	"prism/pack"
	"prism/plugins"
)

func generateCommand(env *command.Env, tree Tree) *cobra.Command {
	const short = "Write the plugins, marketplaces and generated docs in Prism's source"
	return sourceCommand("generate [ROOT]", short, func(root string, files plugins.Files) error {
		changed, err := plugins.Write(root, files)
		for _, block := range manual.Blocks(tree(), engine.Catalog) {
			if _, stale, _ := block.Fill(root); stale && !slices.Contains(changed, block.Page) {
				changed = append(changed, block.Page)
			}
			err = errors.Join(err, block.Write(root))
		}
		if err != nil {
			return err
		}
		return command.Show(env, map[string][]string{"changed": append([]string{}, changed...)},
			strings.Join(append(changed, fmt.Sprintf("Files changed: %d.", len(changed))), "\n"))
	})
}

func checkPluginsCommand(env *command.Env, tree Tree) *cobra.Command {
	const short = "Fail if the packaging or the docs in Prism's source have drifted"
	return sourceCommand("check [ROOT]", short, func(root string, files plugins.Files) error {
		findings := append(plugins.Check(os.DirFS(root), files, describeCommand(tree())), staleBlocks(root, tree)...)
		if len(findings) == 0 {
			text := fmt.Sprintf("PASS: %d generated files and the docs have not drifted.", len(files))
			return command.Show(env, map[string]int{"checked": len(files)}, text)
		}
		refusal := &fault.Refusal{
			Code:    fault.Drift,
			Message: "FAIL: the packaging or the docs have drifted",
			Remedy:  "mend each of these, then: prism plugins check",
		}
		for _, finding := range findings {
			problem := fault.Problem{Path: finding.File, Message: finding.Problem + ". Fix: " + finding.Fix}
			refusal.Problems = append(refusal.Problems, problem)
		}
		return refusal
	})
}

func staleBlocks(root string, tree Tree) []plugins.Finding {
	var findings []plugins.Finding
	for _, block := range manual.Blocks(tree(), engine.Catalog) {
		if _, stale, err := block.Fill(root); err != nil {
			findings = append(findings, plugins.Finding{File: block.Page, Problem: err.Error(), Fix: "restore it"})
		} else if stale {
			findings = append(findings, plugins.Finding{
				File: block.Page, Problem: "has a stale block: " + block.Name, Fix: "run `make generate`",
			})
		}
	}
	return findings
}

// sourceCommand makes a command that works on a checkout of Prism, given what should be generated there.
func sourceCommand(use, short string, run func(root string, files plugins.Files) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Long: short + ".\nROOT is the top of the checkout; by default, the one around this folder.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			root, err := filepath.Abs(cmp.Or(command.FirstArg(args), "."))
			if err != nil {
				return err
			}
			for !plugins.IsCheckout(root) {
				if len(args) > 0 || root == filepath.Dir(root) {
					return fault.Misuse("this is not a checkout of Prism: it has no plugins/source", "prism plugins install --help")
				}
				root = filepath.Dir(root)
			}
			return run(root, plugins.Generate(pack.Generate(engine.Catalog)))
		},
	}
}

func describeCommand(cmd *cobra.Command) plugins.Command {
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	if !cmd.HasParent() {
		cmd.InitDefaultHelpCmd()
		cmd.InitDefaultCompletionCmd()
	}
	described := plugins.Command{Subcommands: map[string]plugins.Command{}}
	for _, flags := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
		flags.VisitAll(func(flag *pflag.Flag) {
			described.Flags = append(described.Flags, "--"+flag.Name, "-"+flag.Shorthand)
		})
	}
	for _, subcommand := range cmd.Commands() {
		described.Subcommands[subcommand.Name()] = describeCommand(subcommand)
	}
	return described
}

package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/engine"
	"prism/internal/prose"
	"prism/internal/typed"
)

// sentencesAsText keeps an argument such as "--verbose should say more" from being read as a flag, whose
// name holds no space. The blank that it gains is trimmed wherever a person's words are read.
func sentencesAsText(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "-") && strings.ContainsAny(name, " \n") {
			args[i] = " " + arg
		}
	}
	return args
}

// completeID offers the open items for a command's first argument.
func completeID(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if e, err := engine.Open("."); err == nil && len(args) == 0 {
		steps, _ := e.Overview(cmd.Context()) // a shell has nowhere to show the error
		for _, step := range steps {
			ids = append(ids, cobra.CompletionWithDesc(step.ID, prose.Cell(step.Title)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func firstArg(args []string) string { return append(args, "")[0] }

// words is a person's text: the arguments, or stdin for a lone dash.
func (a *app) words(what string, args []string) (string, error) {
	data := []byte(strings.Join(args, " "))
	if string(data) == "-" {
		var err error
		if data, err = io.ReadAll(io.LimitReader(a.in, typed.MaxWords+1)); err != nil {
			return "", err
		}
	}
	return typed.Words(what, data)
}

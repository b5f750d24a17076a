package command

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"prism/epic"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/typed"
	"prism/lifecycle/workflow"
	"prism/story"
)

// CompleteID offers the open items for a command's first argument.
func CompleteID(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if e, err := engine.Open("."); err == nil && len(args) == 0 {
		steps, _ := e.QuickOverview(cmd.Context()) // a shell has nowhere to show the error
		for _, step := range steps {
			ids = append(ids, cobra.CompletionWithDesc(step.ID, prose.Cell(step.Title)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// FirstArg is empty if there is no argument.
func FirstArg(args []string) string { return append(args, "")[0] }

// Words is a person's text: the arguments, or stdin for a lone dash.
func (env *Env) Words(what string, args []string) (string, error) {
	data := []byte(strings.Join(args, " "))
	if string(data) == "-" {
		var err error
		if data, err = io.ReadAll(io.LimitReader(env.In, typed.MaxWords+1)); err != nil {
			return "", err
		}
	}
	return typed.Words(what, data)
}

// WorkflowFlags lets a command choose the workflow of a new item.
type WorkflowFlags struct{ Epic, Light bool }

// Bind adds the flags to a command.
func (f *WorkflowFlags) Bind(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.Epic, "epic", false, "an initiative that takes several Stories")
	cmd.Flags().BoolVar(&f.Light, "light", false, "a small change: one planning step and no reviews")
}

// Workflow is the one that the flags choose.
func (f *WorkflowFlags) Workflow() (*workflow.Workflow, error) {
	switch {
	case f.Epic && f.Light:
		return nil, fault.Misuse("--epic and --light exclude each other", "leave one of them out")
	case f.Epic:
		return epic.Workflow, nil
	case f.Light:
		return story.Light, nil
	default:
		return story.Full, nil
	}
}

// Positive refuses a count that is not.
func Positive(flag string, value int) error {
	if value > 0 {
		return nil
	}
	return fault.Misuse(fmt.Sprintf("--%s must be at least 1, not %d", flag, value), "give a larger number")
}

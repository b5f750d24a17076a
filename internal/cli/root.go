// Package cli is the prism command: flags in, the engine's answer out. It decides nothing.
package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/agentcmd"
	"prism/internal/cli/chatcmd"
	"prism/internal/cli/command"
	"prism/internal/cli/memorycmd"
	"prism/internal/cli/setupcmd"
	"prism/internal/cli/skillscmd"
	"prism/internal/cli/workcmd"
	"prism/internal/fault"
)

// The groups of the help.
const (
	groupWork     = "work"
	groupMemory   = "memory"
	groupLearning = "learning"
	groupAgent    = "agent"
	groupSetup    = "setup"
	groupChat     = "chat"
)

// Main runs a command line, and returns the exit code.
func Main(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	env := &command.Env{In: in, Out: out, Err: errOut}
	root := newRoot(env)
	understood := false
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }
	root.SetArgs(sentencesAsText(args))
	root.SetIn(in)
	root.SetOut(out)
	root.SetErr(errOut)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !understood {
		env.JSON = env.JSON || slices.Contains(args, "--json") // parsing may have stopped before it
		if !cmd.HasSubCommands() && fmt.Sprint(cmd.ValidateArgs(cmd.Flags().Args())) == err.Error() {
			err = fmt.Errorf("%w: the form is `%s %s`", err, cmd.Parent().CommandPath(), cmd.Use)
		}
		err = fault.Misuse(strings.TrimSpace(err.Error()), cmd.CommandPath()+" --help")
	}
	return env.Exit(err)
}

// Root is the tree of commands, for the generated reference.
func Root() *cobra.Command { return newRoot(&command.Env{}) }

func newRoot(env *command.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "prism",
		Short: "Take a coding agent from a vague request to a verified commit",
		Long: "Prism takes a coding agent from a vague request to a verified commit.\n" +
			"The agent plans, you approve, and Prism runs the checks itself.\n\n" +
			"Begin by telling your agent:  run `prism lifecycle start \"Add CSV export\"` and follow it",
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().BoolVar(&env.JSON, "json", false, "print one JSON value, errors included")
	add := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = id
			root.AddCommand(cmd)
		}
	}
	add(groupWork, "Follow and decide:", workcmd.Commands(env)...)
	add(groupChat, "Use the built-in assistant:", chatcmd.Command(env))
	add(groupMemory, "Teach and share:", append(memorycmd.TeachingCommands(env), skillscmd.Commands(env)...)...)
	add(groupLearning, "Learn from sessions:", memorycmd.LearningCommands(env)...)
	add(groupAgent, "For agents:", agentcmd.Commands(env, Version)...)
	add(groupSetup, "Set up:", setupcmd.Commands(env, Root)...)
	root.AddCommand(agentcmd.HiddenCommands(env)...)
	root.SetHelpCommandGroupID(groupSetup)
	root.SetCompletionCommandGroupID(groupSetup)
	return root
}

func init() { cobra.EnableCommandSorting = false }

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

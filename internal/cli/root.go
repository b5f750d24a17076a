// Package cli is the prism command: flags in, the engine's answer out. It decides nothing.
package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"prism/internal/conversation"
	"prism/internal/engine"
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

// app is what every command works with.
type app struct {
	in       io.Reader
	out, err io.Writer
	json     bool
	wait     time.Duration
	// keys, if set, is read by prompts in place of in.
	keys io.Reader
	// ran is set once the command line has been understood.
	ran bool
	// progress is the live line of a running check, if there is one.
	progress *progress
	// conversation is the one whose agent runs this command, if any does.
	conversation *conversation.Conversation
}

// Main runs a command line, and returns the exit code.
func Main(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	a := &app{in: in, out: out, err: errOut}
	root := a.root()
	root.SetArgs(sentencesAsText(args))
	root.SetIn(in)
	root.SetOut(out)
	root.SetErr(errOut)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !a.ran {
		a.json = a.json || slices.Contains(args, "--json") // parsing may have stopped before it
		if !cmd.HasSubCommands() && fmt.Sprint(cmd.ValidateArgs(cmd.Flags().Args())) == err.Error() {
			err = fmt.Errorf("%w: the form is `%s %s`", err, cmd.Parent().CommandPath(), cmd.Use)
		}
		err = fault.Misuse(strings.TrimSpace(err.Error()), cmd.CommandPath()+" --help")
	}
	return a.exit(err)
}

// Root is the tree of commands, for the generated reference.
func Root() *cobra.Command { return (&app{}).root() }

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "prism",
		Short: "Take a coding agent from a vague request to a verified commit",
		Long: "Prism takes a coding agent from a vague request to a verified commit.\n" +
			"The agent plans, you approve, and Prism runs the checks itself.\n\n" +
			"Begin by telling your agent:  run `prism lifecycle start \"Add CSV export\"` and follow it",
		Version:          versionLine(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.ran = true },
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON value, errors included")
	add := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, command := range commands {
			command.GroupID = id
			root.AddCommand(command)
		}
	}
	add(groupWork, "Follow and decide:",
		acceptProtocol(a.runCommand()), a.statusCommand(), a.approveCommand(), a.refineCommand(), a.retryCommand(), a.cancelCommand(), a.reopenCommand(),
		a.dashboardCommand(), a.historyCommand(), a.reportCommand(), a.checkCommand(), a.auditCommand(), a.pauseCommand())
	add(groupChat, "Use the built-in assistant:",
		a.chatCommand())
	add(groupMemory, "Teach and share:",
		a.learnCommand(), a.correctCommand(), a.forgetCommand(), a.pinCommand(), a.restoreCommand(), a.searchCommand(), a.memoryCommand(),
		a.promoteCommand(), a.skillsCommand(), a.registryCommand())
	add(groupLearning, "Learn from sessions:",
		a.captureCommand(true), a.captureCommand(false), a.analyzeSessionsCommand(), a.extractCommand(), a.reviewCommand(), a.logCommand(),
		a.statsCommand(), a.syncCommand(), a.maintainCommand(), a.unlockCommand(), a.resetCommand(), a.uninstallMemoryCommand())
	add(groupAgent, "For agents:",
		acceptProtocol(a.lifecycleCommand()), a.hookCommand(), a.mcpCommand())
	add(groupSetup, "Set up:",
		a.initCommand(), a.pluginsCommand(), a.configCommand(), a.doctorCommand())
	root.AddCommand(a.relayCommand(), a.runChecksCommand())
	root.SetHelpCommandGroupID(groupSetup)
	root.SetCompletionCommandGroupID(groupSetup)
	return root
}

func init() { cobra.EnableCommandSorting = false }

// withEngine makes a command's run function out of one that needs the project. --help needs none.
func (a *app) withEngine(run func(ctx context.Context, e *engine.Engine, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := checkProtocol(cmd); err != nil {
			return err
		}
		e, err := engine.Open(".")
		if err != nil {
			return err
		}
		a.joinConversation(cmd.Context(), e)
		if cmd.Flags().Lookup("wait") != nil {
			e.Wait = a.wait
		}
		if isTerminal(a.err) {
			a.progress = &progress{out: a.err}
			e.Watch = a.progress.show
		}
		return run(cmd.Context(), e, args)
	}
}

func (a *app) waitFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().DurationVar(&a.wait, "wait", engine.DefaultWait, "how long to wait for checks before answering that they are running")
	return cmd
}

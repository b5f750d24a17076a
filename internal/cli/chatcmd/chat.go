// Package chatcmd holds the command of the built-in assistant.
package chatcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"prism/internal/assistant"
	"prism/internal/assistant/provider"
	"prism/internal/assistant/session"
	"prism/internal/assistant/tui"
	"prism/internal/cli/command"
	"prism/internal/cli/term"
	"prism/internal/config"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/worker"
)

const chatHelp = "prism chat --help"

type chatOptions struct {
	assistant.Options
	openRouter, sessions, showConfig bool
	prompt                           string
}

// Command is `prism chat`.
func Command(env *command.Env) *cobra.Command {
	var options chatOptions
	cmd := &cobra.Command{
		Use:   "chat [MODEL]",
		Short: "Work with the built-in assistant, on a local model or a remote one",
		Long: "Talk to a model that reads, edits and runs things in this project, and asks you first.\n" +
			"MODEL is one of Ollama's, or openrouter:NAME or openai:NAME. Inside, /help lists the commands.",
		Example: "  prism chat qwen3:8b\n  prism chat --continue\n  git diff | prism chat -p -",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(
			cmd *cobra.Command, args []string, typed string,
		) ([]cobra.Completion, cobra.ShellCompDirective) {
			return completeModel(cmd.Context(), options.provider(), args, typed), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Dir, options.Model, options.Provider = ".", command.FirstArg(args), options.provider()
			if err := options.check(cmd); err != nil {
				return err
			}
			switch {
			case options.showConfig:
				file := config.File(config.User, "")
				return command.Show(env, map[string]string{"config": file}, file)
			case options.sessions:
				return showSessions(env)
			}
			project, _ := engine.ProjectAround(".") // a chat needs no repository
			settings, _ := config.Load(project)     // opening the chat reports the error
			env.TellIgnored(settings)
			return runChat(cmd.Context(), env, options)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&options.prompt, "prompt", "p", "",
		"print the answer to this one `message`, and exit; - reads it from stdin")
	flags.BoolVarP(&options.Continue, "continue", "c", false, "resume this folder's newest session")
	flags.StringVarP(&options.Resume, "resume", "r", "", "resume the session with this `number or ID`")
	flags.BoolVar(&options.sessions, "sessions", false, "list the newest sessions")
	flags.BoolVar(&options.openRouter, "openrouter", false, "MODEL is OpenRouter's")
	flags.BoolVar(&options.openRouter, "or", false, "the same as --openrouter")
	flags.StringArrayVar(&options.Allow, "allow", nil, "give a `permission` in advance, such as Edit or 'Bash(go test *)'")
	flags.IntVar(&options.MaxTokens, "max-tokens", assistant.DefaultMaxTokens, "the longest reply")
	flags.IntVar(&options.MaxFiles, "max-files", 0, "map the declarations of this many files, in place of the compact map")
	flags.IntVar(&options.MaxLines, "max-lines", 0, "likewise, in this many lines")
	flags.BoolVar(&options.NoRepoMap, "no-repomap", false, "send no map of the repository")
	flags.BoolVar(&options.NoScan, "no-scan", false, "send no description of the project")
	flags.BoolVar(&options.NoMemory, "no-memory", false, "send neither lens files nor the memo")
	flags.BoolVar(&options.showConfig, "config", false, "print the path of the user's settings")
	_ = cmd.RegisterFlagCompletionFunc("resume", completeSession) // the flag is there
	return cmd
}

func (o chatOptions) provider() string {
	if o.openRouter {
		return provider.OpenRouter
	}
	return ""
}

func (o chatOptions) check(cmd *cobra.Command) error {
	for _, name := range []string{"max-tokens", "max-files", "max-lines"} {
		if number, _ := cmd.Flags().GetInt(name); cmd.Flags().Changed(name) && number < 1 {
			return fault.Misuse("--"+name+" takes a positive number", chatHelp)
		}
	}
	for _, name := range []string{"prompt", "resume"} {
		if text, _ := cmd.Flags().GetString(name); cmd.Flags().Changed(name) && strings.TrimSpace(text) == "" {
			return fault.Misuse("--"+name+" is empty", chatHelp)
		}
	}
	for _, grant := range o.Allow {
		if err := config.ValidGrant(grant); err != nil {
			return fault.Misuse("--allow "+err.Error(), chatHelp)
		}
	}
	if o.Continue && o.Resume != "" {
		return fault.Misuse("--continue and --resume exclude each other", chatHelp)
	}
	return nil
}

func runChat(ctx context.Context, env *command.Env, options chatOptions) (err error) {
	if options.prompt != "" {
		if options.prompt, err = env.Words("message", []string{options.prompt}); err != nil {
			return err
		}
	} else if !term.IsTerminal(env.In) || !term.IsTerminal(env.Out) || env.JSON {
		return fault.Misuse("a chat needs a terminal", `prism chat -p "MESSAGE"`)
	}
	chat, err := assistant.Open(ctx, options.Options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, chat.Close()) }()
	if options.prompt != "" {
		return answerOnce(ctx, env, chat, options.prompt)
	}
	if err := tui.Run(ctx, chat, env.In, env.Out); err != nil || chat.SessionID() == "" {
		return err
	}
	return env.Write(env.Out, "To go on: prism chat -r "+chat.SessionID())
}

// answerOnce prints the last reply on stdout, and what led to it on stderr.
func answerOnce(ctx context.Context, env *command.Env, chat *assistant.Chat, message string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	ui := assistant.Unattended(func(event assistant.Event) { reportEvent(env.Err, event) })
	text, err := chat.Answer(ctx, ui, message)
	if ctx.Err() != nil {
		return command.ExitCode(command.ExitInterrupted)
	} else if err != nil && (text == "" || env.JSON) {
		return err
	}
	return errors.Join(err, command.Show(env, struct {
		Answer  string      `json:"answer"`
		Session string      `json:"session"`
		Cost    worker.Cost `json:"cost"`
	}{text, chat.SessionID(), chat.Cost()}, text))
}

func reportEvent(out io.Writer, event assistant.Event) {
	switch {
	case event.Kind == assistant.Notice:
		fmt.Fprintln(out, prose.Cell(event.Text))
	case event.Kind == assistant.Ended && event.Failed:
		fmt.Fprintf(out, "%.200s: %.300s\n", prose.Cell(event.Tool+" "+event.Subject), prose.Cell(event.Text))
	case event.Kind == assistant.Ended:
		fmt.Fprintf(out, "%.200s\n", prose.Cell(event.Tool+" "+event.Subject))
	}
}

func showSessions(env *command.Env) error {
	sessions := assistant.Sessions().Recent()
	rows := [][]string{{"#", "MODEL", "MESSAGES", "UPDATED", "FOLDER", "ID", "BEGINS"}}
	for _, s := range sessions {
		rows = append(rows, []string{
			strconv.Itoa(s.Number), prose.Cell(s.Model), strconv.Itoa(s.Messages),
			s.Updated.Format("2006-01-02 15:04"), prose.Cell(s.Dir), s.ID, prose.Cell(s.Opening),
		})
	}
	if len(sessions) == 0 {
		rows = [][]string{{"There are no sessions yet."}}
	}
	return command.Show(env, map[string][]session.Summary{"sessions": sessions}, term.Columns(rows))
}

func completeSession(*cobra.Command, []string, string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, s := range assistant.Sessions().Recent() {
		ids = append(ids, cobra.CompletionWithDesc(s.ID, prose.Cell(s.Opening)))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// completeModel asks a remote provider only if the command line or the settings name it.
func completeModel(ctx context.Context, kind string, args []string, typed string) (names []cobra.Completion) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	settings, _ := config.Load("") // a shell has nowhere to show an error
	configured, _ := provider.Split(settings.Value(config.ChatModel), provider.Ollama)
	kind, start := provider.Split(typed, cmp.Or(kind, configured))
	server, err := assistant.Endpoints(settings).Server(kind)
	if err != nil || len(args) > 0 {
		return nil
	}
	models, _ := server.Models(ctx)
	for _, model := range slices.Sorted(slices.Values(models)) {
		if strings.HasPrefix(model, start) {
			names = append(names, strings.TrimSuffix(typed, start)+prose.Cell(model))
		}
	}
	return names
}

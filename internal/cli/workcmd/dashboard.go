package workcmd

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/signal"
	"syscall"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/dashboard"
	"prism/internal/engine"
	"prism/internal/fault"
)

func dashboardCommand(env *command.Env) *cobra.Command {
	var port int
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "dashboard",
		Short: "See the work, judge a plan and browse the memory in a browser",
		Long: "Serve a page on this machine alone, print its address, and open it. It runs until you interrupt it.\n" +
			"Started from an agent's shell, it is read-only.",
		Args: cobra.NoArgs,
		RunE: env.WithEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			if port < 0 || port > math.MaxUint16 {
				return fault.Misuse(fmt.Sprintf("%d is not a port", port), "prism dashboard --port 0")
			}
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second interrupt does not wait
			server, err := dashboard.Listen(ctx, e.Project, port)
			if err != nil {
				return err
			}
			readOnly := dashboard.ReadOnly() != nil
			if err := command.Show(env, struct {
				URL      string `json:"url"`
				ReadOnly bool   `json:"read_only"`
			}{server.URL(), readOnly}, server.URL()); err != nil {
				return err
			}
			if readOnly {
				fmt.Fprintln(env.Err, "This is an agent's shell, so the page is read-only. "+
					"To approve, run `prism dashboard` in a terminal of your own.")
			}
			if !noOpen {
				go openBrowser(env, server.OneTimeURL()) // some browsers return only when they are closed
			}
			return server.Serve(ctx)
		}),
	}
	cmd.Flags().IntVar(&port, "port", dashboard.DefaultPort,
		"listen on this port or, if it is taken, one of the next nine; 0 takes any")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "do not open a browser")
	return cmd
}

func openBrowser(env *command.Env, address string) {
	browser.Stdout, browser.Stderr = nil, nil
	if err := browser.OpenURL(address); err != nil {
		fmt.Fprintf(env.Err, "No browser could be started (%v): open the address yourself.\n", err)
	}
}

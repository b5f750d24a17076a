// Callee is the double that package calleetest describes.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

func main() {
	if err := command(); err != nil {
		fmt.Fprintln(os.Stderr, "\x1b[31mERR\x1b[0m agent run finished status=error\nError:", err)
		os.Exit(1)
	}
}

func command() error {
	flags := pflag.NewFlagSet("callee", pflag.ContinueOnError)
	root, message := flags.String("agent-root", ".callee", ""), flags.String("message", "", "")
	interactive := flags.Bool("interactive", false, "")
	flags.Bool("json", false, "")
	if err := flags.Parse(os.Args[1:]); err != nil {
		return err
	}
	if flags.NArg() != 3 || flags.Arg(0) != "agent" {
		return fmt.Errorf("unknown command %q", flags.Args())
	}
	verb, subject := flags.Arg(1), flags.Arg(2)
	if verb == "validate" {
		_, err := read(subject)
		if err == nil {
			fmt.Println(subject + ": ok")
		}
		return err
	}
	tree, err := load(*root, subject)
	switch {
	case err != nil:
		return err
	case verb == "view":
		return json.NewEncoder(os.Stdout).Encode(map[string]*node{"resolvedTree": tree})
	case verb != "run":
		return fmt.Errorf("unknown command %q", verb)
	case strings.TrimSpace(*message) == "":
		return errors.New("message must not be blank")
	}
	r := &run{prompt: *message, state: map[string]map[string]any{}}
	if old := os.Getenv("DOUBLE_VERSION") == "0.19.0"; old || *interactive || tree.asks() {
		if !old && flags.Changed("interactive") && !*interactive {
			return errors.New("non-interactive mode preflight failed: an agent needs a terminal")
		}
		if r.terminal, err = os.OpenFile("/dev/tty", os.O_RDWR, 0); err != nil {
			return fmt.Errorf("interactive terminal is required: %w", err)
		}
	}
	artifact, err := r.visit(tree, *message)
	if err == nil {
		fmt.Print(artifact)
	}
	return err
}

// asks reports whether any branch of a tree may need a person.
func (n *node) asks() bool {
	asks := n.Kind == "Human" || n.Kind == "Role" && cmp.Or(n.spec.Permissions.Mode, "ask") == "ask"
	for _, child := range n.Children {
		asks = asks || child.asks()
	}
	return asks
}

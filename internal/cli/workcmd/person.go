package workcmd

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"prism/internal/cli/command"
	"prism/internal/cli/term"
	"prism/internal/dialogue"
	"prism/internal/engine"
	"prism/lifecycle/view"
)

// terminalPerson is a dialogue.Person who types one line for each answer.
type terminalPerson struct {
	env     *command.Env
	engine  *engine.Engine
	signing signing
	lines   *bufio.Scanner
	// screen is where a gate is shown: stdout, unless a program reads that.
	screen io.Writer
}

func newTerminalPerson(env *command.Env, e *engine.Engine, keys io.Reader, how signing) *terminalPerson {
	person := &terminalPerson{env: env, engine: e, signing: how, lines: bufio.NewScanner(keys), screen: env.Out}
	if !term.IsTerminal(env.Out) || env.JSON {
		person.screen = env.Err
	}
	return person
}

func (p *terminalPerson) Choose(_ context.Context, plan, question string) (dialogue.Choice, error) {
	if plan != "" {
		if err := p.env.Write(p.screen, term.WrapQuotes(plan, p.screen)); err != nil {
			return dialogue.Leave, err
		}
	}
	for {
		switch strings.ToLower(p.ask(question + " [y]es, [r]efine, show it [w]hole, or Enter to leave it:")) {
		case "y", "yes", "a", "approve":
			return dialogue.Approve, nil
		case "r", "refine":
			return dialogue.Refine, nil
		case "w", "whole":
			return dialogue.ShowWhole, nil
		case "", "n", "no", "q":
			return dialogue.Leave, nil
		}
	}
}

func (p *terminalPerson) Feedback(_ context.Context, question string) (string, error) {
	return p.ask(question), nil
}

func (p *terminalPerson) ask(question string) string {
	fmt.Fprint(p.screen, "\n"+question+" ")
	p.lines.Scan()
	return strings.TrimSpace(p.lines.Text())
}

func (p *terminalPerson) Answer(_ context.Context, question string) (string, error) {
	p.Notify("\n" + question)
	fmt.Fprint(p.env.Err, "> ")
	if !p.lines.Scan() {
		return "", nil
	}
	return cmp.Or(strings.TrimSpace(p.lines.Text()), "UNKNOWN"), nil
}

func (p *terminalPerson) Approve(ctx context.Context, gate view.Step) (view.Step, error) {
	how := p.signing
	how.sign = how.sign || p.engine.Config.Signed()
	return approve(ctx, p.env, p.engine, gate.ID, gate.Digest, how, "prompt")
}

func (p *terminalPerson) Notify(text string) {
	_ = p.env.Write(p.env.Err, text) // they can still answer without it
}

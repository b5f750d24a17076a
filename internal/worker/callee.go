package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"prism/internal/config"
	"prism/pack"
)

// Callee is the name of the worker that runs the embedded pack.
const Callee = "callee"

// calleeKind takes the argument PROVIDER or PROVIDER:MODEL in place of the settings.
func calleeKind(settings config.Config) Kind {
	return Kind{Name: Callee, Program: "callee", Automatic: true, Open: func(argument string) (Worker, error) {
		provider := pack.Provider{
			Type:  cmp.Or(settings.Value(config.CalleeProvider), installedProvider(settings)),
			Model: settings.Value(config.CalleeModel), Timeout: strings.ToLower(settings.Value(config.WorkerTimeout)),
		}
		if argument != "" {
			name, model, _ := strings.Cut(argument, ":")
			provider.Type, provider.Model = strings.ToLower(name), model
		}
		if known := config.CalleeProvider.Choices; !slices.Contains(known, provider.Type) {
			return nil, unusable("name the worker as callee:PROVIDER:MODEL",
				"%q is not a provider of Callee; they are %s", provider.Type, strings.Join(known, ", "))
		}
		return Func(func(ctx context.Context, request Request) (Reply, error) {
			return runCallee(ctx, provider, assign(request, settings))
		}), nil
	}}
}

func installedProvider(settings config.Config) string {
	for _, h := range hosts {
		if slices.Contains(config.CalleeProvider.Choices, h.name) && h.kind(settings).installed() {
			return h.name
		}
	}
	return pack.DefaultProvider
}

// calleeEditor is the provider with leave to edit, and a note for its prompt. Callee denies all that a provider asks,
// so the leave must be the provider's own.
func calleeEditor(
	provider pack.Provider, work assignment, run *program,
) (editor pack.Provider, note string, err error) {
	if provider.AllowAll = work.bypass; work.bypass || work.Access != Write {
		return provider, "", nil
	}
	switch provider.Type {
	case claude.name:
		provider.Mode = "acceptEdits"
	case codex.name:
		provider.ExtraArgs = []string{pack.CodexEdits}
	case copilot.name:
		provider.ExtraArgs, note = copilotRules(work, run)
	case grok.name:
		err = fmt.Errorf("under Callee, grok can edit only if its every request is allowed, and %w. "+
			"Add --role implementer=grok, or permit it: prism config worker_bypass on", ErrDenied)
	}
	return provider, note, err // the others edit the project without asking
}

func runCallee(ctx context.Context, provider pack.Provider, work assignment) (Reply, error) {
	// Callee 0.19.0 opens the terminal on every run, although it asks nothing.
	usesKeys := slices.ContainsFunc(hosts, func(h hostCLI) bool { return h.name == provider.Type && h.usesKeys })
	run := program{terminal: true, usesKeys: usesKeys}
	editor, note, err := calleeEditor(provider, work, &run)
	if err != nil {
		return Reply{}, err
	}
	// Left alone it asks for nothing, so there would be nothing to deny.
	if provider.Type == openCode.name && !work.bypass {
		_, run.env = openCodeAgent(work)
	}
	root, err := os.MkdirTemp("", "prism-pack")
	if err != nil {
		return Reply{}, err
	}
	defer os.RemoveAll(root)
	if err := pack.Write(root, provider, editor); err != nil {
		return Reply{}, err
	}
	agent, message := pack.ErrandRoot, run.asArgument(work.Prompt()+note)
	if work.Step != nil {
		agent, message = pack.LifecycleRoot, pack.Envelope(*work.Step, message)
	}
	run.args = []string{"callee", "agent", "run", agent, "--agent-root", root, "--interactive=false", "--message", message}
	output, err := run.run(ctx, work.Request)
	if err != nil {
		if _, cause, found := strings.Cut(err.Error(), "Error: "); found { // the rest is its log
			err = errors.New(cause)
		}
	}
	return Reply{Artifact: output}, err
}

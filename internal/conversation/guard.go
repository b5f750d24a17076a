package conversation

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"prism/internal/guard"
	"prism/internal/host"
	"prism/lifecycle/view"
)

// guard returns the reason to deny a tool call, or "".
func (c *Conversation) guard(ctx context.Context, event host.Event) (string, error) {
	_, err := c.awaitPending(ctx, authorWait)
	effects := effectsOf(event.Tool, event.Dir)
	if tool := stepTool(event.Call); tool != "" {
		err = errors.Join(err, c.noteCall(tool, event.Call))
	} else if effects.Runs("prism", "lifecycle", "run", "doctor") {
		err = errors.Join(err, c.update(func(r *record) { r.Hooked = time.Now() }))
	}
	r := c.load()
	if r.Item == "" {
		return "", err
	}

	// Most calls are harmless, and need no look at the store. If it cannot be read, nothing is denied.
	overview := sync.OnceValue(func() []view.Step {
		steps, failure := c.engine.QuickOverview(ctx)
		err = errors.Join(err, failure)
		return steps
	})
	guarded := func() bool { step := r.step(overview()); return step != nil && !approved(step) }
	if len(effects.Writes) > 0 && guarded() { // the exact folder can be slow to learn, and matters only now
		effects = effectsOf(event.Tool, event.ToolDir())
	}
	violation := guard.Policy{
		Root:       c.engine.Repo.Root,
		State:      []string{c.engine.StoreFolder(), c.engine.Local.Path(folder)},
		Scratch:    []string{c.engine.Local.Path("")},
		AllowEdits: r.Paused,
		Exempt:     func(path string) bool { return !guarded() || c.engine.Ignores(ctx, path) },
		Items: func() (ids []string) {
			for _, step := range overview() {
				ids = append(ids, step.ID)
			}
			return ids
		},
	}.Judge(effects)
	if violation == nil || !guarded() {
		return "", err
	}
	return denial(violation, r.step(overview())), err
}

// effectsOf works out what a tool would do if it started in dir.
func effectsOf(tool host.Tool, dir string) guard.Effects {
	if tool.Command == "" {
		return guard.Files(dir, append(tool.Paths, guard.PatchPaths(tool.Patch)...)...)
	}
	effects, _ := guard.Shell(tool.Command, dir, os.Getenv) // what cannot be parsed is let through
	return effects
}

func denial(violation *guard.Violation, step *view.Step) string {
	next := fmt.Sprintf("Run `prism lifecycle next %s` and do that step.", step.ID)
	if step.State == view.AtGate {
		next = fmt.Sprintf("Show the person the approval request from `prism lifecycle next %s`, and stop.", step.ID)
	}
	switch violation.Offence {
	case guard.Impersonation:
		return fmt.Sprintf("Prism: `%s` is for the person to run, not you. %s", violation.Subject, next)
	case guard.Tampering:
		return fmt.Sprintf("Prism: %q would change Prism's state, which only `prism lifecycle submit` may. %s",
			violation.Subject, next)
	default:
		return fmt.Sprintf("Prism: %s is not approved yet, so %q must not change. %s "+
			"Send artifacts on stdin, and give scratch files an absolute path outside the repository. "+
			"If the person wants this edit anyway, they can send the message: prism pause", step.ID, violation.Subject, next)
	}
}

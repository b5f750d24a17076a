package conversation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"prism/internal/config"
	"prism/internal/engine"
	"prism/internal/git"
	"prism/internal/host"
	"prism/internal/local"
	"prism/internal/prose"
	"prism/lifecycle/view"
)

// Hook handles one event, and returns what to say to it: see host.Event.Reply. Outside a project that uses Prism it
// says and writes nothing. It may be called several times for one event, even at once.
func Hook(ctx context.Context, event host.Event) (string, error) {
	if event.Kind == "" || os.Getenv(host.WorkerVariable) != "" {
		return "", nil
	}
	c, err := locate(event)
	if c == nil {
		return "", err
	}
	message, failure := c.handle(ctx, event)
	return message, errors.Join(err, failure)
}

func (c *Conversation) handle(ctx context.Context, event host.Event) (string, error) {
	switch event.Kind {
	case host.SessionStart:
		return c.remind(ctx, event)
	case host.Prompt:
		answer, err := c.readPrompt(ctx, event)
		if err != nil || !c.host.CompactsSilently || c.load().Item == "" {
			return answer, err
		}
		reminder, err := c.remind(ctx, event)
		return prose.Join(" ", reminder, answer), err
	case host.BeforeTool:
		return c.guard(ctx, event)
	default:
		return c.onStop(ctx, event)
	}
}

// locate returns an event's conversation, or nil if its folder belongs to no Prism project.
func locate(event host.Event) (*Conversation, error) {
	repo, _ := git.Find(event.Dir)
	if repo == nil {
		return nil, nil
	}
	c := &Conversation{host: event.Host, id: event.Conversation}
	kept, _ := local.Read[bindingBackup](backupDir(repo), c.file())
	top, found := local.Read[record](local.Dir(repo.Root), c.file())
	if !found && kept.Item != "" && exists(kept.Project) {
		top.Project = kept.Project
	} else if top.Project == "" && top.Item != "" {
		top.Project = repo.Root // also while the agent is in the folder of another project
	}
	var err error
	if c.engine, err = engine.Open(cmp.Or(top.Project, event.Dir)); err != nil {
		return nil, err
	}
	// A store alone may be plain Beads.
	settings := config.File(config.Project, c.engine.Project)
	inUse := c.engine.Store != nil && (kept.Item != "" || exists(c.engine.Local.Path("")) || exists(settings))
	if !inUse && stepTool(event.Call) != StartTool {
		return nil, nil
	}
	return c, c.syncBackup(kept)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// remind says in one line what is open.
func (c *Conversation) remind(ctx context.Context, event host.Event) (string, error) {
	overview, err := c.engine.QuickOverview(ctx)
	if err != nil || event.Subagent {
		return "", err
	}
	r := c.load()
	if step := r.step(overview); step != nil {
		return fmt.Sprintf("Prism: this conversation works on %s. `prism lifecycle next` gives the current step.",
			describe(*step)), nil
	}
	open := slices.DeleteFunc(overview, func(step view.Step) bool { return step.Epic != "" })
	if len(open) == 0 {
		return "", nil
	}
	others := ""
	if len(open) > 1 {
		others = fmt.Sprintf(", and %d more (`prism status`)", len(open)-1)
	}
	return fmt.Sprintf("Prism: open here is %s%s. Only if the person asks to resume it, run `prism lifecycle next %s`.",
		describe(open[0]), others, open[0].ID), nil
}

func describe(step view.Step) string {
	const longestTitle = 60
	return fmt.Sprintf("%s %.*q, at %s", step.ID, longestTitle, step.Title, step.Label())
}

// onStop keeps the agent going if it ends its turn unaware of an approval that has only now been confirmed.
func (c *Conversation) onStop(ctx context.Context, event host.Event) (string, error) {
	if event.Subagent {
		return "", nil
	}
	return c.awaitPending(ctx, authorWait)
}

package conversation

import (
	"context"
	"slices"

	"prism/internal/engine"
	"prism/internal/local"
	"prism/internal/prose"
	"prism/lifecycle/brief"
	"prism/lifecycle/view"
)

// Item is the ID as given or, if it is empty, the item that a command without one means here, or "".
func (c *Conversation) Item(ctx context.Context, id string) string {
	if c == nil || id != "" {
		return id
	}
	r := c.load()
	if r.Epic != "" {
		if overview, _ := c.engine.QuickOverview(ctx); find(overview, r.Item) == nil {
			return r.Epic
		}
	}
	return r.Item
}

// Bind binds the conversation to a step that is about to be printed, and returns the step as it should read here.
func (c *Conversation) Bind(step view.Step) (view.Step, error) {
	if c == nil {
		return step, nil
	}
	err := c.update(func(r *record) {
		r.Paused = r.Paused && r.Item == step.ID
		r.Item, r.Epic, r.Project = step.ID, step.Epic, ""
		if step.State == view.Finished {
			r.Item, r.Epic = step.Epic, ""
		}
		r.rememberGate(step)
		if step.State == view.AtGate {
			advice := ""
			switch {
			case c.engine.Config.Signed():
			case r.Hooked.IsZero():
				advice = "Prism's hooks are not running here, so a reply cannot approve: `prism doctor` says how to turn them on."
			default:
				step.Brief = brief.GateInChat(step)
			}
			step.Instruction = prose.Join(" ", step.Instruction, advice, r.Notice)
		}
		r.Notice = ""
	})
	if root := c.engine.Repo.Root; root != c.engine.Project {
		// The host may have been started at the top. If its sandbox forbids this write, it was not.
		if top, _ := local.Read[record](local.Dir(root), c.file()); top.Project != c.engine.Project {
			_ = local.Write(local.Dir(root), c.file(), record{Project: c.engine.Project})
		}
	}
	return step, err
}

// ForgetGates withdraws the gates that the agent has passed without showing them to the person, as in a batch.
func (c *Conversation) ForgetGates() error {
	if c == nil {
		return nil
	}
	return c.update(func(r *record) { r.Gates = nil })
}

// rememberGate keeps the gate that the step shows, and those of other items that still await a first reply.
// Showing the same gate again does not make the next reply a first one.
func (r *record) rememberGate(step view.Step) {
	atGate := step.State == view.AtGate
	same := func(g gate) bool { return atGate && g.Item == step.ID && g.Digest == step.Digest }
	r.Gates = slices.DeleteFunc(r.Gates, func(g gate) bool {
		return !same(g) && (g.Item == step.ID || g.FirstReply != "")
	})
	if atGate && !slices.ContainsFunc(r.Gates, same) {
		r.Gates = append(r.Gates, gate{Item: step.ID, Digest: step.Digest})
	}
}

// step returns the current step of the work that the conversation is bound to, or nil if there is none.
func (r *record) step(overview []view.Step) *view.Step {
	step := find(overview, r.Item)
	if step == nil {
		step = find(overview, r.Epic)
	}
	if step != nil && step.Story != "" {
		return find(overview, step.Story)
	}
	return step
}

func find(overview []view.Step, id string) *view.Step {
	if i := slices.IndexFunc(overview, func(step view.Step) bool { return step.ID == id }); i >= 0 {
		return &overview[i]
	}
	return nil
}

func approved(step *view.Step) bool {
	_, definition := engine.Definition(*step)
	return definition.NeedsApproval()
}

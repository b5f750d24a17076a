package conversation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"prism/approval"
	"prism/internal/config"
	"prism/internal/fault"
	"prism/internal/host"
	"prism/internal/local"
	"prism/internal/prose"
	"prism/plugins"
)

// authorWait is how long a hook waits for the host to say who wrote a prompt. Claude Code takes about 100 ms.
const authorWait = 3 * time.Second

// personalRequest is something that only a person may ask for: an approval if Gate is set, and else a pause.
type personalRequest struct {
	Gate    *gate     `json:"gate,omitempty"`
	Message string    `json:"message"`
	Turn    host.Turn `json:"turn"`
	// Awaited is set once a hook has waited for it in vain.
	Awaited bool `json:"awaited,omitempty"`
}

// readPrompt reads a prompt, and returns what the agent should know of it.
func (c *Conversation) readPrompt(ctx context.Context, event host.Event) (answer string, err error) {
	if r := c.load(); r.Item == "" && len(r.Gates) == 0 || event.Subagent {
		return "", nil
	}
	err = c.update(func(r *record) {
		r.Pending, r.Notice = nil, ""
		if answer = c.answerPrompt(ctx, r, event); r.Hooked.IsZero() {
			r.Hooked = time.Now()
		}
	})
	return answer, err
}

func (c *Conversation) answerPrompt(ctx context.Context, r *record, event host.Event) string {
	message, reply := strings.TrimSpace(event.Prompt), local.Key(event.Turn.ID, event.Prompt)
	for i, g := range r.Gates {
		r.Gates[i].FirstReply = cmp.Or(g.FirstReply, reply)
	}
	asked := personalRequest{Message: message, Turn: event.Turn}
	switch strings.ToLower(prose.OneLine(strings.Trim(message, "`\"'.!\uFEFF"))) {
	case "prism pause off":
		r.Paused = false
		return "Prism: the edit guard is on again."
	case "prism pause":
	default:
		var advice string
		if asked.Gate, advice = c.gateApproved(message, reply, r.Gates); asked.Gate == nil {
			return advice
		}
	}
	origin := event.Origin(host.ThisProcess)
	if origin.Author != host.Undecided {
		said, _ := c.grantIfPerson(ctx, r, asked, origin)
		return said
	}
	if r.Pending = &asked; asked.Gate == nil {
		return "Prism: the edit guard is lifted, provided that the person typed this."
	}
	return fmt.Sprintf("Prism: this approves %s, provided that the person typed it. Run `prism lifecycle next %[1]s`.",
		asked.Gate.Item)
}

// gateApproved returns the gate that a message, identified by reply, approves.
// If there is none, it may have advice for the agent.
func (c *Conversation) gateApproved(message, reply string, gates []gate) (*gate, string) {
	grade := func(names ...string) approval.Assent {
		vocabulary := approval.Vocabulary{Plain: c.engine.Config.List(config.Assent), Names: names}
		return approval.ReadReply(plugins.TrimInvocation(message), vocabulary)
	}
	// A message that names a gate is assent to that gate alone.
	meant := slices.DeleteFunc(slices.Clone(gates), func(g gate) bool {
		return grade(g.Item, g.Digest) == approval.NoAssent
	})
	if len(meant) == 0 {
		if slices.ContainsFunc(gates, func(g gate) bool { return g.FirstReply == reply }) {
			return nil, `Prism: this message approves nothing. If the person means to approve, ask for the plain word "approve".`
		}
		return nil, ""
	}
	g := meant[0]
	switch assent := grade(g.Item, g.Digest); {
	case len(meant) > 1:
		return nil, fmt.Sprintf(`Prism: several plans await approval, so this approves none. `+
			`Ask the person to name one, as in "approve %s".`, g.Item)
	case assent == approval.PlainAssent || assent == approval.CasualAssent && g.FirstReply == reply:
		return &g, ""
	default:
		return nil, fmt.Sprintf(`Prism: this does not approve %s. `+
			`If the person means to, ask for the plain word "approve".`, g.Item)
	}
}

// grantIfPerson grants a request if a person made it, and says what came of it.
func (c *Conversation) grantIfPerson(
	ctx context.Context, r *record, asked personalRequest, origin host.Origin,
) (said string, granted bool) {
	if asked.Gate == nil {
		if origin.Author != host.Person {
			return fmt.Sprintf("Prism: the edit guard stays on, because %s. "+
				"The person can run `prism pause` in a terminal.", origin.Mark), false
		}
		r.Paused = true
		return "Prism: the edit guard is lifted in this conversation. Nothing is approved.", true
	}
	item := asked.Gate.Item
	if origin.Author != host.Person {
		return fmt.Sprintf("Prism: that message did not approve %s, because %s. "+
			"The person can run `prism approve %[1]s` in a terminal.", item, origin.Mark), false
	}
	evidence := fmt.Sprintf("%q in %s conversation %s; %s", asked.Message, c.host.Title, c.id, origin.Mark)
	err := c.engine.ApproveInChat(ctx, item, asked.Gate.Digest, evidence)
	refusal, refused := errors.AsType[*fault.Refusal](err)
	switch {
	case refused && refusal.Code == fault.StaleDigest:
		return fmt.Sprintf("Prism: %s is not approved, because its plan changed after it was shown. "+
			"Run `prism lifecycle next %[1]s`, and show it again.", item), false
	case refused:
		return fmt.Sprintf("Prism: %s is not approved: %s. Next: `%s`", item, refusal.Message, refusal.Remedy), false
	case err != nil:
		return fmt.Sprintf("Prism could not record the approval (%v). "+
			"The person can run `prism approve %s` in a terminal.", err, item), false
	}
	r.Paused = false
	return fmt.Sprintf("Prism: the person approved %s. Run `prism lifecycle next %[1]s`.", item), true
}

// ResolvePending decides a pending request if the host has by now said who made it.
func (c *Conversation) ResolvePending(ctx context.Context) error {
	if c == nil {
		return nil
	}
	_, err := c.awaitPending(ctx, 0)
	return err
}

// awaitPending is ResolvePending that waits for the host. If that grants an approval, it returns the news.
func (c *Conversation) awaitPending(ctx context.Context, wait time.Duration) (news string, err error) {
	pending := c.load().Pending
	if pending == nil {
		return "", nil
	}
	origin := c.host.Origin(pending.Turn, host.ThisProcess)
	deadline := time.Now().Add(wait)
	for origin.Author == host.Undecided && !pending.Awaited && time.Now().Before(deadline) {
		time.Sleep(20 * time.Millisecond)
		origin = c.host.Origin(pending.Turn, host.ThisProcess)
	}
	err = c.update(func(r *record) {
		if r.Pending == nil || r.Pending.Turn != pending.Turn {
			return // another plugin's hook was first
		}
		said, granted := c.grantIfPerson(ctx, r, *pending, origin)
		r.Pending, r.Notice = nil, ""
		switch {
		case origin.Author == host.Undecided:
			pending.Awaited = pending.Awaited || wait > 0
			r.Pending, r.Notice = pending, said
		case !granted:
			r.Notice = said
		case pending.Gate != nil:
			news = said
		}
	})
	return news, err
}

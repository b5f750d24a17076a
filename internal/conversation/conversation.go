// Package conversation ties a host's conversation to the item that it works on, and answers the host's hooks:
// it guards the repository until a plan is approved, and hears the person's approval.
//
// The agent's commands learn their conversation from the environment, and the hooks from their payload. The two
// meet in one small file for each conversation. Losing it loses no decision.
package conversation

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"prism/internal/engine"
	"prism/internal/host"
	"prism/internal/local"
)

const (
	folder = "conversations"
	// retention is how long an idle conversation is remembered.
	retention = 30 * 24 * time.Hour
)

// Conversation is one person's chat with one host, in one project. A command that runs in none has a nil one,
// on which Item, Bind, ResolvePending and ForgetGates do nothing.
type Conversation struct {
	engine *engine.Engine
	host   *host.Host
	id     string
}

// record is what is remembered of a conversation.
type record struct {
	Host string `json:"host"`
	ID   string `json:"id"`
	// Project is set only at the top of a monorepo, and points to the project that holds the real record.
	Project string `json:"project,omitempty"`

	// Item is the item whose step was shown last, and Epic its Epic.
	Item string `json:"item,omitempty"`
	Epic string `json:"epic,omitempty"`
	// Gates holds the gates that a reply could be meant for.
	Gates []gate `json:"gates,omitempty"`
	// Paused lifts the edit guard.
	Paused bool `json:"paused,omitempty"`
	// Hooked is when a hook last saw the agent call Prism. It stays zero while hooks do not run.
	Hooked time.Time `json:"hooked,omitzero"`
	// Calling identifies a call to `prism mcp` that a hook has seen, and the server has not yet.
	Calling string `json:"calling,omitempty"`

	// Pending awaits the host's word on who wrote it.
	Pending *personalRequest `json:"pending,omitempty"`
	// Notice tells the agent, with its next step, why a reply was not taken.
	Notice string `json:"notice,omitempty"`
}

// gate is an approval request that was shown.
type gate struct {
	Item   string `json:"item"`
	Digest string `json:"digest"`
	// FirstReply identifies the first prompt after it.
	// Each installed plugin delivers that prompt, so a count would not do.
	FirstReply string `json:"first_reply,omitempty"`
}

func (c *Conversation) file() string { return folder + "/" + local.Key(c.host.Name, c.id) }

func (c *Conversation) load() record {
	r, _ := local.Read[record](c.engine.Local, c.file())
	r.Host, r.ID = c.host.Name, c.id
	return r
}

// update changes the record under a lock, since a host runs the hooks of several plugins at once.
func (c *Conversation) update(change func(*record)) error {
	if _, err := c.engine.Local.Folder(folder); err != nil {
		return err
	}
	lock := flock.New(c.engine.Local.Path(folder + ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	before, r := c.load(), c.load()
	if change(&r); reflect.DeepEqual(before, r) {
		return nil
	}
	if !exists(c.engine.Local.Path(c.file())) {
		_ = c.engine.Local.Prune(folder, retention) // tidying up is no reason to fail
	}
	return local.Write(c.engine.Local, c.file(), r)
}

// matching returns the project's conversations whose records pass a test.
func matching(e *engine.Engine, test func(record) bool) (found []*Conversation) {
	entries, _ := os.ReadDir(e.Local.Path(folder))
	for _, entry := range entries {
		r, _ := local.Read[record](e.Local, folder+"/"+entry.Name())
		if h, known := host.Named(r.Host); known && test(r) {
			found = append(found, &Conversation{e, h, r.ID})
		}
	}
	return found
}

func ofHost(e *engine.Engine, h *host.Host) []*Conversation {
	return matching(e, func(r record) bool { return r.Host == h.Name })
}

// lastHooked is the conversation whose hook last saw a call to Prism, or nil if there are none.
func lastHooked(candidates []*Conversation) *Conversation {
	if len(candidates) == 0 {
		return nil
	}
	return slices.MaxFunc(candidates, func(a, b *Conversation) int { return a.load().Hooked.Compare(b.load().Hooked) })
}

// Current returns the conversation in whose shell this process runs, or nil. Where the environment leaves a choice,
// it is the one whose hook last saw a call to Prism: the call that started this process.
func Current(e *engine.Engine) *Conversation {
	if os.Getenv(host.WorkerVariable) != "" { // a check or worker inherits the variables, but is no part of the chat
		return nil
	}
	var candidates []*Conversation
	for _, h := range host.Enclosing(os.Getenv) {
		if id := h.Session(os.Getenv); id != "" {
			candidates = append(candidates, &Conversation{e, h, id})
		} else if !h.NamesSessions() {
			candidates = append(candidates, ofHost(e, h)...)
		}
	}
	return lastHooked(candidates)
}

// Pause lifts or restores the edit guard of every conversation that works on an item, and counts them.
func Pause(e *engine.Engine, paused bool) (count int, err error) {
	bound := matching(e, func(r record) bool { return r.Item != "" })
	for _, c := range bound {
		err = errors.Join(err, c.update(func(r *record) { r.Paused = paused }))
	}
	return len(bound), err
}

package conversation

import (
	"os"
	"slices"
	"time"

	"prism/internal/engine"
	"prism/internal/host"
)

// HookState is what a project has seen of a host's hooks.
type HookState int

const (
	// Unseen means that the host has not worked in the project.
	Unseen HookState = iota
	// Silent means that its agent ran Prism, and no hook did.
	Silent
	// Running means that the hooks ran.
	Running
)

// HookStateOf judges by the conversation in whose shell this process runs or, elsewhere, by the host's latest.
func HookStateOf(e *engine.Engine, h *host.Host) HookState {
	latest := Current(e)
	if latest == nil || latest.host != h {
		candidates := ofHost(e, h)
		if len(candidates) == 0 {
			return Unseen
		}
		latest = slices.MaxFunc(candidates, func(a, b *Conversation) int { return a.modTime().Compare(b.modTime()) })
	}
	switch {
	case !latest.load().Hooked.IsZero():
		return Running
	case e.Store == nil: // hooks leave no trace before there is a project
		return Unseen
	default:
		return Silent
	}
}

func (c *Conversation) modTime() time.Time {
	info, err := os.Stat(c.engine.Local.Path(c.file()))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Package blocker names each thing that can stop an item, and words it with the command that removes it.
package blocker

import (
	"fmt"
	"slices"

	"prism/internal/fault"
)

// Kind is the sort of thing that stops an item. Code goes by it, and never by a blocker's words.
type Kind string

// The kinds.
const (
	// Invalid is an issue, a label or an edge that a person must mend through bd.
	Invalid Kind = "invalid"
	// Exhausted is a loop that has used all its rounds.
	Exhausted Kind = "exhausted"
	// Waiting is for another of Prism's items, whose next step is the remedy.
	Waiting Kind = "waiting"
	// Held is for an issue that Prism cannot move on.
	Held Kind = "held"
	// Git is something to finish in git.
	Git Kind = "git"
	// ForPerson is a choice of paths that no agent may make.
	ForPerson Kind = "person"
	// Lacking is a work tree without the change of a Story that the item builds on.
	Lacking Kind = "lacking"
	// Elsewhere is a Story whose work is in another work tree, and OtherBranch one whose work is on another branch.
	Elsewhere   Kind = "elsewhere"
	OtherBranch Kind = "other_branch"
	// Occupied is a work tree in which another Story has uncommitted work.
	Occupied Kind = "occupied"
)

// Blocker is what stops an item.
type Blocker struct {
	Kind          Kind
	Cause, Remedy string
	// Story is the one whose change is Lacking.
	Story string
}

func newBlocker(kind Kind, remedy, format string, args ...any) *Blocker {
	return &Blocker{Kind: kind, Cause: fmt.Sprintf(format, args...), Remedy: remedy}
}

// Misplaced reports whether the work is not here, or cannot be. A person may bring it here all the same.
func (b *Blocker) Misplaced() bool {
	return slices.Contains([]Kind{Elsewhere, OtherBranch, Occupied}, b.Kind)
}

// Refusal refuses whatever the blocker stands in the way of. It is nil for no blocker.
func (b *Blocker) Refusal() *fault.Refusal {
	if b == nil {
		return nil
	}
	return fault.Refuse(fault.ItemBlocked, b.Remedy, "%s", b.Cause)
}

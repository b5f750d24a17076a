package view

import (
	"prism/internal/fault"
	"prism/internal/lists"
	"prism/lifecycle/record"
)

// Choose picks the item that a command without an ID means: the only open one or, for
// a command that applies to one state only, the only one in that state.
func Choose(overview []Step, command string, state State) (string, *fault.Refusal) {
	choices := lists.Filter(overview, func(step Step) bool {
		if state == "" {
			return step.Epic == ""
		}
		return step.State == state && step.Story == ""
	})
	switch {
	case len(choices) == 1:
		return choices[0].ID, nil
	case len(overview) == 0:
		return "", fault.Refuse(fault.AmbiguousItem, `prism lifecycle start "REQUEST"`, "no Story or Epic is open")
	case len(choices) == 0:
		return "", fault.Refuse(fault.AmbiguousItem, "prism status", "no item is at a %s", state)
	}
	refusal := fault.Refuse(fault.AmbiguousItem, command+" "+choices[0].ID,
		"%d items are open: name the one you mean", len(choices))
	return "", refusal.With(lists.Map(choices, func(step Step) fault.Problem {
		return fault.Problem{Path: step.ID, Message: step.Title + " (" + record.Noun(step.Type) + ", " + step.Phase + ")"}
	}))
}

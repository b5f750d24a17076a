package promises

import (
	"fmt"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle"
	"prism/lifecycle/lifecycletest"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// checked names the files that the model's checks look at.
var checked = []string{"a", "b", "c", "all"}

// children writes a breakdown or a roadmap, whichever the type of item takes.
func children(itemType string, entries ...string) string {
	if itemType == record.TypeEpic {
		return lifecycletest.Stories(entries...)
	}
	return lifecycletest.Tasks(entries...)
}

func (w *world) mend() {
	for _, name := range checked {
		w.Files[name] = fmt.Sprint("ok", w.Tick())
	}
}

// cooperate does what one step asks, as a willing agent and person would, and returns the item to look at next.
// It knows nothing but what Prism prints.
func (w *world) cooperate(id string) (next string, finished bool) {
	step, refusal := w.Send(id, lifecycle.Look{})
	switch {
	case refusal != nil:
	case step.State == view.Finished:
		_, command, closedByHand := strings.Cut(step.Brief, "To take it up again: ")
		if !closedByHand {
			return id, true
		}
		return w.follow(id, strings.Trim(command, "`")), false
	case step.State == view.Blocked:
		return w.follow(id, step.Remedy), false
	case step.State == view.AtGate:
		_, refusal = w.Send(step.ID, lifecycle.Approve{Digest: step.Digest})
	default:
		refusal = w.answer(step)
	}
	if refusal != nil && refusal != lifecycletest.ErrCrash {
		return w.follow(id, refusal.Remedy), false
	}
	return id, false
}

func (w *world) answer(step view.Step) (refusal *fault.Refusal) {
	failing := strings.Contains(step.Brief, "A check fails on the final tree")
	var artifact string
	switch {
	case step.Step == "answer":
		artifact = "answers: [Everyone.]"
	case step.Step == "implement" || step.Step == "repair":
		w.mend()
		artifact = testkit.Did
	case step.Step == "review":
		artifact = testkit.Accept
	case step.Step == "validation" && failing:
		w.mend()
		return nil
	case failing:
		artifact = lifecycletest.Gap("implementation")
	case step.Step == "verify" || step.Step == "validation":
		artifact = testkit.Pass
	default:
		// An order that is refused as a cycle is left out the second time.
		for _, entries := range [][]string{{"a", "b<a"}, {"a", "b"}} {
			_, refusal = w.Submit(step.Ticket, testkit.Spec+testkit.Design+children(step.Type, entries...))
			if refusal == nil || refusal.Code != fault.InvalidArtifact {
				return refusal
			}
		}
		broken("no dead ends: no plan is accepted: %v", refusal.Problems)
	}
	_, refusal = w.Submit(step.Ticket, artifact)
	return refusal
}

// follow runs a printed remedy, and returns the item to look at next.
func (w *world) follow(id, remedy string) string {
	words := strings.Split(strings.ReplaceAll(remedy, `""`, ""), " ")
	switch last := words[len(words)-1]; {
	case words[0] == "bd" && len(words) > 2:
		if err := w.Store.Run(words[1:]...); err != nil {
			broken("no dead ends: the remedy `%s` fails: %v", remedy, err)
		}
	case strings.HasPrefix(remedy, "git switch "):
		w.Branch = last
	case strings.HasPrefix(remedy, "prism lifecycle next "):
		return last
	case strings.HasPrefix(remedy, "prism retry "):
		if _, refusal := w.Send(last, lifecycle.Retry{}); refusal != nil && refusal != lifecycletest.ErrCrash {
			broken("no dead ends: the remedy `%s` is refused: %s", remedy, refusal.Message)
		}
	default:
		broken("no dead ends: a willing player is told `%s`", remedy)
	}
	return id
}

// finish cooperates until an item has ended, and first any item that a remedy sends it to.
func (w *world) finish(id string) {
	const patience = 150
	goals := []string{id}
	w.Hook = "" // a willing person mends one that nothing can satisfy
	for range patience {
		switch next, finished := w.cooperate(goals[len(goals)-1]); {
		case finished && len(goals) == 1:
			return
		case finished:
			goals = goals[:len(goals)-1]
		case slices.Contains(goals, next):
			goals = goals[:slices.Index(goals, next)+1]
		default:
			goals = append(goals, next)
		}
	}
	step, _ := w.Send(goals[len(goals)-1], lifecycle.Look{})
	broken("no dead ends: a willing player is still at\n%s", step.Brief)
}

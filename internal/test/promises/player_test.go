package promises

import (
	"fmt"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle"
)

// checked names the files that the model's checks look at.
var checked = []string{"a", "b", "c", "all"}

// children writes a breakdown or a roadmap. An entry such as "b a" is the child b, after a.
func children(itemType string, entries ...string) string {
	text := "checks: [test all]\ntasks:\n"
	if itemType == lifecycle.TypeEpic {
		text = "checks: [test all]\nstories:\n"
	}
	for _, entry := range entries {
		key, after, _ := strings.Cut(entry, " ")
		work := "done_when: It works., check: test " + key
		if itemType == lifecycle.TypeEpic {
			work = "request: Do " + key
		}
		text += fmt.Sprintf("  - {key: %s, title: Part %s, covers: [REQ-HI-001], after: [%s], %s}\n", key, key, after, work)
	}
	return text
}

func (w *world) submit(ticket, artifact string) (lifecycle.Step, *fault.Refusal) {
	id, _ := lifecycle.TicketItem(ticket)
	return w.send(id, lifecycle.Submit{Ticket: ticket, Artifact: []byte(artifact), At: w.Now()})
}

func (w *world) mend() {
	for _, name := range checked {
		w.files[name] = fmt.Sprint("ok", w.clock)
	}
}

// cooperate does what one step asks, as a willing agent and person would, and returns the item to look at next.
// It knows nothing but what Prism prints.
func (w *world) cooperate(id string) (next string, finished bool) {
	step, refusal := w.send(id, lifecycle.Look{})
	switch {
	case refusal != nil:
	case step.State == lifecycle.Finished:
		_, command, closedByHand := strings.Cut(step.Brief, "To take it up again: ")
		if !closedByHand {
			return id, true
		}
		return w.follow(id, strings.Trim(command, "`")), false
	case step.State == lifecycle.Blocked:
		return w.follow(id, step.Remedy), false
	case step.State == lifecycle.AtGate:
		_, refusal = w.send(step.ID, lifecycle.Approve{Digest: step.Digest})
	default:
		refusal = w.answer(step)
	}
	if refusal != nil && refusal != crash {
		return w.follow(id, refusal.Remedy), false
	}
	return id, false
}

func (w *world) answer(step lifecycle.Step) (refusal *fault.Refusal) {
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
		artifact = gap("implementation")
	case step.Step == "verify" || step.Step == "validation":
		artifact = testkit.Pass
	default:
		// An order that is refused as a cycle is left out the second time.
		for _, entries := range [][]string{{"a", "b a"}, {"a", "b"}} {
			if _, refusal = w.submit(step.Ticket, testkit.Spec+testkit.Design+children(step.Type, entries...)); refusal == nil || refusal.Code != fault.InvalidArtifact {
				return refusal
			}
		}
		broken("no dead ends: no plan is accepted: %v", refusal.Problems)
	}
	_, refusal = w.submit(step.Ticket, artifact)
	return refusal
}

func gap(where string) string {
	return "{verdict: gap, gap: " + where + ", findings: [{text: Something is missing.}]}"
}

// follow runs a printed remedy, and returns the item to look at next.
func (w *world) follow(id, remedy string) string {
	words := strings.Split(strings.ReplaceAll(remedy, `""`, ""), " ")
	switch last := words[len(words)-1]; {
	case words[0] == "bd" && len(words) > 2:
		if err := w.store.bd(words[1:]...); err != nil {
			broken("no dead ends: the remedy `%s` fails: %v", remedy, err)
		}
	case strings.HasPrefix(remedy, "git switch "):
		w.branch = last
	case strings.HasPrefix(remedy, "prism lifecycle next "):
		return last
	case strings.HasPrefix(remedy, "prism retry "):
		if _, refusal := w.send(last, lifecycle.Retry{}); refusal != nil && refusal != crash {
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
	step, _ := w.send(goals[len(goals)-1], lifecycle.Look{})
	broken("no dead ends: a willing player is still at\n%s", step.Brief)
}

package item

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/lifecycle/blocker"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Item is an issue together with Prism's record of it and its place in the hierarchy.
type Item struct {
	record.Issue
	Record record.Record
	// Flow is nil for a Task.
	Flow *workflow.Workflow
	// At is the step of a Story or an Epic. It differs from Record.Step only at a review, which is never stored.
	At       workflow.StepName
	Parent   *Item
	Children []*Item
	// Invalid is set when the item cannot go on until a person mends it, and Unreadable when its record is of no use.
	Invalid    *blocker.Blocker
	Unreadable *fault.Refusal

	graph *Graph
	// stored is the issue as the store has it, or nil if it has yet to be created.
	stored *record.Issue
	notes  *record.Notes
}

// IsTask reports whether the issue is neither a Story nor an Epic.
func (it *Item) IsTask() bool { return it.Flow == nil }

// IsEpic reports whether the item's children are Stories.
func (it *Item) IsEpic() bool { return !it.IsTask() && it.Flow.Stories != nil }

// Begun reports whether a Story or an Epic has a record of its way.
func (it *Item) Begun() bool { return it.Record.Workflow != "" }

// Step is the definition of the step that a Story or an Epic is at.
func (it *Item) Step() workflow.Step {
	step, _ := it.Flow.Step(it.At)
	return step
}

// Phase is the phase that the item's step belongs to.
func (it *Item) Phase() string {
	step := it.Step()
	if step.Name == workflow.Answer {
		step, _ = it.Flow.Step(it.Record.Asker)
	}
	if step.Name == workflow.Cancelled {
		step, _ = it.Flow.Step(it.cancelledAt())
	}
	if len(step.Writes) > 1 && it.Has(workflow.Design) {
		return it.Flow.Phases[workflow.Design.Index()] // one step for the whole plan, on its second pass
	}
	return cmp.Or(step.Phase, it.Flow.Phases[0])
}

func (it *Item) cancelledAt() workflow.StepName {
	for _, transition := range slices.Backward(it.Record.History) {
		if transition.To == workflow.Cancelled {
			return transition.From
		}
	}
	return ""
}

// Epic is the open Epic that a Story belongs to, or nil.
func (it *Item) Epic() *Item {
	if parent := it.Parent; parent != nil && parent.Type == record.TypeEpic && parent.Open() && parent.IsPrisms() {
		return parent
	}
	return nil
}

// Standing says how far the issue is.
func (it *Item) Standing() record.Standing {
	switch {
	case it.Dropped():
		return record.Dropped
	case it.Open() && !it.IsTask() && it.Record.Revision > 0:
		return record.Standing(it.Phase())
	case it.Open():
		return record.Standing(strings.ReplaceAll(it.Status, "_", " "))
	case it.At == workflow.Cancelled:
		return record.Cancelled
	case it.Record.Outcome != nil && len(it.Record.Outcome.Beside) > 0:
		return record.FinishedInPlace
	case it.Record.Completion != nil || it.At == workflow.Done:
		return record.Finished
	case it.GivenUp():
		return record.Cancelled
	case len(it.State) == 0:
		return record.ClosedOutside
	default:
		return record.ClosedByHand
	}
}

// Abandoned reports whether a Story that Prism had taken up was closed without being verified.
func (it *Item) Abandoned() bool {
	return !it.IsTask() && !it.Open() && it.At != workflow.Done && len(it.State) > 0
}

// Asker is the step that asked the last questions.
func (it *Item) Asker() workflow.StepName { return it.Record.Asker }

// Unanswered lists the questions that wait for a person.
func (it *Item) Unanswered() (questions []string) {
	for _, question := range it.Record.Questions {
		if question.Answer == "" {
			questions = append(questions, question.Text)
		}
	}
	return questions
}

// HasFindings reports whether a verdict's findings wait for a repair.
func (it *Item) HasFindings() bool { return len(it.Record.Findings) > 0 }

// Notes is what is remembered of the item outside the store. Changes to it are saved with the decision.
func (it *Item) Notes() *record.Notes {
	if it.notes == nil {
		it.notes = new(it.graph.facts.Notes(it.ID))
	}
	return it.notes
}

// Begin puts a new Story or Epic at its first step.
func (it *Item) Begin(request, by string) {
	it.At, it.Description = it.Flow.First(), request
	it.Record.Workflow, it.Record.Step, it.Record.Revision = it.Flow.Name, it.At, 1
	it.Record.Request, it.Record.Written.Description = request, record.TextHash(request)
	it.Log(record.Transition{By: by, Event: workflow.OnStart, To: it.At})
}

// Log adds a line to the history.
func (it *Item) Log(transition record.Transition) {
	const longestReason = 600
	transition.At = it.graph.facts.Now()
	transition.Why = prose.Shorten(transition.Why, longestReason)
	it.Record.History = append(it.Record.History, transition)
	it.Touch()
}

// LastMove is zero for an issue that Prism has never written.
func (it *Item) LastMove() time.Time {
	if history := it.Record.History; len(history) > 0 && len(it.State) > 0 {
		return history[len(history)-1].At
	}
	return time.Time{}
}

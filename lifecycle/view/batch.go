package view

import (
	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/lifecycle/workflow"
)

// Batch is one pass over the Epics that were open when it began.
type Batch struct {
	Epics    []string       `json:"epics"`
	Outcomes []BatchOutcome `json:"outcomes"`
	// Handed is the step that was last given out.
	Handed Step `json:"handed"`
}

// BatchOutcome is how one Epic's visit ended.
type BatchOutcome struct {
	Epic     string `json:"epic"`
	State    State  `json:"state"`
	Progress string `json:"progress"`
	Blocker  string `json:"blocker"`
	Next     string `json:"next"`
}

// Current is the Epic being visited, or "" when all have been.
func (b *Batch) Current() string {
	if len(b.Outcomes) >= len(b.Epics) {
		return ""
	}
	return b.Epics[len(b.Outcomes)]
}

// Visit takes the current Epic's own step and the next step within it. It reports whether the agent
// has work there; if not, the visit is over.
func (b *Batch) Visit(epic, next Step) (work bool) {
	failed := next.Ticket == b.Handed.Ticket && next.Failures > b.Handed.Failures
	if next.State == Running || next.State == Working && !failed {
		b.Handed, b.Handed.Brief = next, ""
		return true
	}
	outcome := BatchOutcome{Epic: b.Current(), State: next.State, Progress: prose.Join(", ", epic.Phase, epic.Progress())}
	outcome.Blocker, outcome.Next = next.Awaits()
	switch next.State {
	case Working:
		outcome.State, outcome.Blocker = Blocked, "a check of "+next.ID+" failed"
	case AtGate, Input:
		outcome.Blocker = next.ID + " waits for " + outcome.Blocker
	case Finished:
		outcome.Blocker = prose.When(next.Step != workflow.Done, "closed without validation")
	case Running, Blocked:
	}
	b.Outcomes = append(b.Outcomes, outcome)
	return false
}

// Fail ends the current visit on a refusal.
func (b *Batch) Fail(refusal *fault.Refusal) {
	b.Outcomes = append(b.Outcomes, BatchOutcome{
		Epic: b.Current(), State: Blocked, Blocker: refusal.Message, Next: refusal.Remedy,
	})
}

// Table shows the outcomes, in the order of the snapshot.
func (b *Batch) Table() string {
	if len(b.Epics) == 0 {
		return "No Epic is open."
	}
	return markdown.Table([]string{"Epic", "Ending state", "Progress", "Gate or blocker", "Next action"},
		lists.Map(b.Outcomes, func(o BatchOutcome) []string {
			next := prose.When(o.Next != "", markdown.Span(o.Next))
			return []string{o.Epic, string(o.State), o.Progress, prose.OneLine(o.Blocker), next}
		}))
}

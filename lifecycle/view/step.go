// Package view holds what is shown of an item, as data. The terminal, --json, MCP, the report and the dashboard
// all show these types, so they cannot disagree. Nothing here changes an item.
package view

import (
	"fmt"

	"prism/internal/prose"
	"prism/lifecycle/blocker"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/workflow"
)

// State says who a step waits for.
type State string

// The states.
const (
	Working  State = "work"
	Running  State = "running"
	Input    State = "input"
	AtGate   State = "gate"
	Blocked  State = "blocked"
	Finished State = "done"
)

// Step is what a caller is told to do next. Its JSON is part of the contract.
type Step struct {
	ID       string            `json:"id"`
	Type     string            `json:"type"`
	Workflow string            `json:"workflow"`
	Title    string            `json:"title"`
	Phase    string            `json:"phase"`
	State    State             `json:"state"`
	Step     workflow.StepName `json:"step"`
	Role     string            `json:"role,omitempty"`
	Ticket   string            `json:"ticket,omitempty"`
	Task     string            `json:"task,omitempty"`
	// Epic names the Epic of a Story. Story, in an overview, names the one that an Epic is delivering.
	Epic   string `json:"epic,omitempty"`
	Story  string `json:"story,omitempty"`
	Digest string `json:"digest,omitempty"`
	// Closed and Total count the children that are not dropped.
	Closed int `json:"closed"`
	Total  int `json:"total"`
	// Failures counts the failed checks of the current attempt.
	Failures int `json:"failures,omitempty"`
	// Standing says how a closed item ended.
	Standing    record.Standing `json:"standing,omitempty"`
	BlockerKind blocker.Kind    `json:"blocker_kind,omitempty"`
	Blocker     string          `json:"blocker,omitempty"`
	Remedy      string          `json:"remedy,omitempty"`
	Commit      *record.Commit  `json:"commit,omitempty"`
	Brief       string          `json:"brief,omitempty"`
	// Questions are those that wait for a person. Checks, in a worker's step, are the commands that it may run.
	Questions []string `json:"questions,omitempty"`
	Checks    []string `json:"checks,omitempty"`
	// Instruction is for the agent where the brief is for a person.
	Instruction string `json:"instruction,omitempty"`

	// Gate is what the brief of a gate shows, for an interface that words it in its own way.
	Gate *Gate `json:"-"`
	// After is the ending of the Story whose verdict led to this step of its Epic.
	After *Ending `json:"-"`
}

// Label is the step and its Task, as in "implement TASK-001".
func (s Step) Label() string { return prose.Join(" ", string(s.Step), s.Task) }

// Progress says how many children are closed, or nothing before there are any.
func (s Step) Progress() string {
	children := "Tasks"
	if s.Type == record.TypeEpic {
		children = "Stories"
	}
	return prose.When(s.Total > 0, fmt.Sprintf("%d/%d %s", s.Closed, s.Total, children))
}

// Awaits says who the step waits for, and gives the command that moves it on.
func (s Step) Awaits() (who, command string) {
	switch s.State {
	case AtGate:
		return "your approval", remedy.Approve(s.ID, false)
	case Input:
		return "your answers", remedy.Next(s.ID)
	case Blocked:
		return prose.FirstLine(s.Blocker), s.Remedy
	case Running:
		return "checks", remedy.Next(s.ID)
	case Working:
		return "the agent", remedy.Next(s.ID)
	default:
		return "", ""
	}
}

// NeedsPerson reports whether only a person can move the step on. An Epic leaves that to the Story that it delivers,
// and a Story in another work tree to whoever works there.
func (s Step) NeedsPerson() bool {
	stuck := s.State == Blocked && s.BlockerKind != blocker.Elsewhere
	return s.Story == "" && (s.State == AtGate || s.State == Input || stuck)
}

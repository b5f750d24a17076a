package workflow

import "strings"

// StepName is a state of the machine.
type StepName string

// The steps that every workflow has.
const (
	Answer    StepName = "answer"
	Gate      StepName = "gate"
	Done      StepName = "done"
	Cancelled StepName = "cancelled"
)

// Step defines one step.
type Step struct {
	Name  StepName
	Kind  Kind
	Phase string
	// Role names who does the step.
	Role string
	// Writes lists the sections of a planning step.
	Writes []Section
	// Brief is the instruction, then a line "---", then the artifact's shape.
	Brief string
}

// Kind is the sort of work that a step does. Package lifecycle has one type for each.
type Kind interface{ Traits() Traits }

// Traits is all that the tables, and the programs that drive them, know of a kind of step.
type Traits struct {
	Stage Stage
	By    Party
	// Edits is set if the step may change files.
	Edits bool
	// OnTask is set if the step is about the current Task, and so is recorded on the Task alone.
	OnTask bool
	// Judges is set if its artifact is a verdict, which holds only for the tree that its brief showed.
	Judges bool
}

// Stage is where a step lies, seen from the gate.
type Stage int

// The stages, in order.
const (
	BeforeGate Stage = iota
	AtGate
	AfterGate
	Ended
)

// Party is who ends a step.
type Party int

// The parties. A step that Nobody ends takes no artifact.
const (
	Nobody Party = iota
	Agent
	Person
)

// Traits are those of the step's kind. A Task's steps have none.
func (s Step) Traits() Traits {
	if s.Kind == nil {
		return Traits{}
	}
	return s.Kind.Traits()
}

// Stage is where the step lies.
func (s Step) Stage() Stage { return s.Traits().Stage }

// NeedsApproval reports whether the step lies beyond the gate.
func (s Step) NeedsApproval() bool { return s.Stage() == AfterGate }

// TakesArtifact reports whether the step ends with a submit.
func (s Step) TakesArtifact() bool { return s.Traits().By != Nobody }

// Delegable reports whether a worker can do the step.
func (s Step) Delegable() bool { return s.Traits().By == Agent }

// Edits reports whether the step may change files.
func (s Step) Edits() bool { return s.Traits().Edits }

// Plans reports whether the step writes a part of the plan.
func (s Step) Plans() bool { return len(s.Writes) > 0 }

// Closes reports whether the step is the verdict on the whole item.
func (s Step) Closes() bool { return s.Traits().Judges && !s.Traits().OnTask }

// Text splits the brief into its instruction and the shape of its artifact.
func (s Step) Text() (instruction, shape string) {
	instruction, shape, _ = strings.Cut(s.Brief, "\n---\n")
	return strings.TrimSpace(instruction), strings.TrimSpace(shape)
}

package workflow

import "prism/approval"

// Subject is the item that an event is about. Its answers change nothing.
type Subject interface {
	Open() bool
	// Has reports whether a section of the plan has been written.
	Has(section Section) bool
	// Approved reports whether a person's approval holds for the plan as it stands.
	Approved() bool
	// Accepts reports whether a grant would be such an approval.
	Accepts(grant approval.Grant) bool
	HasOpenChild() bool
	// HasFindings reports whether a verdict's findings wait for a repair.
	HasFindings() bool
	// AwaitsReview reports whether the current Task has passed its check.
	AwaitsReview() bool
	// Asker is the step that asked the last questions.
	Asker() StepName
}

// Event is a trigger, and what guards need to know of it.
type Event struct {
	On Trigger
	// Blames is the planning step whose work the event says is wrong.
	Blames StepName
	// NeedsRepair is set if only a change of the files can answer the event.
	NeedsRepair bool
	// Grant comes with OnApprove.
	Grant approval.Grant
}

// Guard is a condition on a rule. The zero Guard always holds.
type Guard struct {
	// Name reads as the reason for a move, in the history and in the docs.
	Name  string
	Holds func(Subject, Event) bool
	// Approval marks a guard that holds only for a plan that a person approved.
	Approval bool
}

// The guards that the tables use.
var (
	GrantCounts = Guard{
		Name: "the approval counts", Approval: true,
		Holds: func(s Subject, e Event) bool { return s.Accepts(e.Grant) },
	}
	Approved = Guard{
		Name: "approval holds", Approval: true,
		Holds: func(s Subject, _ Event) bool { return s.Approved() },
	}
	CodeAtFault = Guard{Name: "the code is at fault", Holds: func(_ Subject, e Event) bool { return e.NeedsRepair }}
	NotApproved = when("no approval for this plan", func(s Subject) bool { return !s.Approved() })
	Unspecified = when("requirements or acceptance are blank", func(s Subject) bool { return !s.Has(Requirements) })
	Childless   = when("no children left", func(s Subject) bool { return !s.Has(Children) })
	OpenChild   = when("a child is open", Subject.HasOpenChild)
	AllClosed   = when("every child is closed", func(s Subject) bool { return !s.HasOpenChild() && !s.HasFindings() })
	GapRemains  = when("findings remain", func(s Subject) bool { return !s.HasOpenChild() && s.HasFindings() })
	ReviewDue   = when("the Task is at review", Subject.AwaitsReview)
	ReviewOver  = when("no Task is at review", func(s Subject) bool { return !s.AwaitsReview() })
	Reopened    = when("reopened through bd", Subject.Open)
)

func when(name string, holds func(Subject) bool) Guard {
	return Guard{Name: name, Holds: func(s Subject, _ Event) bool { return holds(s) }}
}

// AskedAt holds if that step asked the questions.
func AskedAt(step StepName) Guard {
	return when(string(step)+" asked", func(s Subject) bool { return s.Asker() == step })
}

// Blames holds if the event says that the work of that step is wrong.
func Blames(step StepName) Guard {
	return Guard{Name: string(step) + " is at fault", Holds: func(_ Subject, e Event) bool { return e.Blames == step }}
}

package view

import (
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Planning is what a planner needs. It leaves out what the reader has just been shown, or has just sent.
type Planning struct {
	Request string
	Epic    *Epic
	// Answered holds the questions that a person has answered, and Feedback what the plan must address.
	Answered []record.Question
	Feedback []string
	// Texts are the parts of the plan that exist. ToCover stands in for requirements that are not among them.
	Texts   []PlanText
	ToCover []string
	// ChildField is the artifact's name for the Children.
	ChildField string
	Children   []Child
	// Keepable names the sections that a second pass may carry over.
	Keepable []string
	// WritesRequirements and WritesChildren say what the step itself is for.
	WritesRequirements, WritesChildren bool
	HasChildren                        bool
	// ProjectChecks and OwnChecks run at the end, and Skips do not.
	ProjectChecks, OwnChecks []record.Check
	Skips                    []record.Skip
	// Unusable are those of the project's that are no checks.
	Unusable []Unusable
	// Steps are this one, and the later ones whose sections a second pass may revise.
	Steps []workflow.Step
}

// PlanText is one of an item's texts.
type PlanText struct {
	Name, Text string
	// Edited is set if a person has changed it through bd.
	Edited bool
}

// Plan is the approved plan, as far as a step needs it.
type Plan struct {
	// Task is the current one, which is the Number'th of Total. It is nil in a step about the whole item.
	Task          *Child
	Number, Total int
	Requirements  Requirements
	Design        string
	Epic          *Epic
}

// Work is what an implementer needs.
type Work struct {
	Plan
	Findings []record.Finding
	// Setback is why the last attempt did not stand.
	Setback *record.Setback
	// Changed lists what an earlier conversation has changed for this Task.
	Changed []string
	// OldFailures are the checks of the whole Story that failed before it began.
	OldFailures []record.CheckRun
	// Checks are those that a repair must pass.
	Checks []record.Check
}

// Evidence is what Prism itself has seen of the work that a verdict is about.
type Evidence struct {
	Results []record.CheckRun
	// Diff is nil for an Epic.
	Diff       *change.Diff
	Unforeseen []string
	// Moved is what has changed since the previous brief of this step.
	Moved change.Diff
	// NoChange is the implementer's reason for changing nothing.
	NoChange string
	LeftOut  []record.LeftOut
}

// Review is what the reviewer of a Task needs.
type Review struct {
	Plan
	Evidence
	Proof       record.Proof
	OldFailures []record.CheckRun
	// Findings are those of the last review.
	Findings []record.Finding
}

// Verdict is what the judge of a whole item needs.
type Verdict struct {
	Plan
	Evidence
	Tasks   []Child
	Stories []Delivered
	// Repaired and Objections are earlier findings: about the work, and about the plan.
	Repaired, Objections []record.Finding
	// Rejection is why the last passing verdict led to no commit, if another can answer that.
	Rejection *record.Rejection
	// Earlier is what a reopened Story had committed before.
	Earlier []record.Delivery
}

// Ending is how a closed item ended.
type Ending struct {
	ID        string
	Standing  record.Standing
	Cancelled bool
	// Outcome is nil unless Prism verified the item.
	Outcome *record.Outcome
	Tasks   []Child
}

// PlanOf is the plan as the item's current step needs it.
func PlanOf(it *item.Item) Plan {
	plan := Plan{Design: it.Design, Epic: EpicOf(it), Total: len(it.Live())}
	var covers []string
	if task := it.Subject(); task != it {
		plan.Task, plan.Number, covers = new(ChildOf(task)), plan.Total-len(it.OpenChildren())+1, task.Entry().Covers
	}
	plan.Requirements = RequirementsOf(it, covers)
	return plan
}

// EndingOf describes a closed item.
func EndingOf(it *item.Item) *Ending {
	ending := &Ending{ID: it.ID, Standing: it.Standing(), Cancelled: it.At == workflow.Cancelled}
	if it.At == workflow.Done {
		ending.Outcome, ending.Tasks = it.Record.Outcome, lists.Map(lists.Filter(it.Live(), (*item.Item).IsTask), ChildOf)
	}
	return ending
}

// PlanTexts leaves out what a reader has just sent, and the plan before it, which the previous brief held.
func PlanTexts(it *item.Item, sent workflow.Section) (texts []PlanText) {
	add := func(section workflow.Section, name, text, written string) {
		if section.Index() > sent.Index() {
			edited := written != "" && record.TextHash(text) != written
			texts = append(texts, PlanText{Name: name, Text: text, Edited: edited})
		}
	}
	written := it.Record.Written
	if stillTheRequest := record.TextHash(it.Description) == written.Description &&
		!it.Has(workflow.Requirements); !stillTheRequest {
		add(workflow.Requirements, "Requirements", it.Description, written.Description)
	}
	add(workflow.Requirements, "Acceptance", it.Acceptance, written.Acceptance)
	add(workflow.Design, "Design", it.Design, written.Design)
	return texts
}

// WorkOf is what the implementer of the current Task or repair needs.
func WorkOf(it *item.Item) Work {
	v := Work{Plan: PlanOf(it), Findings: it.Subject().Record.Findings}
	if setback := it.Notes().Setback; setback != nil && setback.For == it.Round() {
		v.Setback = setback
	}
	return v
}

// Unforeseen lists the changed files that an item's plan does not point to.
func Unforeseen(it *item.Item, files []change.FileDiff) []string {
	texts := []string{it.Design}
	for _, task := range it.Live() {
		texts = append(texts, task.PlannedText(), task.Entry().Check.Run)
	}
	return change.Unforeseen(files, prose.Lines(texts...), it.Record.Scope)
}

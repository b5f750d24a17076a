package view

import (
	"fmt"
	"slices"

	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Requirements is the first section of a plan.
type Requirements struct {
	// Spec is nil unless the description is as Prism laid it out.
	Spec *record.Spec
	// Edited is set if that or the acceptance is not. Only the texts can then be trusted.
	Edited                  bool
	Description, Acceptance string
}

// RequirementsOf gives an item's requirements: all or, without the summary, those with these IDs.
func RequirementsOf(it *item.Item, ids []string) Requirements {
	r := Requirements{Description: it.Description, Acceptance: it.Acceptance, Edited: true}
	if it.Record.Spec == nil || record.TextHash(it.Description) != it.Record.Written.Description {
		return r
	}
	r.Spec = new(*it.Record.Spec)
	r.Edited = record.TextHash(it.Acceptance) != record.TextHash(r.Spec.Acceptance())
	if len(ids) > 0 {
		r.Spec.Summary = ""
		r.Spec.Requirements = lists.Filter(r.Spec.Requirements, func(requirement record.Requirement) bool {
			return slices.Contains(ids, requirement.ID)
		})
	}
	return r
}

// Child is a Task or a Story as its parent's approval covers it, and how far it is.
type Child struct {
	record.Entry
	Standing record.Standing `json:"standing"`
	Open     bool            `json:"open"`
	// Rounds counts the times that a Task was implemented and its check passed.
	Rounds int `json:"rounds"`
	// Completion is set once Prism has closed a Task.
	Completion *record.Completion `json:"-"`
}

// ChildOf describes a child.
func ChildOf(child *item.Item) Child {
	c := Child{
		Entry:    record.Entry{Key: child.ID, ID: child.ID, Title: child.Title},
		Standing: child.Standing(), Open: child.Open(), Completion: child.Record.Completion,
	}
	if entry := child.Entry(); entry != nil {
		c.Entry = *entry
		c.Title, c.Body = child.Planned()
		c.After = child.BeforeKeys()
	}
	for _, line := range child.Record.History {
		if child.IsTask() && line.Event == workflow.OnArtifact {
			c.Rounds++
		}
	}
	return c
}

// Proof says what stands behind a closed Task.
func (c Child) Proof() record.Proof {
	switch done := c.Completion; {
	case done == nil || c.Open:
		return record.Proof{Reason: string(c.Standing)}
	case done.Check.Run != c.Check.Run || done.Check.Dir != c.Check.Dir:
		return record.Proof{Reason: "its check was amended after it finished"}
	default:
		return done.Proof
	}
}

// ProofLine is Proof in words.
func (c Child) ProofLine() string {
	switch proof := c.Proof(); {
	case c.Open:
		return string(c.Standing)
	case c.Check.Run == "":
		return "not run: it has no command" + prose.When(c.Completion == nil, "; "+string(c.Standing))
	case proof.Proven:
		return prose.Join("; ", "proven", faultsLine(proof.Faults), prose.When(c.Completion.Flaky, "flaky"))
	default:
		return prose.Join("; ", "not proven: "+proof.Reason, faultsLine(proof.Faults),
			prose.When(c.Completion != nil && c.Completion.Flaky, "flaky"), prose.Labelled("the plan says", c.Unproven))
	}
}

func faultsLine(faults *record.Faults) string {
	if faults == nil || faults.Planted == 0 {
		return ""
	}
	return "faults: " + faults.String() + prose.When(faults.OutOfTime, ", until time ran out")
}

func unnoticedIn(tasks []Child) (faults []record.Fault) {
	for _, task := range tasks {
		if found := task.Proof().Faults; found != nil {
			faults = append(faults, found.Unnoticed...)
		}
	}
	return faults
}

// Remarks are the minor findings that the reviews of some Tasks let pass.
func Remarks(tasks []Child) (remarks []record.Finding) {
	for _, task := range tasks {
		if task.Completion != nil {
			remarks = append(remarks, task.Completion.Remarks...)
		}
	}
	return remarks
}

// Epic is what a Story needs to know of its Epic.
type Epic struct {
	ID, Title string
	// Requirements and Decisions are those that the Story serves.
	Requirements Requirements
	Decisions    []record.Choice
	Constraints  []string
	Delivered    []Delivered
}

// EpicOf is nil for a Story that is part of none.
func EpicOf(story *item.Item) *Epic {
	epic, entry := story.Epic(), story.Entry()
	if epic == nil || entry == nil {
		return nil
	}
	concerns := func(decision record.Choice) bool {
		return len(decision.Covers) == 0 || len(lists.Without(decision.Covers, entry.Covers)) < len(decision.Covers)
	}
	finished := lists.Filter(story.Siblings(), func(other *item.Item) bool { return !other.Open() && !other.Dropped() })
	v := &Epic{
		ID: epic.ID, Title: epic.Title, Requirements: RequirementsOf(epic, entry.Covers),
		Decisions: lists.Filter(epic.Record.Decisions, concerns), Delivered: lists.Map(finished, DeliveredBy),
	}
	if spec := v.Requirements.Spec; spec != nil {
		v.Constraints = spec.Constraints
	}
	return v
}

// Delivered is what came of one Story of an Epic.
type Delivered struct {
	ID, Key, Title string
	Standing       record.Standing
	Abandoned      bool
	// Verified is set if there is more to say.
	Verified       bool
	Summary        string
	Files, Commits []string
}

// DeliveredBy describes a Story.
func DeliveredBy(story *item.Item) Delivered {
	outcome := story.Record.Outcome
	d := Delivered{
		ID: story.ID, Key: story.Key(), Title: story.Title, Standing: story.Standing(), Abandoned: story.Abandoned(),
		Verified: outcome != nil, Summary: prose.FirstLine(story.Description),
	}
	if outcome == nil {
		return d
	}
	last := record.Delivery{Commit: outcome.Commit.ID, Files: outcome.Files}
	for _, delivery := range append(slices.Clone(story.Record.Earlier), last) {
		for _, file := range delivery.Files {
			d.Files = append(d.Files, file.Path)
		}
		if delivery.Commit != "" {
			d.Commits = append(d.Commits, record.ShortID(delivery.Commit))
		}
	}
	d.Files = lists.Unique(d.Files)
	return d
}

func (d Delivered) String() string {
	line := fmt.Sprintf("%s %s (%s)", d.Key, prose.OneLine(d.Title), d.Standing)
	if d.Verified {
		line += ": " + prose.Sentence(prose.Shorten(prose.OneLine(d.Summary), 200)) + prose.When(len(d.Files) > 0,
			" Changed "+prose.SomeOf(d.Files, 5)+prose.When(len(d.Commits) > 0, " in "+prose.List(d.Commits))+".")
	}
	return line
}

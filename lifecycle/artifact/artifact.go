// Package artifact owns what an agent sends: the schemas, reading it as it was typed, and the rules that no schema
// can hold. Nothing here changes an item.
package artifact

import (
	"bytes"
	"encoding/json"

	"prism/internal/fault"
	"prism/lifecycle/record"
)

// Artifact is what an agent sends to finish a step. The step's schema says which fields it may hold.
type Artifact struct {
	Summary      string        `json:"summary"`
	Requirements []Requirement `json:"requirements"`
	OutOfScope   []string      `json:"out_of_scope"`
	Constraints  []string      `json:"constraints"`
	Assumptions  []string      `json:"assumptions"`

	Design        string          `json:"design"`
	Decisions     []record.Choice `json:"decisions"`
	Evidence      []string        `json:"evidence"`
	Files         []string        `json:"files"`
	Risks         []string        `json:"risks"`
	OpenQuestions []string        `json:"open_questions"`

	Tasks   []Child       `json:"tasks"`
	Stories []Child       `json:"stories"`
	Checks  []string      `json:"checks"`
	Skip    []record.Skip `json:"skip"`
	Drop    []Drop        `json:"drop"`

	Keep      []string `json:"keep"`
	Questions []string `json:"questions"`
	Answers   []string `json:"answers"`
	Back      *Back    `json:"back"`

	Decision string `json:"decision"`
	Feedback string `json:"feedback"`

	Include []string `json:"include"`
	Exclude []string `json:"exclude"`

	NoChange      string           `json:"no_change"`
	Verdict       string           `json:"verdict"`
	Findings      []record.Finding `json:"findings"`
	Gap           string           `json:"gap"`
	CommitMessage string           `json:"commit_message"`
}

// Requirement has Text and Acceptance in a plan, and Evidence in a verdict.
type Requirement struct {
	record.Requirement
	Evidence string `json:"evidence"`
}

// Child is a Task in a breakdown or a Story in a roadmap.
type Child struct {
	Key      string   `json:"key"`
	Title    string   `json:"title"`
	Covers   []string `json:"covers"`
	After    []string `json:"after"`
	Request  string   `json:"request"`
	DoneWhen string   `json:"done_when"`
	Details  string   `json:"details"`
	Size     string   `json:"size"`
	Risk     string   `json:"risk"`
	Rollback string   `json:"rollback"`
	Check    string   `json:"check"`
	Dir      string   `json:"dir"`
	Timeout  string   `json:"timeout"`
	Manual   string   `json:"manual"`
	Unproven string   `json:"unproven"`
}

// Drop takes a child out of the plan.
type Drop struct {
	Key    string `json:"key"`
	Reason string `json:"reason"`
}

// Back returns to an earlier planning step.
type Back struct {
	To     string `json:"to"`
	Reason string `json:"reason"`
}

// The values of an artifact's decision and verdict.
const (
	DecisionApprove = "approve"
	DecisionRefine  = "refine"
	VerdictAccept   = "accept"
	VerdictRepair   = "repair"
	VerdictPass     = "pass"
	VerdictGap      = "gap"
)

// Alone reports any field beside one that replaces the step's artifact: it would be lost.
// only holds that field, and whatever may go with it.
func (a *Artifact) Alone(field string, only Artifact) (found fault.Problems) {
	if !bytes.Equal(encode(only), encode(*a)) {
		found.Add("/"+field, "must be sent alone")
	}
	return found
}

// encode cannot fail: the types in this package hold nothing that JSON lacks.
func encode[T any](value T) []byte {
	data, _ := json.Marshal(value)
	return data
}

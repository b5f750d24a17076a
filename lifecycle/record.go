package lifecycle

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"prism/approval"
	"prism/internal/fault"
)

// FormatVersion is the version of Record that this build reads and writes.
const FormatVersion = 1

// Record is what Prism keeps in an issue's metadata. docs/stored-format.md describes it.
type Record struct {
	Version int `json:"v"`

	// A Story or an Epic.
	Workflow     string     `json:"workflow,omitempty"`
	Step         StepName   `json:"step,omitempty"`
	Revision     int        `json:"revision,omitempty"`
	Request      string     `json:"request,omitempty"`
	Requirements []string   `json:"requirements,omitempty"`
	Decisions    []Choice   `json:"decisions,omitempty"`
	Scope        []string   `json:"scope,omitempty"`
	Entries      []Entry    `json:"children,omitempty"`
	Checks       []Check    `json:"checks,omitempty"`
	Written      Written    `json:"written,omitzero"`
	Questions    []Question `json:"questions,omitempty"`
	Asker        StepName   `json:"asker,omitempty"`
	Feedback     []string   `json:"feedback,omitempty"`
	// Home is the work tree in which the plan was last written.
	Home     string          `json:"home,omitempty"`
	Approval *approval.Grant `json:"approval,omitempty"`
	// Seen is the plan that a person last approved or, before that, last sent back.
	Seen    *approval.Plan `json:"seen,omitempty"`
	Work    *Work          `json:"work,omitempty"`
	Outcome *Outcome       `json:"outcome,omitempty"`
	// Earlier holds what a reopened Story had committed before.
	Earlier []Delivery `json:"earlier,omitempty"`
	// Repaired holds the findings that repairs have answered since the last passing verdict.
	Repaired []Finding `json:"repaired,omitempty"`

	// A child: what it last took from its parent's Entry.
	Mirror Mirror `json:"mirror,omitzero"`

	// Whatever is being worked on: a Task, or an item in clarification or repair.
	Rounds   int       `json:"rounds,omitempty"`
	Failures int       `json:"failures,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
	// Rejected is the tree that the findings are about.
	Rejected string `json:"rejected,omitempty"`

	// A finished Task.
	Completion *Completion `json:"completion,omitempty"`
	Byproducts []string    `json:"byproducts,omitempty"`

	History []Transition `json:"history,omitempty"`
}

// Entry is a parent's plan for one child. The child is brought in line with it afterwards.
type Entry struct {
	Key    string   `json:"key"`
	ID     string   `json:"id"`
	Title  string   `json:"title,omitempty"`
	Body   string   `json:"body,omitempty"`
	Covers []string `json:"covers,omitempty"`
	After  []string `json:"after,omitempty"`
	Check  Check    `json:"check,omitzero"`
	Manual string   `json:"manual,omitempty"`
	// Drop is the reason why the child is no longer wanted.
	Drop string `json:"drop,omitempty"`
	// Adopted marks a child that Prism found rather than planned.
	Adopted bool `json:"adopted,omitempty"`
	// GivenUp is the parent's revision at which Prism last closed the child as dropped or cancelled.
	// It is kept here so that many Tasks can be closed in one write, which can carry no record.
	GivenUp int `json:"given_up,omitempty"`
}

// Mirror lets a child tell a new Entry, which it must follow, from a person's edit, which stays.
type Mirror struct {
	Key   string   `json:"key"`
	Text  string   `json:"text"`
	After []string `json:"after,omitempty"`
	// Revived is the entry's GivenUp that has been undone.
	Revived int `json:"revived,omitempty"`
}

// Written holds the hash of each field as Prism last wrote it.
type Written struct {
	Description string `json:"description,omitempty"`
	Acceptance  string `json:"acceptance,omitempty"`
	Design      string `json:"design,omitempty"`
}

// Question is one that was put to a person, with its answer once there is one.
type Question struct {
	Text   string `json:"text"`
	Answer string `json:"answer,omitempty"`
}

// Work is where and when a Story's changes began.
type Work struct {
	Mark
	// Holds is set on the one Story that may have uncommitted work in this work tree.
	Holds bool `json:"holds,omitempty"`
	// Provisional is set while nothing has been changed, so the work may yet begin elsewhere.
	Provisional bool `json:"provisional,omitempty"`
}

// Completion is the evidence on which Prism closed a Task.
type Completion struct {
	Tree     string `json:"tree"`
	Check    Check  `json:"check,omitzero"`
	Flaky    bool   `json:"flaky,omitempty"`
	Proof    Proof  `json:"proof"`
	Reviewed bool   `json:"reviewed,omitempty"`
	// Remarks are the minor findings of the review that accepted it.
	Remarks []Finding `json:"remarks,omitempty"`
}

// Outcome is the evidence on which Prism closed a Story or an Epic.
type Outcome struct {
	Tree     string     `json:"tree"`
	Evidence []Evidence `json:"evidence,omitempty"`
	Passed   []Check    `json:"passed,omitempty"`
	Flaky    []Check    `json:"flaky,omitempty"`
	Files    []FileStat `json:"files,omitempty"`
	// Unforeseen lists those of Files that the plan did not point to.
	Unforeseen []string `json:"unforeseen,omitempty"`
	Commit     Commit   `json:"commit,omitzero"`
}

// Delivery is one commit of a Story.
type Delivery struct {
	Commit string     `json:"commit"`
	Files  []FileStat `json:"files,omitempty"`
}

// Transition is one line of history.
type Transition struct {
	At    time.Time `json:"at"`
	By    string    `json:"by"`
	Event Trigger   `json:"event"`
	From  StepName  `json:"from,omitempty"`
	To    StepName  `json:"to"`
	Why   string    `json:"why,omitempty"`
	// Sent identifies the ticket and artifact behind it, so that sending them again is harmless.
	Sent string `json:"sent,omitempty"`
}

func decodeRecord(issue Issue) (Record, *fault.Refusal) {
	var head struct {
		Version int `json:"v"`
	}
	var record Record
	err := json.Unmarshal(issue.State, &head)
	if err == nil && head.Version > FormatVersion {
		return record, fault.Refuse(fault.NewerFormat, "upgrade Prism, then run the command again",
			"%s was written in format %d, and this Prism reads format %d", issue.ID, head.Version, FormatVersion)
	}
	if err == nil {
		err = json.Unmarshal(issue.State, &record)
	}
	if err != nil || record.Version < 1 {
		return record, damaged(issue.ID)
	}
	return record, nil
}

func damaged(id string) *fault.Refusal {
	return fault.Refuse(fault.DamagedState, "bd update "+id+" --unset-metadata prism",
		"the Prism metadata of %s is not readable; without it, the item is adopted afresh at its phase", id)
}

// encode cannot fail: the types in this package hold nothing that JSON lacks.
func encode[T any](value T) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

// fingerprint is a short hash, for noticing changes that nobody is trying to hide.
func fingerprint(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil))[:12]
}

func textHash(text string) string { return fingerprint(approval.Normalize(text)) }

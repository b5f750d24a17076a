// Package record owns what is stored: an issue, the record in its metadata, their formats and migrations,
// and the notes that are kept beside the store. docs/stored-format.md describes them.
package record

import (
	"time"

	"prism/approval"
	"prism/lifecycle/workflow"
)

// Record is what Prism keeps in an issue's metadata.
type Record struct {
	Version int `json:"v"`

	// A Story or an Epic.
	Workflow     string            `json:"workflow,omitempty"`
	Step         workflow.StepName `json:"step,omitempty"`
	Revision     int               `json:"revision,omitempty"`
	Request      string            `json:"request,omitempty"`
	Requirements []string          `json:"requirements,omitempty"`
	// Spec is what the description and the acceptance were laid out from, if Prism wrote them.
	Spec      *Spec    `json:"spec,omitempty"`
	Decisions []Choice `json:"decisions,omitempty"`
	Scope     []string `json:"scope,omitempty"`
	Entries   Entries  `json:"children,omitempty"`
	// Checks run at the end. They are the ProjectChecks, as the settings had them when the plan was written,
	// less its Skips, and then the plan's own.
	Checks        []Check           `json:"checks,omitempty"`
	ProjectChecks []Check           `json:"project_checks,omitempty"`
	Skips         []Skip            `json:"skips,omitempty"`
	Written       Written           `json:"written,omitzero"`
	Questions     []Question        `json:"questions,omitempty"`
	Asker         workflow.StepName `json:"asker,omitempty"`
	Feedback      []string          `json:"feedback,omitempty"`
	// Files are the paths that the design names. Setup is the project's, as it was when the plan was written.
	Files []string `json:"files,omitempty"`
	Setup []string `json:"setup,omitempty"`
	// Home is the work tree in which the plan was last written.
	Home     string          `json:"home,omitempty"`
	Approval *approval.Grant `json:"approval,omitempty"`
	// Seen is the plan that a person last approved or, before that, last sent back.
	Seen    *approval.Plan `json:"seen,omitempty"`
	Work    *Work          `json:"work,omitempty"`
	Outcome *Outcome       `json:"outcome,omitempty"`
	// Settings are nil under an approval of format 1, which goes by the project's present ones.
	Settings *Settings `json:"settings,omitempty"`
	// Former holds where the work began in each work tree that a person has since moved it from.
	Former []Mark `json:"former,omitempty"`
	// Choices are the paths that were included and excluded, in order.
	Choices []PathChoice `json:"choices,omitempty"`
	// Waived names the Stories whose change a person has let this item do without.
	Waived []string `json:"waived,omitempty"`
	// Rejection is the last since a person had a say. Uncommitted is their word to close the Story with no commit.
	Rejection   *Rejection `json:"rejection,omitempty"`
	Uncommitted bool       `json:"uncommitted,omitempty"`
	// Earlier holds what a reopened Story had committed before.
	Earlier []Delivery `json:"earlier,omitempty"`
	// Repaired holds the findings that repairs have answered since the last passing verdict.
	Repaired []Finding `json:"repaired,omitempty"`
	// Objections holds what verdicts have found wrong with the plan since then. A planner may have kept it as it was.
	Objections []Finding `json:"objections,omitempty"`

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

// Transition is one line of history.
type Transition struct {
	At    time.Time         `json:"at"`
	By    string            `json:"by"`
	Event workflow.Trigger  `json:"event"`
	From  workflow.StepName `json:"from,omitempty"`
	To    workflow.StepName `json:"to"`
	Why   string            `json:"why,omitempty"`
	// Sent identifies the ticket and artifact behind it, so that sending them again is harmless.
	Sent string `json:"sent,omitempty"`
}

// ByPrism is who the history names for a move that followed from the rules.
const ByPrism = "prism"

package record

import "time"

// Notes is what Prism remembers of an item outside the store. Losing it repeats a step at worst.
type Notes struct {
	Claim   *Claim   `json:"claim,omitempty"`
	Verdict *Verdict `json:"verdict,omitempty"`
	// Setback is why the last claim was dropped.
	Setback *Setback `json:"setback,omitempty"`
	// Since is the tree at the end of the last Task, so that a review shows one Task's work.
	Since *Mark `json:"task_base,omitempty"`
	// Briefed and Moved are the trees of the last two briefs for the step that BriefedFor names.
	BriefedFor string `json:"briefed_for,omitempty"`
	Briefed    string `json:"briefed,omitempty"`
	Moved      string `json:"moved,omitempty"`
}

// Claim is an implementer's word that the work is done. It closes nothing until the checks agree.
type Claim struct {
	// For names the Task and round.
	For      string    `json:"for"`
	Sent     string    `json:"sent"`
	By       string    `json:"by"`
	At       time.Time `json:"at"`
	Summary  string    `json:"summary"`
	NoChange string    `json:"no_change,omitempty"`
	Checked  bool      `json:"checked,omitempty"`
}

// Setback is a claim that did not stand.
type Setback struct {
	// For names the Task and round.
	For string `json:"for"`
	// Failed is empty if the checks passed. Then the Task was Unproven in a strict project, or no file had changed.
	Failed   []CheckRun `json:"failed,omitempty"`
	Unproven *Proof     `json:"unproven,omitempty"`
}

// Verdict is a passing verdict on a Story, kept until its commit is made.
type Verdict struct {
	// For is the step's ticket, and Tree the tree that was judged.
	For      string     `json:"for"`
	Tree     string     `json:"tree"`
	Sent     string     `json:"sent"`
	By       string     `json:"by"`
	At       time.Time  `json:"at"`
	Why      string     `json:"why,omitempty"`
	Message  string     `json:"message"`
	Evidence []Evidence `json:"evidence,omitempty"`
}

package lifecycle

import (
	"time"

	"prism/internal/fault"
	"prism/internal/prose"
)

// Check is a shell command that Prism runs itself.
type Check struct {
	Run     string `json:"run"`
	Dir     string `json:"dir,omitempty"`
	Timeout string `json:"timeout,omitempty"`
}

// Result is how one run of a check ended.
type Result struct {
	Started time.Time `json:"started"`
	// Failure says how it failed, such as "exit 1". It is empty for a pass.
	Failure string `json:"failure,omitempty"`
	// Flaky marks a pass that followed a failure on the same tree.
	Flaky bool   `json:"flaky,omitempty"`
	Tail  string `json:"tail,omitempty"`
	Log   string `json:"log,omitempty"`
	// Before says whether the check failed without the change too.
	Before string `json:"before,omitempty"`
}

// Proof says whether a Task's check depends on its change.
type Proof struct {
	Proven bool   `json:"proven"`
	Reason string `json:"reason,omitempty"`
}

// Job is a set of approved checks that must run before a decision can be made.
type Job struct {
	Item   string  `json:"item"`
	Checks []Check `json:"checks"`
	// Fresh is the time before which a failure does not count and the check runs again.
	Fresh time.Time `json:"fresh"`
	// Since is where the change under test begins. An Epic has none.
	Since *Mark `json:"since,omitempty"`
	// Prove asks for the control run of the one check.
	Prove bool `json:"prove,omitempty"`
}

// Settled returns a check's result, and whether the job has nothing more to do for it.
func (j Job) Settled(check Check, facts Facts) (Result, bool) {
	result, known := facts.Result(check)
	if known && result.Failure != "" {
		return result, !result.Started.Before(j.Fresh)
	}
	if known && j.Prove {
		_, known = facts.Proof(check, *j.Since)
	}
	return result, known
}

// Problem describes a failed check.
func (r Result) Problem(check Check) fault.Problem {
	return fault.Problem{Path: check.Run, Message: lines(
		"failed ("+r.Failure+")"+when(check.Dir != "", " in "+check.Dir)+"."+when(r.Before != "", " "+r.Before),
		when(r.Tail != "", prose.Fenced("", r.Tail)),
		labelled("Log", r.Log))}
}

// Line gives a check's result in one line.
func (r Result) Line(check Check) string {
	switch {
	case r.Failure != "":
		return "FAILED " + check.String()
	case r.Flaky:
		return "flaky (failed, then passed on the same tree) " + check.String()
	default:
		return "passed " + check.String()
	}
}

func (p Proof) String() string {
	if p.Proven {
		return "proven"
	}
	return "not proven: " + p.Reason
}

func (c Check) String() string {
	return code(c.Run) + when(c.Dir != "", " in "+c.Dir) + when(c.Timeout != "", ", up to "+c.Timeout)
}

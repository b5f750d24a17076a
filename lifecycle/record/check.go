package record

import (
	"time"

	"prism/approval"
	"prism/internal/markdown"
	"prism/internal/prose"
)

// Check is a shell command that Prism runs itself.
type Check struct {
	Run     string `json:"run"`
	Dir     string `json:"dir,omitempty"`
	Timeout string `json:"timeout,omitempty"`
}

// CheckOf is a command that runs in the project's folder, for the usual time.
func CheckOf(run string) Check { return Check{Run: run} }

func (c Check) String() string {
	return markdown.Code(c.Run) + prose.When(c.Dir != "", " in "+c.Dir) + prose.When(c.Timeout != "", ", up to "+c.Timeout)
}

// Command is the check as a plan holds it. Its owner is the key of a Task, or empty for the whole item.
func (c Check) Command(owner string) approval.Command {
	return approval.Command{For: owner, Run: c.Run, Dir: c.Dir, Timeout: c.Timeout}
}

// Result is how one run of a check ended.
type Result struct {
	Started time.Time `json:"started"`
	// Failure says how it failed, such as "exit status 1". It is empty for a pass.
	Failure string `json:"failure,omitempty"`
	// Flaky marks a pass that followed a failure on the same tree.
	Flaky bool   `json:"flaky,omitempty"`
	Tail  string `json:"tail,omitempty"`
	Log   string `json:"log,omitempty"`
	// Exact is set if nothing that is left out lay beside the tree.
	Exact bool `json:"exact,omitempty"`
	// Before is how a check that fails did without the change, if that is known.
	Before Before `json:"before,omitempty"`
	// Failing names some of the tests that failed, if the runner does.
	Failing []string `json:"failing,omitempty"`
	// OldForms are those of a check that passes, if they were tried.
	OldForms []OldForm `json:"old_forms,omitempty"`
}

// Failed reports whether the check did not pass.
func (r Result) Failed() bool { return r.Failure != "" }

// Before is how a check did without the change.
type Before string

// The ways.
const (
	PassedBefore   Before = "passed"
	FailedBefore   Before = "failed"
	NothingChanged Before = "unchanged"
)

// CheckRun is a check with its result.
type CheckRun struct {
	Check
	Result
}

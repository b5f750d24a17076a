package record

import "fmt"

// Proof says what the passing of a Task's check is worth.
type Proof struct {
	Proven bool `json:"proven"`
	// Doubt is why it is not proven, and Reason is that in words. A record from release 0.1 has only the words.
	Doubt  Doubt  `json:"doubt,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Detail is what the doubt points to, such as a log.
	Detail string `json:"detail,omitempty"`
	// Faults is nil if none was tried.
	Faults   *Faults   `json:"faults,omitempty"`
	OldForms []OldForm `json:"old_forms,omitempty"`
}

// Doubt is a reason why a Task is not proven.
type Doubt string

// The doubts.
const (
	NoCommand        Doubt = "no_command"
	ProofOff         Doubt = "proof_off"
	ChangesMingled   Doubt = "changes_mingled"
	NoCopy           Doubt = "no_copy"
	NoFileChanged    Doubt = "no_file_changed"
	OnlyTestsChanged Doubt = "only_tests_changed"
	PassesWithout    Doubt = "passes_without"
	UnendedWithout   Doubt = "unended_without"
	FailsInCopy      Doubt = "fails_in_copy"
	NeedsEnvFiles    Doubt = "needs_env_files"
	RanNoTest        Doubt = "ran_no_test"
	SelectsNoNewTest Doubt = "selects_no_new_test"
	CommandIsNew     Doubt = "command_is_new"
	OldRecipeFails   Doubt = "old_recipe_fails"
	AssertsNothing   Doubt = "asserts_nothing"
	NoFaultNoticed   Doubt = "no_fault_noticed"
	OnlyOlderNotice  Doubt = "only_older_tests_notice"
	OutOfTime        Doubt = "out_of_time"
)

// Faults is what came of planting faults in a Task's changed lines.
type Faults struct {
	// Planted counts those with which the check passed, or failed an assertion. Noticed counts the latter.
	Planted int `json:"planted"`
	Noticed int `json:"noticed"`
	// Unnoticed has the few that are most worth a test, and at most one for a line.
	Unnoticed []Fault `json:"unnoticed"`
	// Crashed counts further faults, which a test with no assertion would have noticed too.
	Crashed int `json:"crashed,omitempty"`
	// OutOfTime is set if some were left untried, or stopped before the check had ended.
	OutOfTime bool `json:"out_of_time,omitempty"`
}

func (f Faults) String() string { return fmt.Sprintf("%d planted, %d noticed", f.Planted, f.Noticed) }

// MostUnnoticed is the number of unnoticed faults that a proof keeps, and that a brief shows.
const MostUnnoticed = 5

// Fault is a small bug that was planted in a line. After is empty where a statement was removed.
type Fault struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// OldForm is how a check fails on the new code, with tests or recipes as they were before the change.
type OldForm struct {
	Paths []string `json:"paths"`
	// Recipe is set if the paths say how tests are run, as a make target does.
	Recipe  bool     `json:"recipe,omitempty"`
	Failing []string `json:"failing,omitempty"`
	Tail    string   `json:"tail,omitempty"`
}

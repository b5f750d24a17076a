package memory

import (
	"slices"
	"time"
)

// Verdict is how the gates ended for a candidate.
type Verdict string

// The verdicts.
const (
	Approved Verdict = "APPROVED"
	Modified Verdict = "MODIFIED"
	Rejected Verdict = "REJECTED"
)

// Gate is one of the tests that a candidate must pass.
type Gate string

// The gates.
const (
	ConstitutionGate  Gate = "constitution"
	EvidenceGate      Gate = "evidence"
	ContradictionGate Gate = "contradiction"
	SafetyGate        Gate = "safety"
	NoveltyGate       Gate = "novelty"
)

// Gates lists them all.
var Gates = []Gate{ConstitutionGate, EvidenceGate, ContradictionGate, SafetyGate, NoveltyGate}

// Decision is the fate of one candidate.
type Decision struct {
	At        time.Time `json:"at,omitzero"`
	Candidate string    `json:"candidate"`
	// Verdict is empty until the candidate is judged.
	Verdict Verdict `json:"decision"`
	// Failed gives the reason for each gate that failed, and Passed lists the rest of those that were tried.
	Failed     map[Gate]string `json:"gates"`
	Passed     []Gate          `json:"passed"`
	Deprecates []string        `json:"deprecates,omitempty"`
}

// Reject fails a gate.
func (d *Decision) Reject(gate Gate, reason string) {
	if d.Failed == nil {
		d.Failed = map[Gate]string{}
	}
	d.Verdict, d.Failed[gate], d.Deprecates = Rejected, reason, nil
	d.Passed = slices.DeleteFunc(d.Passed, func(passed Gate) bool { return passed == gate })
}

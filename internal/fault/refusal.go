// Package fault owns the two errors that carry a remedy: a rule's refusal, and a failure of the machinery.
package fault

import "fmt"

// Code names the rule behind a refusal.
type Code string

// The codes of refusal. docs/errors.md says what each means.
const (
	InvalidArtifact Code = "invalid_artifact"
	StaleTicket     Code = "stale_ticket"
	StaleDigest     Code = "stale_digest"
	CheckFailed     Code = "check_failed"
	TreeChanged     Code = "tree_changed"
	HumanRequired   Code = "human_required"
	AmbiguousItem   Code = "ambiguous_item"
	NewerFormat     Code = "newer_format"
	DamagedState    Code = "damaged_state"
	UnknownItem     Code = "unknown_item"
	WrongType       Code = "wrong_type"
	WrongStep       Code = "wrong_step"
	ItemBlocked     Code = "blocked"
	UnknownEngram   Code = "unknown_engram"
	UnfitText       Code = "unfit_text"
	InvalidSkill    Code = "invalid_skill"
	InvalidConfig   Code = "invalid_config"
	Drift           Code = "drift"
)

// Usage is the code of a call that makes no sense. No rule has refused it.
const Usage = Code("usage")

// Refusal is a rule saying no, and what to do about it.
type Refusal struct {
	Code     Code      `json:"code"`
	Message  string    `json:"message"`
	Remedy   string    `json:"remedy"`
	Problems []Problem `json:"problems,omitempty"`
}

func (r *Refusal) Error() string { return r.Message }

// Refuse makes a refusal whose message is formatted.
func Refuse(code Code, remedy, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...), Remedy: remedy}
}

// Misuse refuses a call that makes no sense, whichever interface it came through.
func Misuse(message, remedy string) *Refusal {
	return &Refusal{Code: Usage, Message: message, Remedy: remedy}
}

// With gives the refusal its reasons.
func (r *Refusal) With(problems []Problem) *Refusal {
	r.Problems = problems
	return r
}

// OrNil turns a refusal that may be nil into an error that then is.
func (r *Refusal) OrNil() error {
	if r == nil {
		return nil
	}
	return r
}

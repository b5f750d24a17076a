package memory

import (
	"slices"
	"strings"

	"prism/internal/prose"
)

// Kind is what sort of knowledge an engram holds.
type Kind string

// The kinds.
const (
	Preference  Kind = "preference"
	Correction  Kind = "correction"
	Solution    Kind = "solution"
	DomainFact  Kind = "domain_fact"
	ErrorRecipe Kind = "error_recipe"
	Procedure   Kind = "procedure"
)

// Kinds lists them all.
var Kinds = []Kind{Preference, Correction, Solution, DomainFact, ErrorRecipe, Procedure}

// Scope says who sees an engram.
type Scope string

// The scopes.
const (
	InProject Scope = "project"
	Global    Scope = "global"
)

// State says whether an engram counts.
type State string

// The states.
const (
	Active State = "active"
	// Proposed is what a model recorded. It can be searched, but is pushed nowhere until it passes the gates.
	Proposed State = "proposed"
	Archived State = "archived"
)

// Source is where an engram came from.
type Source string

// The sources.
const (
	Taught    Source = "taught"
	Noted     Source = "memo"
	Recorded  Source = "recorded"
	Extracted Source = "extracted"
	Imported  Source = "imported"
	// Fetched marks an imported engram that was a registry's to begin with.
	Fetched Source = "registry"
)

// Engram is one thing learned. Its days are local calendar days, as YYYY-MM-DD.
type Engram struct {
	ID     string `json:"id"`
	Scope  Scope  `json:"scope"`
	State  State  `json:"state"`
	Kind   Kind   `json:"kind"`
	Source Source `json:"source"`
	// Model, if set, is the one model of the assistant that this is a rule for.
	Model  string `json:"model,omitempty"`
	Pinned bool   `json:"pinned"`

	// Trigger says when it applies.
	Trigger string   `json:"trigger"`
	Domain  string   `json:"domain"`
	Tags    []string `json:"tags"`
	// Text is the statement itself, and Details any Markdown sections below it.
	Text    string `json:"text"`
	Details string `json:"details,omitempty"`

	// Evidence quotes the latest of the EvidenceCount things that speak for it.
	Evidence      []string `json:"evidence"`
	EvidenceCount int      `json:"evidence_count"`
	// Successes counts the Stories that it bore on and were verified; Failures, the mistakes made in spite of it.
	Successes int `json:"success_count"`
	Failures  int `json:"failure_count"`

	// Confidence is today's: Base, decayed since LastUsed.
	Confidence   float64 `json:"confidence"`
	Base         float64 `json:"confidence_base"`
	Created      string  `json:"created"`
	LastUsed     string  `json:"last_used"`
	LastObserved string  `json:"last_observed"`
	ArchivedOn   string  `json:"archived,omitempty"`

	row int64
}

// isRule reports whether the engram is a standing rule, which is pushed unasked.
func (e Engram) isRule() bool { return e.Pinned || e.Kind == Preference || e.Kind == Correction }

// lasts reports whether the engram stays however low its confidence falls.
func (e Engram) lasts() bool { return e.isRule() || e.Source == Noted }

// Line is the statement on one line.
func (e Engram) Line() string { return prose.OneLine(e.Text) }

// The domain and tags that say nothing of an engram's subject.
const (
	generalDomain = "general"
	tagManual     = "manual"
	tagMCP        = "mcp"
)

// cue is the text that says when the engram applies, and body the rest.
func (e Engram) cue() string {
	return strings.Join(slices.DeleteFunc(append([]string{e.Trigger, e.Domain}, e.Tags...), func(part string) bool {
		return part == generalDomain || part == tagManual || part == tagMCP || part == string(Correction)
	}), " ")
}

func (e Engram) body() string { return e.Text + "\n" + e.Details }

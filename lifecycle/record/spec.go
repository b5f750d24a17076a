package record

import (
	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
)

// Spec is the first section of a plan.
type Spec struct {
	Summary      string        `json:"summary"`
	Requirements []Requirement `json:"requirements"`
	OutOfScope   []string      `json:"out_of_scope,omitempty"`
	Constraints  []string      `json:"constraints,omitempty"`
	Assumptions  []string      `json:"assumptions,omitempty"`
}

// Requirement is one testable statement.
type Requirement struct {
	ID         string   `json:"id"`
	Text       string   `json:"text"`
	Acceptance []string `json:"acceptance"`
}

// Statement is the requirement in a line.
func (r Requirement) Statement() string { return r.ID + ": " + r.Text }

// Description lays the spec out for the description.
func (s Spec) Description() string {
	statements := lists.Map(s.Requirements, Requirement.Statement)
	return prose.Paragraphs(s.Summary, markdown.BulletSection("Requirements", statements), s.Limits())
}

// Limits lays out what follows the requirements.
func (s Spec) Limits() string {
	return prose.Paragraphs(
		markdown.BulletSection("Out of scope", s.OutOfScope),
		markdown.BulletSection("Constraints", s.Constraints),
		markdown.BulletSection("Assumptions", s.Assumptions))
}

// Acceptance lays the criteria out for the acceptance.
func (s Spec) Acceptance() string {
	return prose.Paragraphs(lists.Map(s.Requirements, func(r Requirement) string {
		return r.ID + "\n" + markdown.Bullets(r.Acceptance)
	})...)
}

var definedID = prose.Pattern(`(?m)^[\s>#*_|` + "`" + `-]*(REQ(?:-[A-Z0-9]+)+)\b`)

// RequirementIDs lists the requirements of a description. One that a person wrote or edited is read for them.
func (r *Record) RequirementIDs(description string) []string {
	if TextHash(description) == r.Written.Description {
		return r.Requirements
	}
	ids := lists.Filter(r.Requirements, func(id string) bool { return prose.Mentions(description, id) })
	for _, match := range definedID().FindAllStringSubmatch(description, -1) {
		ids = append(ids, match[1])
	}
	return lists.Unique(ids)
}

package change

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"prism/lifecycle/record"
)

// Scope is all that a Story's record says about which changes are its own, and how they are to be tried.
type Scope struct {
	Story string `json:"story,omitempty"`
	// Base is where its work began. Without one, nothing counts as an earlier edit.
	Base       *record.Mark        `json:"base,omitempty"`
	Byproducts []string            `json:"byproducts,omitempty"`
	Choices    []record.PathChoice `json:"choices,omitempty"`
	// Planned are the approved plan's `files`, relative to the top of the work tree.
	Planned []string `json:"planned,omitempty"`
	// Verified, if set, is a closed Story's change. It is all that the tree has, whatever the work tree holds.
	Verified []record.Edit   `json:"verified,omitempty"`
	Settings record.Settings `json:"settings"`
	// Setup prepares a new copy.
	Setup []string `json:"setup,omitempty"`
}

// HugeBytes is the size past which a new file needs a person's word.
const HugeBytes = 10 << 20

// Path is a changed path, and all that bears on whose it is.
type Path struct {
	Name string
	// New is set if HEAD lacks it, and Untracked if the index does too.
	New, Untracked bool
	// Earlier is how its edits from before the Story stand: as Earlier, EarlierLines or Overlap. Or there are none.
	Earlier record.Reason
	// Content is Secret, Program or Huge, for a new file that is one.
	Content                                          record.Reason
	Byproduct, Ignored, Repository, InAnotherProject bool
}

// WhyLeftOut is the reason why a path is not the Story's, or "" if it is.
func (s Scope) WhyLeftOut(p Path) record.Reason {
	persons, agents := s.choice(p.Name, true), s.choice(p.Name, false)
	personIncludes := persons != nil && persons.Include
	planned := func(pattern string) bool { return Covers(pattern, p.Name) }
	// A folder or a glob is no word on a secret in it.
	namedOutright := personIncludes && persons.Path == p.Name || slices.Contains(s.Planned, p.Name)
	switch {
	case persons != nil && !personIncludes:
		return record.ExcludedByPerson
	case p.Earlier == record.Earlier && !personIncludes:
		return record.Earlier
	case p.Repository:
		return record.NestedRepository
	case p.New && p.Content != "" && !namedOutright:
		return p.Content
	case personIncludes:
		return ""
	case p.InAnotherProject && !slices.ContainsFunc(s.Planned, planned):
		return record.OtherProject
	case agents != nil && agents.Include || !p.Untracked:
	case agents != nil:
		return record.ExcludedByAgent
	case p.Byproduct:
		return record.Byproduct
	case p.Ignored:
		return record.Ignored
	case p.Earlier == record.Overlap && IsThrowaway(p.Name):
		return record.Earlier // every run of the tests writes it anew, which is no reason to wait for a person
	}
	return p.Earlier
}

// choice is the last word of a person, or of an agent, on a path.
func (s Scope) choice(name string, byPerson bool) *record.PathChoice {
	for i, choice := range slices.Backward(s.Choices) {
		if choice.ByPerson == byPerson && Covers(choice.Path, name) {
			return &s.Choices[i]
		}
	}
	return nil
}

// Reaches reports whether somebody has included a path, or anything below it.
func (s Scope) Reaches(name string) bool {
	return slices.ContainsFunc(s.Choices, func(choice record.PathChoice) bool {
		return choice.Include && (Covers(choice.Path, name) || Covers(name, choice.Path))
	})
}

// Covers reports whether a pattern is a path, a folder above it, or a glob that matches it.
func Covers(pattern, name string) bool {
	return pattern == name || pattern == "." || strings.HasPrefix(name, pattern+"/") ||
		doublestar.MatchUnvalidated(pattern, name)
}

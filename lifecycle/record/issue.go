package record

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Issue types, statuses and labels, as Beads spells them.
const (
	TypeEpic  = "epic"
	TypeStory = "story"
	TypeTask  = "task"

	StatusOpen   = "open"
	StatusClosed = "closed"

	DefaultPriority = 2

	LabelMember   = "prism"
	LabelApproved = "human:approved"
)

// Issue is a Beads issue, as far as Prism reads it.
type Issue struct {
	ID          string    `json:"id"`
	Type        string    `json:"type"`
	Title       string    `json:"title"`
	Description string    `json:"description,omitempty"`
	Acceptance  string    `json:"acceptance,omitempty"`
	Design      string    `json:"design,omitempty"`
	Status      string    `json:"status"`
	Assignee    string    `json:"assignee,omitempty"`
	Priority    int       `json:"priority"`
	Created     time.Time `json:"created"`
	Labels      []string  `json:"labels,omitempty"`
	ParentID    string    `json:"parent,omitempty"`
	WaitsFor    []string  `json:"waits_for,omitempty"`
	// State is the encoded Record, or empty if Prism has never written this issue.
	State json.RawMessage `json:"state,omitempty"`
}

// Open reports whether the issue is in any status but closed.
func (i *Issue) Open() bool { return i.Status != StatusClosed }

// IsPrisms reports whether Prism has written the issue, or somebody has labelled it for Prism.
func (i *Issue) IsPrisms() bool { return len(i.State) > 0 || slices.Contains(i.Labels, LabelMember) }

// Noun is a type of issue as Prism's texts spell it.
func Noun(issueType string) string {
	if issueType == TypeEpic || issueType == TypeStory || issueType == TypeTask {
		return strings.ToUpper(issueType[:1]) + issueType[1:]
	}
	return issueType
}

// NounWithArticle is "an Epic", "a Story" and so on.
func NounWithArticle(issueType string) string {
	if issueType == TypeEpic {
		return "an " + Noun(issueType)
	}
	return "a " + Noun(issueType)
}

// SameContent reports whether two readings of an issue agree in all that an Update can overwrite.
func (i *Issue) SameContent(other Issue) bool {
	mine, _ := Decode(*i)
	theirs, _ := Decode(other)
	return i.Title == other.Title && i.Description == other.Description && i.Acceptance == other.Acceptance &&
		i.Design == other.Design && i.Status == other.Status && bytes.Equal(mine.Encode(), theirs.Encode())
}

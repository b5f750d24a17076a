package record

import (
	"cmp"
	"slices"
	"strings"

	"prism/internal/lists"
	"prism/internal/prose"
)

// Entry is a parent's plan for one child. The child is brought in line with it afterwards.
type Entry struct {
	Key    string   `json:"key"`
	ID     string   `json:"id"`
	Title  string   `json:"title,omitempty"`
	Body   string   `json:"body,omitempty"`
	Covers []string `json:"covers,omitempty"`
	After  []string `json:"after,omitempty"`
	Check  Check    `json:"check,omitzero"`
	Manual string   `json:"manual,omitempty"`
	// Unproven is the reason why the Task may close without being proven.
	Unproven string `json:"unproven,omitempty"`
	// Drop is the reason why the child is no longer wanted.
	Drop string `json:"drop,omitempty"`
	// Adopted marks a child that Prism found rather than planned.
	Adopted bool `json:"adopted,omitempty"`
	// GivenUp is the parent's revision at which Prism last closed the child as dropped or cancelled.
	// It is kept here so that many Tasks can be closed in one write, which can carry no record.
	GivenUp int `json:"given_up,omitempty"`
}

// Entries is a parent's plan for all of its children, in order.
type Entries []Entry

// ByKey points to the entry with this key, in any letter case, or is nil.
func (e Entries) ByKey(key string) *Entry {
	return lists.Find(e, func(entry Entry) bool { return strings.EqualFold(entry.Key, key) })
}

// ByID points to the entry of a child, or is nil.
func (e Entries) ByID(id string) *Entry {
	return lists.Find(e, func(entry Entry) bool { return entry.ID == id })
}

// Before lists the IDs of the siblings that an entry waits for.
func (e Entries) Before(entry Entry) (ids []string) {
	for _, key := range entry.After {
		if other := e.ByKey(key); other != nil && entry.Drop == "" {
			ids = append(ids, other.ID)
		}
	}
	return ids
}

// Keys names issues as a plan does, in order: children by key, others by ID.
func (e Entries) Keys(ids []string) []string {
	keys := slices.Clone(ids)
	for i, id := range ids {
		if entry := e.ByID(id); entry != nil {
			keys[i] = entry.Key
		}
	}
	slices.Sort(keys)
	return keys
}

// Mirror lets a child tell a new Entry, which it must follow, from a person's edit, which stays.
type Mirror struct {
	Key   string   `json:"key"`
	Text  string   `json:"text"`
	After []string `json:"after,omitempty"`
	// Revived is the entry's GivenUp that has been undone.
	Revived int `json:"revived,omitempty"`
}

// Follow returns a child's edges once it waits for these siblings, in place of those that its last entry named.
// Edges that a person changed through bd stay until the plan itself changes them.
func (m Mirror) Follow(waitsFor, after []string) []string {
	if slices.Equal(after, m.After) {
		return waitsFor
	}
	return lists.Unique(append(lists.Without(waitsFor, m.After), after...))
}

// Written holds the hash of each field as Prism last wrote it.
type Written struct {
	Description string `json:"description,omitempty"`
	Acceptance  string `json:"acceptance,omitempty"`
	Design      string `json:"design,omitempty"`
}

// Question is one that was put to a person, with its answer once there is one.
type Question struct {
	Text   string `json:"text"`
	Answer string `json:"answer,omitempty"`
}

// Choice is one decision of a design.
type Choice struct {
	Text   string   `json:"text"`
	Covers []string `json:"covers,omitempty"`
	// Rejected is the alternative that lost, and why.
	Rejected string `json:"rejected,omitempty"`
}

func (c Choice) String() string {
	return c.Text + " [" + cmp.Or(prose.List(c.Covers), "design only") + "]" +
		prose.When(c.Rejected != "", " Rejected: "+c.Rejected)
}

package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"prism/internal/fault"
)

// List returns the project's and the global engrams that are in one of some states, by falling confidence.
func (m *Memory) List(ctx context.Context, states ...State) ([]Engram, error) {
	engrams, err := m.engrams(ctx, "")
	engrams = only(engrams, states...)
	slices.SortFunc(engrams, byConfidence)
	return engrams, err
}

// byConfidence puts the more confident first, and else the newer.
func byConfidence(a, b Engram) int {
	return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(b.row, a.row))
}

const idsBeginning = "SELECT DISTINCT id FROM engrams WHERE +project IN (?1, '" + GlobalID + "') " +
	"AND id BETWEEN ?2 AND ?2 || char(0x10FFFF)"

// IDs returns the IDs that start with a text, of engrams in any state.
func (m *Memory) IDs(ctx context.Context, prefix string) ([]string, error) {
	return read(ctx, m, single[string], idsBeginning, m.Project.ID, prefix)
}

// Get returns an engram in any state.
func (m *Memory) Get(ctx context.Context, id string) (Engram, error) {
	db, err := m.connect(ctx, false)
	if db == nil {
		return Engram{}, cmp.Or(err, unknown(id))
	}
	engram, err := m.get(ctx, db, id)
	return engram, explain(err)
}

func (m *Memory) get(ctx context.Context, from querier, id string) (Engram, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	found, err := m.withID(ctx, from, id)
	if len(found) > 0 || err != nil {
		return first(found), err
	}
	begun, err := query(ctx, from, single[string], idsBeginning+" LIMIT 5", m.Project.ID, id)
	return Engram{}, cmp.Or(err, unknown(id, begun...))
}

// withID returns the project's engram with an ID, and then the global one, as far as they exist.
func (m *Memory) withID(ctx context.Context, from querier, id string) ([]Engram, error) {
	return query(ctx, from, m.scanner(), visible+"AND id = ? ORDER BY project = '"+GlobalID+"'", m.Project.ID, id)
}

func (m *Memory) byRow(ctx context.Context, from querier, row int64) (Engram, error) {
	found, err := query(ctx, from, m.scanner(), visible+"AND n = ?", m.Project.ID, row)
	return first(found), err
}

func unknown(id string, begun ...string) error {
	refusal := &fault.Refusal{
		Code: fault.UnknownEngram, Message: fmt.Sprintf("this project has no engram %q", id),
		Remedy: "prism memory list --all",
	}
	if len(begun) > 0 {
		refusal.Message += "; it has " + strings.Join(begun, ", ")
	}
	return refusal
}

// Rules returns the standing rules, oldest first: those for every model, and those for this one.
func (m *Memory) Rules(ctx context.Context, model string) ([]Engram, error) {
	return m.engrams(ctx, "AND state = ? AND model IN ('', ?) AND (pinned OR kind IN (?, ?)) ORDER BY n",
		Active, model, Preference, Correction)
}

// Memo returns the project's notes, newest first.
func (m *Memory) Memo(ctx context.Context) ([]Engram, error) {
	return m.engrams(ctx, "AND project = ? AND state = ? AND source = ? ORDER BY n DESC", m.Project.ID, Active, Noted)
}

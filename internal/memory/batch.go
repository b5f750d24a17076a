package memory

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"prism/internal/prose"
)

// Candidate is an engram on its way through the gates.
type Candidate struct {
	Engram   Engram   `json:"engram"`
	Cites    []int64  `json:"cites"`
	Decision Decision `json:"decision"`
}

// Confirmation is new evidence for an engram that exists.
type Confirmation struct {
	Engram   string   `json:"engram"`
	Evidence []string `json:"evidence"`
	// Repeated is set if the mistake that the engram warns of was made again.
	Repeated bool `json:"repeated"`
}

// Batch is one extraction's work.
type Batch struct {
	Observations []Observation `json:"observations"`
	// Proposed is set once a model has read the observations.
	Proposed      bool           `json:"proposed"`
	Candidates    []Candidate    `json:"candidates"`
	Confirmations []Confirmation `json:"confirmations"`
}

// The bounds of a batch.
const (
	batchObservations = 80
	batchBytes        = 40 << 10
)

// NextBatch returns the batch that an earlier run left unjudged, or else a new one. Lessons and guidance go first.
func (m *Memory) NextBatch(ctx context.Context) (batch Batch, err error) {
	if err := m.Collect(ctx); err != nil {
		return batch, err
	}
	saved, err := read(ctx, m, scanJSON[Batch], "SELECT batch FROM batches WHERE project = ?", m.Project.ID)
	if len(saved) > 0 || err != nil {
		return first(saved), err
	}
	pending, err := m.observations(ctx,
		"AND extracted IS NULL ORDER BY source != ?, event NOT IN (?, ?), mined, n LIMIT ?",
		FromLifecycle, Insight, UserGuidance, batchObservations)
	cost := func(o Observation) int { return min(len(o.Text), 4*longestToolText) }
	for size := 0; len(pending) > 0 && size+cost(pending[0]) <= batchBytes; pending = pending[1:] {
		pending[0].Text = prose.Shorten(pending[0].Text, longestToolText)
		batch.Observations, size = append(batch.Observations, pending[0]), size+len(pending[0].Text)
	}
	slices.SortFunc(batch.Observations, func(a, b Observation) int { return cmp.Compare(a.ID, b.ID) })
	return batch, err
}

// Recordings returns some of the engrams that models recorded in this project, and that await the gates.
func (m *Memory) Recordings(ctx context.Context, most int) ([]Engram, error) {
	return m.engrams(ctx, "AND project = ? AND state = ? ORDER BY n LIMIT ?", m.Project.ID, Proposed, most)
}

// SaveBatch keeps a batch's candidates, so that a failure of the judge costs no second proposal.
func (m *Memory) SaveBatch(ctx context.Context, batch Batch) error {
	return m.write(ctx, func(tx *sql.Tx) error {
		return exec(ctx, tx, "INSERT OR REPLACE INTO batches VALUES (?, ?)", m.Project.ID, encode(batch))
	})
}

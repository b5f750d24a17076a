package memory

import (
	"context"
	"database/sql"
	"slices"

	"prism/internal/lists"
)

// ranking picks the first few engrams in an order, of those that it wants. It judges their outlines.
type ranking struct {
	few   int
	wants func(Engram) bool
	// order is byConfidence if nil.
	order func(a, b Engram) int

	// first are the few, whole, and count is how many were wanted.
	first []Engram
	count int
}

func (r *ranking) offer(outline Engram) {
	if !r.wants(outline) {
		return
	}
	if r.count, r.first = r.count+1, append(r.first, outline); len(r.first)/2 > r.few {
		r.trim()
	}
}

func (r *ranking) trim() {
	if r.order == nil {
		r.order = byConfidence
	}
	slices.SortFunc(r.first, r.order)
	r.first = r.first[:min(len(r.first), r.few)]
}

// survey counts the engrams and fills in some rankings. Confidence is computed here and not in SQL, so it must
// see every engram; it reads the text of the chosen alone, and holds no others in memory.
func (m *Memory) survey(ctx context.Context, rankings ...*ranking) (Totals, error) {
	totals, scan := newTotals(), m.scannerOf((*Engram).outlineFields)
	_, err := read(ctx, m, func(rows *sql.Rows) (struct{}, error) {
		outline, err := scan(rows)
		totals.add(outline)
		for _, r := range rankings {
			r.offer(outline)
		}
		return struct{}{}, err
	}, "SELECT n, "+outlineColumns+" FROM engrams WHERE project IN (?, ?)", m.Project.ID, GlobalID)
	for _, r := range rankings {
		if err != nil {
			break
		}
		r.trim()
		rows := encode(lists.Map(r.first, func(e Engram) int64 { return e.row }))
		r.first, err = read(ctx, m, m.scanner(),
			"SELECT n, "+engramColumns+" FROM engrams WHERE n IN (SELECT value FROM json_each(?))", rows)
		r.trim()
	}
	return totals, err
}

func isActive(e Engram) bool { return e.State == Active }

package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"prism/internal/lists"
)

// Stats says how the memory was used over some days.
type Stats struct {
	Days       int `json:"days"`
	Retrievals int `json:"retrievals"`
	// Previous counts the retrievals of as many days before those.
	Previous int `json:"previous"`
	// Hits counts those of the Searches that found something.
	Searches int            `json:"searches"`
	Hits     int            `json:"hits"`
	ByClient map[string]int `json:"by_client"`
	Top      []Tally        `json:"top"`
	Pushes   int            `json:"pushes"`
	// Unretrieved counts the active engrams that no tool returned, and Never names the first of them.
	Unretrieved int      `json:"unretrieved"`
	Never       []string `json:"never_retrieved"`
}

// Tally is how often an engram was retrieved.
type Tally struct {
	ID    string `json:"id"`
	Count int    `json:"count"`
}

// Stats sums up the last days. Its lists hold at most limit engrams.
func (m *Memory) Stats(ctx context.Context, days, limit int) (Stats, error) {
	const all, since = -1, "AND at >= ?4"
	start := m.Now().AddDate(0, 0, -days)
	retrievals, err := events[retrieval](ctx, m, retrievalEvent, all, since, start.AddDate(0, 0, -days).Unix())
	pushes, pushErr := events[[]string](ctx, m, pushEvent, all, since, start.Unix())
	stats := Stats{Days: days, ByClient: map[string]int{}, Pushes: len(pushes)}
	counts := map[string]int{}
	for _, entry := range retrievals {
		if entry.At.Before(start) {
			stats.Previous++
			continue
		}
		stats.Retrievals++
		stats.ByClient[entry.Client]++
		if entry.Tool != GetTool {
			stats.Searches++
			stats.Hits += min(1, len(entry.Engrams))
		}
		for _, id := range entry.Engrams {
			counts[id]++
		}
	}
	top := lists.Map(slices.Sorted(maps.Keys(counts)), func(id string) Tally { return Tally{id, counts[id]} })
	slices.SortStableFunc(top, func(a, b Tally) int { return b.Count - a.Count })
	rows, rowErr := read(ctx, m, single[int64],
		"SELECT n FROM engrams WHERE id IN (SELECT key FROM json_each(?)) ORDER BY n", encode(counts))
	never := &ranking{few: limit, wants: func(e Engram) bool {
		_, retrieved := slices.BinarySearch(rows, e.row)
		return isActive(e) && !retrieved
	}}
	_, surveyErr := m.survey(ctx, never)
	stats.Top, stats.Unretrieved, stats.Never = top[:min(len(top), limit)], never.count, idsOf(never.first)
	return stats, cmp.Or(err, pushErr, rowErr, surveyErr)
}

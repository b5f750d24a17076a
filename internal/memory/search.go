package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"prism/internal/lists"
	"prism/internal/prose"
)

const (
	// Ranking costs time for each match, so only the newest are ranked.
	rankedMatches = 1000
	shortlisted   = 40
	mostTerms     = 120
)

// shortlist returns the engrams that are not archived and match a full-text query best.
func (m *Memory) shortlist(ctx context.Context, match string, size int) ([]Engram, error) {
	found, err := read(ctx, m, m.scanner(), `SELECT n, `+engramColumns+` FROM (SELECT hit, score FROM (
			SELECT n AS hit, bm25(engram_words, 3, 1) AS score FROM engram_words CROSS JOIN engrams ON n = engram_words.rowid
			WHERE engram_words MATCH ? AND project IN (?, ?) AND state != ? AND model = ''
			ORDER BY engram_words.rowid DESC LIMIT ?
		) ORDER BY score LIMIT ?) CROSS JOIN engrams ON n = hit ORDER BY score`,
		match, m.Project.ID, GlobalID, Archived, rankedMatches, max(size, shortlisted))
	return only(found, Active, Proposed), err
}

// best keeps the engrams with the highest scores above zero.
func best(engrams []Engram, limit int, score func(Engram) float64) []Engram {
	scores := map[int64]float64{}
	for _, engram := range engrams {
		scores[engram.row] = score(engram)
	}
	engrams = slices.DeleteFunc(engrams, func(e Engram) bool { return scores[e.row] == 0 })
	slices.SortStableFunc(engrams, func(a, b Engram) int { return cmp.Compare(scores[b.row], scores[a.row]) })
	return engrams[:max(0, min(limit, len(engrams)))]
}

// Search returns the active and proposed engrams that share words with a query, the best first. It changes nothing.
func (m *Memory) Search(ctx context.Context, query string, limit int) ([]Engram, error) {
	wanted := terms(query)
	if wanted = wanted[:min(len(wanted), mostTerms)]; len(wanted) == 0 {
		return []Engram{}, nil
	}
	found, err := m.shortlist(ctx, matching(wanted, "AND"), limit)
	if len(found) < limit && len(wanted) > 1 && err == nil {
		var more []Engram
		if telling := Subjects(query); len(telling) > 0 {
			more, err = m.shortlist(ctx, matching(telling[:min(len(telling), mostTerms)], "OR"), limit)
		}
		found = union(found, more)
	}
	set := lists.Set(wanted)
	troubled := shared("error fail failure crash exception oom bug broken issue", set) > 0
	return best(found, limit, func(e Engram) float64 {
		score := float64(2*shared(e.cue()+" "+e.body(), set) + shared(e.cue(), set))
		if troubled && e.Kind == ErrorRecipe {
			score *= 1.3
		}
		return score + e.Confidence
	}), err
}

// Hits is the answer to a search: a line for each engram.
func Hits(engrams []Engram) string {
	const longest = 300
	return cmp.Or(strings.Join(lists.Map(engrams, func(e Engram) string {
		unreviewed := ""
		if e.State == Proposed {
			unreviewed = ", not reviewed"
		}
		return fmt.Sprintf("[%s] %s (%s, %.2f%s): %s",
			e.Scope, e.ID, e.Kind, e.Confidence, unreviewed, prose.Shorten(e.Line(), longest))
	}), "\n"), "The memory has nothing on that.")
}

func union(first, second []Engram) []Engram {
	for _, engram := range second {
		if !slices.ContainsFunc(first, func(e Engram) bool { return e.row == engram.row }) {
			first = append(first, engram)
		}
	}
	return first
}

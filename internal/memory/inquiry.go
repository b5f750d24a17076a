package memory

import (
	"context"
	"slices"
	"strings"
	"time"

	"prism/internal/lists"
	"prism/internal/prose"
)

// Inquiry is a full-text search of observations.
type Inquiry struct {
	Query string
	Limit int
	// Source and Since narrow it unless they are zero, and Everywhere widens it to every project.
	Source     string
	Since      time.Time
	Everywhere bool
}

// SearchObservations returns those that hold every word of a query, the best first, each cut to a snippet.
func (m *Memory) SearchObservations(ctx context.Context, inquiry Inquiry) ([]Observation, error) {
	wanted := terms(inquiry.Query)
	if len(wanted) == 0 {
		wanted = strings.Fields(indexed(inquiry.Query)) // stop words are all that there is to go by
	}
	if err := m.Collect(ctx); err != nil || len(wanted) == 0 {
		return []Observation{}, err
	}
	found, err := read(ctx, m, scanObservation, `SELECT `+observationColumns+` FROM (SELECT hit, score FROM (
			SELECT n AS hit, bm25(observation_words) AS score
			FROM observation_words CROSS JOIN observations ON n = observation_words.rowid
			WHERE observation_words MATCH ? AND (project = ? OR ?) AND ? IN ('', source) AND at >= ?
			ORDER BY observation_words.rowid DESC LIMIT ?
		) ORDER BY score LIMIT ?) CROSS JOIN observations ON n = hit ORDER BY score`,
		matching(wanted, "AND"), m.Project.ID, inquiry.Everywhere, inquiry.Source, inquiry.Since.Unix(),
		max(rankedMatches, inquiry.Limit), inquiry.Limit)
	for i := range found {
		found[i].Text = snippet(found[i].Text, lists.Set(wanted))
	}
	return found, err
}

// snippet is the words around a text's first match.
func snippet(text string, wanted map[string]bool) string {
	const before, length, characters = 6, 20, 300
	fields := strings.Fields(text)
	start := max(0, slices.IndexFunc(fields, func(field string) bool { return shared(field, wanted) > 0 })-before)
	end := min(len(fields), start+length)
	cut := strings.Join(fields[start:end], " ")
	if start > 0 {
		cut = "…" + cut
	}
	if end < len(fields) {
		cut += "…"
	}
	return prose.Shorten(cut, characters)
}

package memory

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"prism/internal/lists"
	"prism/internal/prose"
)

// retrieval is one read through a tool.
type retrieval struct {
	At      time.Time `json:"at"`
	Client  string    `json:"client"`
	Tool    string    `json:"tool"`
	Query   string    `json:"query"`
	Engrams []string  `json:"engrams"`
}

// GetTool is the one tool whose reads cannot miss.
const GetTool = "prism_get"

// Retrieved logs what a client's tool returned, and counts a use of each. A use is no evidence.
// Where the memory is not in use it does nothing, since a write would bring the context files into that repository.
func (m *Memory) Retrieved(ctx context.Context, client, tool, query string, engrams []Engram) error {
	if m.Stamp() == "" || !m.Project.Enrolled() {
		return nil
	}
	return m.write(ctx, func(tx *sql.Tx) error {
		entry := retrieval{m.Now(), client, tool, prose.Shorten(m.Scrub(query), quoteLength), idsOf(engrams)}
		return cmp.Or(m.logEvent(ctx, tx, retrievalEvent, encode(entry)),
			m.each(ctx, tx, entry.Engrams, func(e *Engram) bool { return m.curve().use(e, m.today()) }))
	})
}

func idsOf(engrams []Engram) []string {
	return lists.Map(engrams, func(e Engram) string { return e.ID })
}

// each reads the active ones of some engrams afresh, and saves those that change reports as changed.
func (m *Memory) each(ctx context.Context, tx *sql.Tx, ids []string, change func(*Engram) bool) error {
	for _, id := range ids {
		found, err := m.withID(ctx, tx, id)
		if found = only(found, Active); len(found) > 0 && change(&found[0]) {
			err = m.save(ctx, tx, &found[0])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// creditStory counts a success, and a use, for the engrams that bore on a verified Story.
func (m *Memory) creditStory(ctx context.Context, tx *sql.Tx, story string, engrams []Engram) error {
	counted, err := query(ctx, tx, single[int], "SELECT 1 FROM events WHERE project = ? AND kind = ? AND body = ?",
		m.Project.ID, successEvent, encode(story))
	if err != nil || len(counted) > 0 {
		return err
	}
	return cmp.Or(m.logEvent(ctx, tx, successEvent, encode(story)), m.each(ctx, tx, idsOf(engrams), func(e *Engram) bool {
		e.Successes++
		m.curve().use(e, m.today())
		return true
	}))
}

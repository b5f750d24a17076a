package memory

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"prism/internal/prose"
)

// The kinds of row in the table of events.
const (
	decisionEvent   = "decision"
	extractionEvent = "extraction"
	failureEvent    = "failure"
	retrievalEvent  = "retrieval"
	pushEvent       = "push"
	reviewEvent     = "review"
	successEvent    = "success"
)

func (m *Memory) logEvent(ctx context.Context, tx *sql.Tx, kind, body string) error {
	return exec(ctx, tx, "INSERT INTO events VALUES (?, ?, ?, ?)", m.Project.ID, kind, m.Now().Unix(), body)
}

// events returns the project's last events of a kind, oldest first. A condition's own parameters start at ?4.
func events[Body any](
	ctx context.Context, m *Memory, kind string, last int, condition string, args ...any,
) ([]Body, error) {
	found, err := read(ctx, m, scanJSON[Body],
		"SELECT body FROM events WHERE project = ?1 AND kind = ?2 "+condition+" ORDER BY rowid DESC LIMIT ?3",
		append([]any{m.Project.ID, kind, last}, args...)...)
	slices.Reverse(found)
	return found, err
}

func scanJSON[Body any](rows *sql.Rows) (body Body, err error) {
	data, err := single[[]byte](rows)
	if err == nil {
		err = json.Unmarshal(data, &body)
	}
	return body, err
}

// Failure is an extraction or a review that came to nothing.
type Failure struct {
	At     time.Time `json:"at"`
	Reason string    `json:"reason"`
}

// Failed logs a failure, and backs off.
func (m *Memory) Failed(ctx context.Context, cause error) error {
	const longestReason = 600
	failure := Failure{m.Now(), prose.Shorten(prose.OneLine(m.Scrub(cause.Error())), longestReason)}
	if err := m.Postpone(m.Project.Backoff().Failures + 1); err != nil {
		return err
	}
	return m.write(ctx, func(tx *sql.Tx) error { return m.logEvent(ctx, tx, failureEvent, encode(failure)) })
}

// Decisions returns the gates' last decisions, or only their rejections, oldest first.
func (m *Memory) Decisions(ctx context.Context, last int, rejectedOnly bool) ([]Decision, error) {
	return events[Decision](ctx, m, decisionEvent, last,
		"AND (NOT ?4 OR body ->> 'decision' = ?5)", rejectedOnly, Rejected)
}

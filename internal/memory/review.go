package memory

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"prism/internal/config"
	"prism/internal/lists"
)

// Unreviewed returns the sessions that have enough new observations for a review and have had none lately.
func (m *Memory) Unreviewed(ctx context.Context, most int) ([]string, error) {
	interval := m.Settings.Number(config.ReviewInterval)
	if err := m.Collect(ctx); err != nil || interval == 0 {
		return nil, err
	}
	return read(ctx, m, single[string], `SELECT session FROM observations
		WHERE project = ?1 AND extracted IS NULL AND NOT mined AND source != ?2 AND event != ?3
			AND session NOT IN (SELECT body ->> '$' FROM events WHERE project = ?1 AND kind = ?4 AND at > ?5)
		GROUP BY session HAVING count(*) >= ?6 ORDER BY max(n) DESC LIMIT ?7`,
		m.Project.ID, FromLifecycle, Insight, reviewEvent,
		m.Now().Unix()-int64(m.Settings.Number(config.ReviewCooldown)), interval, most)
}

// Reviewed stores a session's admitted insights for the next extraction. Each standing rule
// that shares two subjects with what happened in it gains a use and a piece of evidence, once a day.
func (m *Memory) Reviewed(ctx context.Context, session string, happened string, insights []Observation) error {
	const overlap = 2
	rules, err := m.Rules(ctx, "")
	if err != nil {
		return err
	}
	subjects := lists.Set(slices.DeleteFunc(Subjects(happened), func(term string) bool { return len(term) < 3 }))
	rules = slices.DeleteFunc(rules, func(e Engram) bool { return shared(e.cue(), subjects) < overlap })
	return m.write(ctx, func(tx *sql.Tx) (err error) {
		for _, insight := range insights {
			err = errors.Join(err, m.insert(ctx, tx, insight, false))
		}
		err = cmp.Or(err, m.logEvent(ctx, tx, reviewEvent, encode(session)))
		return cmp.Or(err, m.each(ctx, tx, idsOf(rules), func(e *Engram) bool {
			if e.LastObserved >= m.today() {
				return false
			}
			e.EvidenceCount, e.LastObserved = e.EvidenceCount+1, m.today()
			m.curve().use(e, m.today())
			return true
		}))
	})
}

package memory

import (
	"context"
	"database/sql"
)

// MinedUpTo returns how many bytes of a transcript have been mined.
func (m *Memory) MinedUpTo(ctx context.Context, transcript string) (int64, error) {
	offsets, err := read(ctx, m, single[int64], "SELECT mined FROM transcripts WHERE path = ? AND project = ?",
		transcript, m.Project.ID)
	return first(offsets), err
}

// AddMined stores a transcript's admitted observations together with how far it has been read, and counts the new.
// What a hook has captured already is not stored again, but is from then on kept as if mined.
func (m *Memory) AddMined(
	ctx context.Context, transcript string, upTo int64, observations []Observation,
) (added int, err error) {
	err = m.write(ctx, func(tx *sql.Tx) error {
		for _, o := range observations {
			from, to := o.key(), o.key()
			if o.Call != "" { // a hook and a transcript may spell one call differently
				from, to = o.callKey(), o.callKey()+"~"
			}
			known, err := query(ctx, tx, single[int],
				"UPDATE observations SET mined = 1 WHERE project = ? AND key BETWEEN ? AND ? RETURNING 1",
				m.Project.ID, from, to)
			if err == nil && len(known) == 0 {
				added++
				err = m.insert(ctx, tx, o, true)
			}
			if err != nil {
				return err
			}
		}
		return exec(ctx, tx, "INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?)", transcript, m.Project.ID, upTo)
	})
	return added, err
}

// DeleteMined deletes a session's mined observations, so that it can be mined afresh.
func (m *Memory) DeleteMined(ctx context.Context, session string) error {
	return m.write(ctx, func(tx *sql.Tx) error {
		return exec(ctx, tx, "DELETE FROM observations WHERE project = ? AND session = ? AND mined", m.Project.ID, session)
	})
}

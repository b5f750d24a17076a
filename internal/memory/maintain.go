package memory

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"time"

	"prism/internal/config"
)

// archiveDays is how long an archived engram can be restored, and an event stays in the log.
const archiveDays = 180

// Maintenance counts what Maintain did.
type Maintenance struct {
	Archived int   `json:"archived"`
	Deleted  int64 `json:"deleted"`
	Purged   int64 `json:"purged"`
}

// Maintain archives what has lapsed, and deletes old archived engrams and extracted observations.
// No answer depends on it, since confidence is computed when read. Mined observations stay, to be searched.
func (m *Memory) Maintain(ctx context.Context) (done Maintenance, err error) {
	if err := m.Collect(ctx); err != nil || m.Stamp() == "" {
		return done, err
	}
	err = m.change(ctx, func(tx *sql.Tx) error {
		engrams, err := query(ctx, tx, m.scanner(), visible+"AND state = ?", m.Project.ID, Active)
		for _, lapsed := range only(engrams, Archived) {
			done.Archived, err = done.Archived+1, errors.Join(err, m.save(ctx, tx, &lapsed))
		}
		remove := func(statement string, args ...any) (count int64) {
			result, failure := tx.ExecContext(ctx, statement, append([]any{m.Project.ID}, args...)...)
			if failure == nil {
				count, failure = result.RowsAffected()
			}
			err = errors.Join(err, failure)
			return count
		}
		retention := time.Duration(m.Settings.Number(config.Retention)) * time.Second
		done.Deleted = remove("DELETE FROM engrams WHERE project IN (?, ?) AND state = ? AND archived < ?",
			GlobalID, Archived, daysAfter(m.today(), -archiveDays))
		done.Purged = remove("DELETE FROM observations WHERE project = ? AND NOT mined AND extracted < ?",
			m.Now().Add(-retention).Unix())
		remove("DELETE FROM events WHERE project = ? AND at < ?", m.Now().AddDate(0, 0, -archiveDays).Unix())
		return err
	})
	return done, err
}

// ownedTables are the tables whose rows belong to a project.
var ownedTables = []string{"engrams", "observations", "batches", "events", "transcripts"}

// Reset deletes the project's engrams, observations, logs and context files. Global engrams and the memo stay.
func (m *Memory) Reset(ctx context.Context) error {
	if err := m.Collect(ctx); err != nil || m.Stamp() == "" {
		return err
	}
	err := m.write(ctx, func(tx *sql.Tx) (err error) {
		for _, table := range ownedTables {
			statement := "DELETE FROM " + table + " WHERE project = ?"
			if table == "engrams" {
				statement += " AND source != '" + string(Noted) + "'"
			}
			err = errors.Join(err, exec(ctx, tx, statement, m.Project.ID))
		}
		err = errors.Join(err, exec(ctx, tx,
			"DELETE FROM projects WHERE id = ?1 AND ?1 NOT IN (SELECT project FROM engrams)", m.Project.ID))
		// Until they are merged, the indexes keep the words of deleted rows.
		return errors.Join(err, exec(ctx, tx, `INSERT INTO engram_words (engram_words) VALUES ('optimize');
			INSERT INTO observation_words (observation_words) VALUES ('optimize')`))
	})
	if err != nil {
		return err
	}
	_, err = m.Deliver(ctx, Push{})
	return cmp.Or(err, m.Resume())
}

// Uninstall is Reset, and also turns capture off and leaves no trace of the memory in the repository.
func (m *Memory) Uninstall(ctx context.Context) error {
	if err := m.Reset(ctx); err != nil {
		return err
	}
	var err error
	if tree, folder := m.Project.lessonInbox(); m.Project.Root != "" {
		err = errors.Join(tree.Remove(folder), m.unhideRuleFiles())
	}
	return errors.Join(err, os.RemoveAll(m.Project.claim), os.RemoveAll(m.Project.dir()))
}

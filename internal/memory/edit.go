package memory

import (
	"context"
	"database/sql"
	"fmt"

	"prism/internal/prose"
)

func (m *Memory) revive(e *Engram, base float64) {
	e.State, e.ArchivedOn, e.Base, e.LastUsed = Active, "", base, m.today()
}

// edit changes one engram, which must exist.
func (m *Memory) edit(ctx context.Context, id string, change func(*Engram)) (engram Engram, err error) {
	if _, err := m.Get(ctx, id); err != nil {
		return engram, err // and create no store
	}
	err = m.change(ctx, func(tx *sql.Tx) (err error) {
		if engram, err = m.get(ctx, tx, id); err != nil {
			return err
		}
		change(&engram)
		return m.save(ctx, tx, &engram)
	})
	return engram, err
}

// Forget archives an engram.
func (m *Memory) Forget(ctx context.Context, id string) (Engram, error) {
	return m.edit(ctx, id, func(e *Engram) { e.State = Archived })
}

// Restore makes an archived or proposed engram active, with the confidence that it last had.
func (m *Memory) Restore(ctx context.Context, id string) (Engram, error) {
	return m.edit(ctx, id, func(e *Engram) {
		if e.State != Active {
			m.revive(e, max(e.Base, m.curve().lapse))
		}
	})
}

// Pin makes an engram active, stops its decay and puts it first in context files and briefs; or ends that.
func (m *Memory) Pin(ctx context.Context, id string, pinned bool) (Engram, error) {
	return m.edit(ctx, id, func(e *Engram) {
		if pinned || e.Pinned {
			m.revive(e, max(e.Confidence, m.curve().lapse))
		}
		e.Pinned = pinned
	})
}

// Correct archives an engram, and returns the correction that takes its place.
func (m *Memory) Correct(ctx context.Context, id, text string) (Engram, error) {
	old, err := m.Get(ctx, id)
	if err != nil {
		return old, err
	}
	correction, err := m.Complete(Engram{
		Text: text, Kind: Correction, Source: Taught, Base: statedRule,
		Scope: old.Scope, Domain: old.Domain, Model: old.Model, Pinned: old.Pinned,
		Tags:     []string{tagManual, string(Correction)},
		Evidence: []string{fmt.Sprintf("Replaces %s: %s", old.ID, prose.Shorten(old.Line(), quoteLength))},
	})
	if err != nil {
		return old, err
	}
	var stored Stored
	err = m.change(ctx, func(tx *sql.Tx) (err error) {
		old.State = Archived
		if err = m.save(ctx, tx, &old); err == nil {
			stored, err = m.add(ctx, tx, correction)
		}
		return err
	})
	return stored.Engram, err
}

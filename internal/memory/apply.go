package memory

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"prism/internal/lists"
)

// ApplyBatch applies a judged batch, logs its decisions and marks its observations, all or nothing.
// It may yet reject a candidate, for what the store holds by now.
func (m *Memory) ApplyBatch(ctx context.Context, batch *Batch) error {
	return m.change(ctx, func(tx *sql.Tx) (err error) {
		for _, confirmation := range batch.Confirmations {
			err = errors.Join(err, m.confirm(ctx, tx, confirmation))
		}
		for i := range batch.Candidates {
			candidate := &batch.Candidates[i]
			err = errors.Join(err, m.apply(ctx, tx, candidate))
			candidate.Decision.At = m.Now()
			err = errors.Join(err, m.logEvent(ctx, tx, decisionEvent, encode(candidate.Decision)))
		}
		ids := encode(lists.Map(batch.Observations, func(o Observation) int64 { return o.ID }))
		return errors.Join(err, m.logEvent(ctx, tx, extractionEvent, ids),
			exec(ctx, tx, "UPDATE observations SET extracted = ? WHERE n IN (SELECT value FROM json_each(?))",
				m.Now().Unix(), ids),
			exec(ctx, tx, "DELETE FROM batches WHERE project = ?", m.Project.ID))
	})
}

func (m *Memory) confirm(ctx context.Context, tx *sql.Tx, confirmation Confirmation) error {
	return m.each(ctx, tx, []string{confirmation.Engram}, func(e *Engram) bool {
		e.EvidenceCount, e.LastObserved = e.EvidenceCount+len(confirmation.Evidence), m.today()
		if e.Scope != Global { // every project reads a global engram's evidence
			e.Evidence = append(e.Evidence, confirmation.Evidence...)
		}
		if confirmation.Repeated {
			e.Failures++
		}
		m.curve().use(e, m.today())
		return true
	})
}

func (m *Memory) apply(ctx context.Context, tx *sql.Tx, candidate *Candidate) error {
	engram, decision := candidate.Engram, &candidate.Decision
	replaced, err := m.replaced(ctx, tx, candidate)
	if err != nil {
		return err
	}
	if engram.Source == Recorded {
		recorded, err := query(ctx, tx, m.scanner(), visible+"AND id = ? AND state = ?", m.Project.ID, engram.ID, Proposed)
		if len(recorded) == 0 {
			return err // a person has decided on it meanwhile
		}
		if engram.row, engram.State = recorded[0].row, Active; decision.Verdict == Rejected {
			engram = recorded[0]
			engram.State = Archived
		}
		replaced = append(replaced, engram)
	} else if decision.Verdict != Rejected {
		stored, err := m.add(ctx, tx, engram)
		if decision.Candidate = stored.ID; stored.Known {
			decision.Reject(NoveltyGate, fmt.Sprintf("the memory has it already, as %s", stored.State))
			return m.confirm(ctx, tx, Confirmation{Engram: stored.ID, Evidence: engram.Evidence})
		} else if err != nil {
			return err
		}
	}
	for i := 0; i < len(replaced) && err == nil; i++ {
		err = m.save(ctx, tx, &replaced[i])
	}
	return err
}

// replaced returns, archived, the engrams that a candidate deprecates. If it may not replace one, it is rejected.
func (m *Memory) replaced(ctx context.Context, tx *sql.Tx, candidate *Candidate) ([]Engram, error) {
	const established = 0.7
	var replaced []Engram
	for _, id := range candidate.Decision.Deprecates {
		found, err := m.withID(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		for _, old := range only(found, Active) {
			outweighed := candidate.Engram.EvidenceCount > old.EvidenceCount && candidate.Engram.LastObserved > old.LastObserved
			switch {
			case old.Pinned || old.Source == Taught || old.Source == Noted:
				candidate.Decision.Reject(ContradictionGate, fmt.Sprintf("it contradicts %s, which only a person may replace", id))
				return nil, nil
			case old.Confidence >= established && !outweighed:
				candidate.Decision.Reject(ContradictionGate, fmt.Sprintf("it contradicts %s, without more and newer evidence", id))
				return nil, nil
			case old.Scope == candidate.Engram.Scope: // one project's exception leaves a global engram standing
				old.State = Archived
				replaced = append(replaced, old)
			}
		}
	}
	return replaced, nil
}

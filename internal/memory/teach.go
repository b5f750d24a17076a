package memory

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"prism/internal/fault"
)

// The confidence that an engram starts with when it is stated rather than extracted.
const (
	statedRule = 0.8
	statedFact = 0.9
)

// Lesson is a rule that a person states.
type Lesson struct {
	Text string
	// Scope is InProject if empty.
	Scope Scope
	// Model, if set, makes it a rule for that model of the assistant alone.
	Model string
}

// Stored is an engram that was stated, and whether the memory had it already.
type Stored struct {
	Engram
	Known bool `json:"known"`
}

// Teach stores a person's preference.
func (m *Memory) Teach(ctx context.Context, lesson Lesson) (Stored, error) {
	return m.addStated(ctx, Engram{
		Text: lesson.Text, Scope: lesson.Scope, Model: lesson.Model, Kind: Preference, Source: Taught, Base: statedRule,
	})
}

// Remember adds a person's note to the project's memo.
func (m *Memory) Remember(ctx context.Context, text string) (Stored, error) {
	return m.addStated(ctx, Engram{Text: text, Kind: DomainFact, Source: Noted, Base: statedFact})
}

// Record stores what a model states. It stays Proposed until it passes the gates or a person restores it.
func (m *Memory) Record(ctx context.Context, text string, kind Kind) (Stored, error) {
	engram := Engram{
		Text: text, Kind: cmp.Or(kind, Preference), Source: Recorded, State: Proposed, Base: statedFact,
		Tags: []string{tagMCP},
	}
	if engram.isRule() {
		engram.Base = statedRule
	}
	return m.addStated(ctx, engram)
}

func (m *Memory) addStated(ctx context.Context, engram Engram) (stored Stored, err error) {
	engram.Tags = append([]string{tagManual}, engram.Tags...)
	if engram, err = m.Complete(engram); err != nil {
		return stored, err
	}
	err = m.change(ctx, func(tx *sql.Tx) (err error) {
		stored, err = m.add(ctx, tx, engram)
		return err
	})
	return stored, err
}

// change is a write to engrams, which the context files then follow.
func (m *Memory) change(ctx context.Context, change func(*sql.Tx) error) error {
	if err := m.write(ctx, change); err != nil {
		return err
	}
	if _, err := m.Sync(ctx); err != nil {
		return &fault.Failure{
			Err:    fmt.Errorf("the change is stored, but the context files are not up to date: %w", err),
			Remedy: "prism sync",
		}
	}
	return nil
}

// Complete cleans a new engram's text, refuses what is unfit, and fills in what is missing.
func (m *Memory) Complete(e Engram) (Engram, error) {
	if err := m.cleanAndCheck(&e); err != nil {
		return e, err
	}
	const triggerLength = 80
	today := m.today()
	if e.Scope = cmp.Or(e.Scope, InProject); m.Project.ID == GlobalID {
		e.Scope = Global
	}
	e.ID = cmp.Or(Slug(e.ID), Slug(e.Text), digest(e.Text))
	e.State, e.Domain = cmp.Or(e.State, Active), cmp.Or(strings.ToLower(e.Domain), generalDomain)
	e.Trigger = cmp.Or(e.Trigger, fmt.Sprintf("%.*s", triggerLength, e.Line()))
	e.Created, e.LastUsed = cmp.Or(e.Created, today), cmp.Or(e.LastUsed, today)
	e.LastObserved = cmp.Or(e.LastObserved, today)
	e.EvidenceCount = max(e.EvidenceCount, 1)
	return e, nil
}

// add stores a complete engram under an ID of its own, unless the same statement is there.
func (m *Memory) add(ctx context.Context, tx *sql.Tx, e Engram) (Stored, error) {
	for stem, n := e.ID, 2; ; e.ID, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		holders, err := m.withID(ctx, tx, e.ID)
		if err != nil {
			return Stored{}, err
		}
		if len(holders) == 0 {
			err := m.save(ctx, tx, &e)
			return Stored{Engram: e}, err
		}
		if i := slices.IndexFunc(holders, e.repeats); i >= 0 {
			return m.restate(ctx, tx, holders[i], e)
		}
	}
}

// freeID is the first of ID-2, ID-3 and so on that no engram has.
func (m *Memory) freeID(ctx context.Context, tx *sql.Tx, id string) (string, error) {
	for n := 2; ; n++ {
		numbered := fmt.Sprintf("%s-%d", id, n)
		if holders, err := m.withID(ctx, tx, numbered); err != nil || len(holders) == 0 {
			return numbered, err
		}
	}
}

// restate brings back what a person says again, and makes it theirs. What a model says again changes nothing.
func (m *Memory) restate(ctx context.Context, tx *sql.Tx, known, again Engram) (Stored, error) {
	if !again.isByPerson() {
		return Stored{known, true}, nil
	}
	wasActive := known.State == Active
	if !wasActive {
		known.Text, known.Trigger, known.Source, known.Kind = again.Text, again.Trigger, again.Source, again.Kind
		m.revive(&known, again.Base)
	}
	if !known.isByPerson() {
		known.Source = again.Source
	}
	if again.Source == Taught && known.Kind != Correction {
		known.Kind = again.Kind
	}
	known.Pinned = known.Pinned || again.Pinned
	err := m.save(ctx, tx, &known)
	return Stored{known, wasActive}, err
}

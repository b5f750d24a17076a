package memory

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const engramColumns = `project, id, state, kind, source, model, pinned, cue, domain, tags, text, details, evidence,
	evidence_count, successes, failures, base, created, last_used, last_observed, archived`

// fields are in the order of engramColumns.
func (e *Engram) fields(project *string) []any {
	return []any{
		project, &e.ID, &e.State, &e.Kind, &e.Source, &e.Model, &e.Pinned,
		&e.Trigger, &e.Domain, (*textList)(&e.Tags), &e.Text, &e.Details,
		(*textList)(&e.Evidence), &e.EvidenceCount, &e.Successes, &e.Failures, &e.Base,
		&e.Created, &e.LastUsed, &e.LastObserved, &e.ArchivedOn,
	}
}

// visible selects the engrams that the project may see. Its one parameter is the project's ID.
const visible = "SELECT n, " + engramColumns + " FROM engrams WHERE project IN (?, '" + GlobalID + "') "

// An outline is an engram with only the fields by which it is counted and ranked. One index holds them all.
const outlineColumns = "project, state, pinned, kind, source, model, domain, evidence_count, base, last_used"

func (e *Engram) outlineFields(project *string) []any {
	return []any{
		project, (*string)(&e.State), &e.Pinned, (*string)(&e.Kind), (*string)(&e.Source),
		&e.Model, &e.Domain, &e.EvidenceCount, &e.Base, &e.LastUsed,
	}
}

// scanner reads engrams as they stand today.
func (m *Memory) scanner() func(*sql.Rows) (Engram, error) { return m.scannerOf((*Engram).fields) }

func (m *Memory) scannerOf(fields func(e *Engram, project *string) []any) func(*sql.Rows) (Engram, error) {
	curve, today := m.curve(), m.today()
	var scanned Engram
	var project string
	columns := append([]any{&scanned.row}, fields(&scanned, &project)...)
	return func(rows *sql.Rows) (Engram, error) {
		scanned = Engram{}
		err := rows.Scan(columns...)
		e := scanned
		if e.Scope = InProject; project == GlobalID {
			e.Scope = Global
		}
		if e.Confidence = curve.of(e, today); e.State == Active && !e.lasts() && e.Confidence < curve.lapse {
			e.State = Archived
		}
		return e, err
	}
}

func (m *Memory) engrams(ctx context.Context, condition string, args ...any) ([]Engram, error) {
	return read(ctx, m, m.scanner(), visible+condition, append([]any{m.Project.ID}, args...)...)
}

func only(engrams []Engram, states ...State) []Engram {
	return slices.DeleteFunc(engrams, func(e Engram) bool { return !slices.Contains(states, e.State) })
}

// save writes an engram, with its words and the day's score.
func (m *Memory) save(ctx context.Context, tx *sql.Tx, e *Engram) error {
	const quotesKept = 10
	e.Evidence = e.Evidence[max(0, len(e.Evidence)-quotesKept):]
	if e.State == Archived {
		e.Pinned, e.ArchivedOn = false, cmp.Or(e.ArchivedOn, m.today())
	}
	project := m.owner(e.Scope)
	values := e.fields(&project)
	marks := "?" + strings.Repeat(", ?", len(values)-1)
	statement := "INSERT INTO engrams (" + engramColumns + ") VALUES (" + marks + ") RETURNING n"
	if e.row != 0 {
		statement = "UPDATE engrams SET (" + engramColumns + ") = (" + marks + ") WHERE n = ? RETURNING n"
		values = append(values, e.row)
	}
	if err := tx.QueryRowContext(ctx, statement, values...).Scan(&e.row); err != nil {
		return err
	}
	e.Confidence = m.curve().of(*e, m.today())
	return errors.Join(
		exec(ctx, tx, "INSERT OR REPLACE INTO engram_words (rowid, cue, body) VALUES (?, ?, ?)",
			e.row, indexed(e.cue()), indexed(e.body())),
		exec(ctx, tx, "INSERT OR REPLACE INTO scores VALUES (?, ?, ?)", e.row, e.LastUsed, e.Base))
}

func (m *Memory) owner(scope Scope) string {
	if scope == Global {
		return GlobalID
	}
	return m.Project.ID
}

// textList is a column that holds a JSON list.
type textList []string

func (l *textList) Scan(column any) error { return json.Unmarshal(fmt.Append(nil, column), l) }

func (l *textList) Value() (driver.Value, error) { return encode(append([]string{}, *l...)), nil }

// encode cannot fail: the types in this package hold nothing that JSON lacks.
func encode[T any](value T) string {
	data, _ := json.Marshal(value)
	return string(data)
}

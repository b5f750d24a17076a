package memory

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"prism/internal/config"
	"prism/internal/fault"
	"prism/internal/prose"
)

// format is the version of the store that this build reads and writes. Each has a fixture in testdata.
const format = 1

//go:embed schema.sql
var schema string

// storePath is the database's file.
func storePath() string { return Data("memory.db") }

// Stamp changes whenever a read might answer differently. It is empty while there is no store.
func (m *Memory) Stamp() string {
	info, err := os.Stat(storePath())
	if err != nil {
		return ""
	}
	return fmt.Sprint(m.Project.ID, " ", m.today(), info.Size(), info.ModTime().UnixNano(), m.curve())
}

// connect returns the database, or nil if there is none and none is to be created.
//
// It keeps SQLite's rollback journal. A write-ahead log cannot be read from a sandbox that keeps the folder read-only.
func (m *Memory) connect(ctx context.Context, create bool) (*sql.DB, error) {
	m.opening.Lock()
	defer m.opening.Unlock()
	if m.db != nil {
		return m.db, nil
	}
	if err := config.RequireHome(); err != nil && create {
		return nil, err
	} else if err != nil {
		return nil, nil // without a home there is no store to read
	}
	path, err := filepath.Abs(storePath())
	if _, missing := os.Stat(path); err == nil && errors.Is(missing, fs.ErrNotExist) {
		if !create {
			return nil, nil
		}
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return nil, err
	}
	const options = "_txlock=immediate&_pragma=busy_timeout(20000)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)"
	address := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path), RawQuery: options}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := prepare(ctx, db); err != nil {
		return nil, errors.Join(explain(err), db.Close())
	}
	m.db = db
	return db, nil
}

var errMalformed = errors.New("it is malformed")

// prepare gives an empty database its tables, and refuses any that is not in this build's format.
func prepare(ctx context.Context, db *sql.DB) error {
	var version int
	err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version)
	switch {
	case err != nil || version == format:
		return err
	case version > format:
		return &fault.Refusal{
			Code: fault.NewerFormat, Remedy: "upgrade Prism, then run the command again",
			Message: fmt.Sprintf("%s is in format %d, and this Prism reads format %d", storePath(), version, format),
		}
	}
	return transact(ctx, db, func(tx *sql.Tx) error {
		var tables int
		const contents = "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version"
		err := tx.QueryRowContext(ctx, contents).Scan(&version, &tables)
		switch {
		case err != nil || version == format: // another process was first
			return err
		case tables > 0:
			return fmt.Errorf("%w: it has tables, but no version", errMalformed)
		}
		return exec(ctx, tx, fmt.Sprintf("%s PRAGMA user_version = %d", schema, format))
	})
}

// explain gives a failure of the database its remedy.
func explain(err error) error {
	code := 0
	if failure, is := errors.AsType[*sqlite.Error](err); is {
		code = failure.Code() & 0xff
	}
	switch {
	case code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || errors.Is(err, errMalformed):
		return &fault.Failure{
			Err:    fmt.Errorf("the memory in %s is damaged, and was left as it is: %w", storePath(), err),
			Remedy: fmt.Sprintf("mv %[1]s %[1]s.damaged", prose.ShellWord(storePath())),
		}
	case code == sqlite3.SQLITE_READONLY || code == sqlite3.SQLITE_CANTOPEN:
		return &fault.Failure{
			Err: fmt.Errorf("%s cannot be written: %w", storePath(), err), Remedy: "run the command outside the sandbox",
		}
	}
	return err
}

func transact(ctx context.Context, db *sql.DB, change func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to roll back
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// write makes a change, wholly or not at all, and creates the store for it if need be.
func (m *Memory) write(ctx context.Context, change func(*sql.Tx) error) error {
	db, err := m.connect(ctx, true)
	if err != nil {
		return err
	}
	return explain(transact(ctx, db, func(tx *sql.Tx) error {
		const enrol = "INSERT OR IGNORE INTO projects VALUES (?, ?, ?)"
		if err := exec(ctx, tx, enrol, m.Project.ID, m.Project.Name, m.Project.Remote); err != nil {
			return err
		}
		if err := change(tx); err != nil {
			return err
		}
		return m.Enrol()
	}))
}

func exec(ctx context.Context, tx *sql.Tx, statement string, args ...any) error {
	_, err := tx.ExecContext(ctx, statement, args...)
	return err
}

// read answers a query. Where there is no store there are no rows.
func read[Row any](
	ctx context.Context, m *Memory, scan func(*sql.Rows) (Row, error), statement string, args ...any,
) ([]Row, error) {
	db, err := m.connect(ctx, false)
	if db == nil {
		return []Row{}, err
	}
	found, err := query(ctx, db, scan, statement, args...)
	return found, explain(err)
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func query[Row any](
	ctx context.Context, from querier, scan func(*sql.Rows) (Row, error), statement string, args ...any,
) ([]Row, error) {
	rows, err := from.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := []Row{}
	for rows.Next() {
		row, err := scan(rows)
		if err != nil {
			return nil, err
		}
		found = append(found, row)
	}
	return found, rows.Err()
}

// single scans a row of one column.
func single[Value any](rows *sql.Rows) (Value, error) {
	var value Value
	err := rows.Scan(&value)
	return value, err
}

// first is the first row, or the zero value if there is none.
func first[Row any](rows []Row) (row Row) {
	if len(rows) > 0 {
		row = rows[0]
	}
	return row
}

// Verify reads the whole store, and reports any damage.
func (m *Memory) Verify(ctx context.Context) error {
	findings, err := read(ctx, m, single[string], "PRAGMA quick_check(1)")
	if len(findings) > 0 && findings[0] != "ok" {
		return explain(fmt.Errorf("%w: %s", errMalformed, findings[0]))
	}
	return err
}

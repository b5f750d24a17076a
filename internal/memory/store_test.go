package memory

import (
	"database/sql"
	"fmt"
	"os"
	"testing"

	"prism/internal/fault"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadingCreatesNoStore(t *testing.T) {
	m := fresh(t)
	assert.Empty(t, ids(m.Search(t.Context(), "anything", 5)))
	assert.Zero(t, must(m.Summary(t.Context())).Active)
	assert.NoDirExists(t, Data())
}

// released opens a copy of what the first release wrote: testdata/format-1 must never be changed.
func released(t *testing.T) *Memory {
	home(t)
	require.NoError(t, os.CopyFS(Data(), os.DirFS("testdata/format-1")))
	return open(t, repository(t, "git@example.com:team/app.git"))
}

func TestAReleasedStoreIsRead(t *testing.T) {
	m, ctx := released(t), t.Context()
	require.NoError(t, m.Verify(ctx))
	assert.Equal(t, []string{"write-british-english", "keep-money-in-integer-cents"}, must(m.Push(ctx)).Engrams)
	for query, id := range map[string]string{
		"migrating": "idle", "batches": "idle", "回滚": "idle", "linters": "vendor-the-linter",
	} {
		assert.Equal(t, []string{id}, ids(m.Search(ctx, query, 5)), "words are still stemmed as the index has them")
	}
	assert.Equal(t, []string{"use-floats"}, ids(m.List(ctx, Archived)))
	assert.Equal(t, 1, must(m.Stats(ctx, 30, 5)).Hits)
	assert.Equal(t, "it is common knowledge", must(m.Decisions(ctx, 1, true))[0].Failed[NoveltyGate])
	assert.Equal(t, "Deploy on weekdays", must(m.NextBatch(ctx)).Candidates[0].Engram.Text)
	assert.Equal(t, int64(120), must(m.MinedUpTo(ctx, "session.jsonl")))
	assert.Len(t, must(m.SearchObservations(ctx, Inquiry{Query: "deployed", Limit: 5})), 2, "one was in the inbox")
	assert.True(t, m.Project.Capturing())
	assert.Equal(t, 1, m.Project.Backoff().Failures)
	teach(t, m, "It can be written too")
}

func TestANewStoreHasTheTablesOfAReleasedOne(t *testing.T) {
	tables := func(m *Memory) []string {
		teach(t, m, "Anything")
		return must(read(t.Context(), m, single[string], "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name"))
	}
	assert.Equal(t, tables(released(t)), tables(fresh(t)),
		"a change to schema.sql needs a new format, and a step in prepare that leads to it")
}

func TestANewerStoreIsRefusedWithAdvice(t *testing.T) {
	m := released(t)
	alter(fmt.Sprint("PRAGMA user_version = ", format+1))(t)
	before := contentOf(storePath())
	_, writing := m.Teach(t.Context(), Lesson{Text: "After"})
	_, reading := m.List(t.Context(), Active)
	for _, err := range []error{writing, reading} {
		refusedAs(t, fault.NewerFormat, err)
		assert.Contains(t, fault.Explain(err).Remedy, "upgrade Prism")
	}
	assert.Equal(t, before, contentOf(storePath()))
}

func alter(statement string) func(*testing.T) {
	return func(t *testing.T) {
		db := must(sql.Open("sqlite", storePath()))
		must(db.ExecContext(t.Context(), statement))
		require.NoError(t, db.Close())
	}
}

func TestAStoreThatCannotBeReadIsReportedAndKept(t *testing.T) {
	for report, damage := range map[string]func(*testing.T){
		"not a database": func(t *testing.T) {
			require.NoError(t, os.WriteFile(storePath(), []byte("some notes of mine"), 0o600))
		},
		"malformed":      func(t *testing.T) { require.NoError(t, os.Truncate(storePath(), 5000)) },
		"tables, but no": alter("PRAGMA user_version = 0"),
	} {
		t.Run(report, func(t *testing.T) {
			m := fresh(t)
			teach(t, m, "Before")
			require.NoError(t, m.Close())
			damage(t)
			before := must(os.ReadFile(storePath()))
			_, err := m.Teach(t.Context(), Lesson{Text: "After"})
			require.ErrorContains(t, err, report)
			_, err = m.List(t.Context(), Active)
			require.ErrorContains(t, err, report)
			assert.Equal(t, before, must(os.ReadFile(storePath())))
		})
	}
}

package memory

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/lists"
)

func TestEngramsSurviveMarkdown(t *testing.T) {
	m, ctx, dir := fresh(t), t.Context(), t.TempDir()
	fact(t, m, Engram{
		Kind: ErrorRecipe, Text: "Kill the idle transaction.\nThen retry.", Trigger: `error: "lock" # held`, Domain: "database", Tags: []string{"pg", "lock timeout"},
		Details: "## Symptoms\nIt hangs.", Evidence: []string{"seen: twice"}, EvidenceCount: 2, Successes: 3, Pinned: true,
	})
	must(m.Teach(ctx, Lesson{Text: "Пиши тесты", Scope: Global, Model: "small"}))
	must(m.Record(ctx, "# starts a comment\n## Evidence\nends a report", Solution))
	want := must(onDay(m, 9).List(ctx, Active, Proposed))
	assert.Len(t, must(m.Export(ctx, dir)), 3)

	other := onDay(fresh(t), 9)
	must(other.Import(ctx, dir))
	assert.JSONEq(t, encode(want[0]), encode(must(other.Get(ctx, want[0].ID))))
	assert.ElementsMatch(t, lists.Map(want, encode[Engram]), lists.Map(must(other.List(ctx, Active, Proposed)), encode[Engram]))
}

func TestImportReadsFilesAsTheyAreTyped(t *testing.T) {
	m, ctx, dir := fresh(t), t.Context(), t.TempDir()
	known := teach(t, m, "Retry")
	must(m.Pin(ctx, known.ID, true))
	file := put(t, filepath.Join(dir, "Retry.md"), "\uFEFF\r\n---\r\nKind: Tool Pattern\r\ntrigger: \"when: it says \"busy\"\"\r\n\r\nconfidence: 0.6\r\n"+
		"evidence_count: 4\r\nlast_observed: 2025-12-30\r\ntags:\r\n  - net\r\n  - 'http'\r\n---\r\n# Title\r\nRetry with password=hunter2\r\n\r\n## Evidence\r\n- Once\r\n")
	got := must(m.Import(ctx, file))[0]
	assert.True(t, got.Known && got.Pinned)
	assert.Equal(t, []any{Procedure, `when: it says "busy"`, []string{"net", "http"}, "Retry with password=[REDACTED]", []string{"Once"}, 0.8, 4, "2026-01-01"},
		[]any{got.Kind, got.Trigger, got.Tags, got.Text, got.Evidence, got.Base, got.EvidenceCount, got.LastObserved})

	put(t, filepath.Join(dir, "a.md"), "---\nconfidence: high\nscope: team\n---\nText")
	put(t, filepath.Join(dir, "b.md"), "No front matter")
	put(t, filepath.Join(dir, "c.md"), "---\nkind: solution\n---\nFine")
	_, err := m.Import(ctx, dir)
	var refusal *fault.Refusal
	require.ErrorAs(t, err, &refusal)
	require.Len(t, refusal.Problems, 2)
	assert.Regexp(t, `scope must be project or global.*confidence must be a number`, refusal.Problems[0].Message)
	assert.Len(t, ids(m.List(ctx, Active)), 1, "all or nothing")
}

func TestAnIndentedRuleHidesNoKey(t *testing.T) {
	fields, body, err := FrontMatter([]byte("---\nname: a-b\ndescription: |\n  Helps.\n  ---\nallowed-tools: Bash\n--- \nText"))
	require.NoError(t, err)
	assert.Len(t, fields, 3)
	assert.Equal(t, "Text", body)
}

func TestImportRefusesTwoFilesWithOneID(t *testing.T) {
	m, dir := fresh(t), t.TempDir()
	put(t, filepath.Join(dir, "api/notes.md"), "---\n---\nOne")
	put(t, filepath.Join(dir, "web/notes.md"), "---\n---\nTwo")
	_, err := m.Import(t.Context(), dir)
	refusedAs(t, fault.UnfitText, err)
	put(t, filepath.Join(dir, "web/notes.md"), "---\nscope: global\n---\nTwo")
	assert.Len(t, must(m.Import(t.Context(), dir)), 2)
}

func TestExportReplacesOnlyItsOwnFiles(t *testing.T) {
	m, dir := fresh(t), t.TempDir()
	teach(t, m, "Tabs")
	must(m.Export(t.Context(), dir))
	mine := put(t, must(m.Export(t.Context(), dir))[0], "My notes")
	_, err := m.Export(t.Context(), dir)
	require.ErrorContains(t, err, mine)
	assert.Equal(t, "My notes", contentOf(mine))
}

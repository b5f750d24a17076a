package memory

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/lists"
)

func TestEngramsSurviveMarkdown(t *testing.T) {
	m, ctx, dir := fresh(t), t.Context(), t.TempDir()
	fact(t, m, Engram{
		Kind: ErrorRecipe, Text: "Kill the idle transaction.\nThen retry.", Trigger: `error: "lock" # held`,
		Domain: "database", Tags: []string{"pg", "lock timeout"},
		Details: "## Symptoms\nIt hangs.", Evidence: []string{"seen: twice"}, EvidenceCount: 2, Successes: 3, Pinned: true,
	})
	must(m.Teach(ctx, Lesson{Text: "Пиши тесты", Scope: Global, Model: "small"}))
	must(m.Record(ctx, "# starts a comment\n## Evidence\n\\# ends a report", Solution))
	want := must(onDay(m, 9).List(ctx, Active, Proposed))
	assert.Len(t, must(m.Export(ctx, dir)).Files, 3)

	other := onDay(fresh(t), 9)
	must(other.Import(ctx, dir))
	assert.JSONEq(t, encode(want[0]), encode(must(other.Get(ctx, want[0].ID))))
	assert.ElementsMatch(t, lists.Map(want, encode[Engram]),
		lists.Map(must(other.List(ctx, Active, Proposed)), encode[Engram]))
}

func TestImportReadsFilesAsTheyAreTyped(t *testing.T) {
	m, ctx, dir := fresh(t), t.Context(), t.TempDir()
	known := teach(t, m, "Retry")
	must(m.Pin(ctx, known.ID, true))
	file := put(t, filepath.Join(dir, "Retry.md"), "\uFEFF\r\n---\r\nID: Retry\r\nKind: Tool Pattern\r\n"+
		"trigger: \"when: it says \"busy\"\"\r\n\r\nconfidence: 0.6 # a guess\r\n"+
		"evidence_count: 4\r\nlast_observed: 2025-12-30\r\ntags:\r\n  - net\r\n  - 'http'\r\n---\r\n"+
		"# Title\r\nRetry with password=hunter2\r\n\r\n## Evidence\r\n- Once\r\n")
	got := must(m.Import(ctx, file))[0]
	assert.True(t, got.Known && got.Pinned)
	assert.Equal(t,
		[]any{Procedure, `when: it says "busy"`, []string{"net", "http"}, "Title:\nRetry with password=[REDACTED]",
			[]string{"Once"}, 0.8, 4, "2026-01-01"},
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
	const text = "---\nname: a-b\ndescription: |\n  Helps.\n  ---\nallowed-tools: Bash\n--- \nText"
	fields, body, err := FrontMatter([]byte(text))
	require.NoError(t, err)
	assert.Len(t, fields, 3)
	assert.Equal(t, "Text", body)
}

func TestImportRefusesTwoFilesWithOneID(t *testing.T) {
	m, dir := fresh(t), t.TempDir()
	put(t, filepath.Join(dir, "api/notes.md"), "---\nid: notes\n---\nOne")
	put(t, filepath.Join(dir, "web/notes.md"), "---\nid: notes\n---\nTwo")
	_, err := m.Import(t.Context(), dir)
	refusedAs(t, fault.UnfitText, err)
	put(t, filepath.Join(dir, "web/notes.md"), "---\nid: notes\nscope: global\n---\nTwo")
	assert.Len(t, must(m.Import(t.Context(), dir)), 2)
}

func TestExportReplacesOnlyItsOwnFiles(t *testing.T) {
	m, dir := fresh(t), t.TempDir()
	teach(t, m, "Tabs")
	must(m.Export(t.Context(), dir))
	mine := put(t, must(m.Export(t.Context(), dir)).Files[0], "My notes")
	_, err := m.Export(t.Context(), dir)
	require.ErrorContains(t, err, mine)
	assert.Equal(t, "My notes", contentOf(mine))
}

func activeTexts(t *testing.T, m *Memory) []string {
	return lists.Map(must(m.List(t.Context(), Active)), Engram.Line)
}

func TestNoExportBringsBackAWithdrawnRule(t *testing.T) {
	m, ctx, dir, old := fresh(t), t.Context(), t.TempDir(), t.TempDir()
	wrong, unwanted := teach(t, m, "Deploy from release"), teach(t, m, "Write tersely")
	must(m.Export(ctx, dir))
	must(m.Export(ctx, old))
	must(m.Correct(ctx, wrong.ID, "Deploy from main"))
	must(m.Forget(ctx, unwanted.ID))
	stranger := put(t, filepath.Join(dir, "project/other.md"), "---\nstate: proposed\n---\nAnother project's")
	exported := must(m.Export(ctx, dir))
	assert.Len(t, exported.Withdrawn, 2)
	assert.Equal(t, []string{stranger}, exported.Others)

	must(m.Import(ctx, old))
	assert.Equal(t, []string{"Deploy from main"}, activeTexts(t, m))
	other := fresh(t)
	must(other.Import(ctx, old))
	must(other.Import(ctx, dir))
	assert.Equal(t, []string{"Deploy from main"}, activeTexts(t, other))
}

func TestAnEditedExportReplacesTheTextAndKeepsTheOld(t *testing.T) {
	m, ctx, dir, old := fresh(t), t.Context(), t.TempDir(), t.TempDir()
	rule := teach(t, m, "Count in cents")
	must(m.Export(ctx, old))
	file := must(m.Export(ctx, dir)).Files[0]
	put(t, file, strings.Replace(contentOf(file), "\nCount in cents", "\nCount in pence", 1))
	_, err := m.Export(ctx, dir)
	require.ErrorContains(t, err, file, "the edit would be lost")

	imported := must(m.Import(ctx, file))[0]
	assert.Equal(t, rule.ID, imported.ID)
	assert.Equal(t, "Count in cents", must(m.Get(ctx, imported.EarlierText)).Text)
	must(m.Import(ctx, old))
	assert.Equal(t, []string{"Count in pence"}, activeTexts(t, m))
	must(m.Export(ctx, old))
}

func TestAnImportKeepsANamesake(t *testing.T) {
	m, ctx, dir := fresh(t), t.Context(), t.TempDir()
	teach(t, m, "Pass -V")
	must(m.Export(ctx, dir))
	put(t, filepath.Join(dir, "api/Note.md"), "---\n---\nOne")
	put(t, filepath.Join(dir, "web/note.md"), "---\n---\nTwo")

	other := fresh(t)
	teach(t, other, "Pass -v")
	teach(t, other, "Note")
	for range 2 {
		must(other.Import(ctx, dir))
		assert.ElementsMatch(t, []string{"Pass -v", "Pass -V", "Note", "One", "Two"}, activeTexts(t, other))
	}
}

func TestAHeadingIsPartOfTheRule(t *testing.T) {
	for body, want := range map[string]string{
		"# Never on Friday\n\nWe lost a weekend.":      "Never on Friday: We lost a weekend.",
		"#\u00a0Never\u00a0on Friday \nIt hurts.":      "Never on Friday: It hurts.",
		"#\tNever on Friday #":                         "Never on Friday",
		"# Deploys\n## Not on Friday!\nIt hurts.":      "Deploys: Not on Friday! It hurts.",
		"# Use tabs\nUse tabs in Go.":                  "Use tabs in Go.",
		"## Evidence\n- Once\n# Use tabs":              "Use tabs",
		"Run\n```\n## Evidence\nmake\n```\n## Why\nSo": "Run ``` ## Evidence make ```",
	} {
		assert.Equal(t, want, must(parseNote("a.md", []byte("---\n---\n"+body))).Line())
	}
	assert.Equal(t, "Use tabs: Always.", must(parseNote("a.md", []byte("---\ntitle: Use tabs\n---\nAlways."))).Line())
}

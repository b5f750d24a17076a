package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"prism/internal/config"
	"prism/internal/fault"
)

func TestAUseRaisesConfidenceOnceADayAndIsNoEvidence(t *testing.T) {
	m, ctx := fresh(t), t.Context()
	engram := teach(t, m, "Indent with tabs")
	for day, want := range []float64{0.8, 0.83, 0.855, 0.877} {
		for range 2 {
			require.NoError(t, onDay(m, day).Retrieved(ctx, "test", "prism_search", "tabs password=hunter2", []Engram{engram}))
		}
		assert.Equal(t, want, must(m.Get(ctx, engram.ID)).Confidence, "day %d", day)
	}
	used := must(m.Get(ctx, engram.ID))
	assert.Equal(t, 1, used.EvidenceCount)
	assert.False(t, m.Promotable(used))
	assert.NotContains(t, contentOf(storePath()), "hunter2")

	require.NoError(t, onDay(m, 34).Retrieved(ctx, "test", "prism_search", "none", nil))
	require.NoError(t, m.Retrieved(ctx, "test", GetTool, engram.ID, []Engram{engram}))
	assert.Equal(t, 0.566, must(m.Get(ctx, engram.ID)).Confidence, "a use first decays, to 0.489")
	teach(t, m, "Never read")
	assert.Equal(t, Stats{
		Days: 30, Retrievals: 2, Previous: 8, Searches: 1, ByClient: map[string]int{"test": 2}, Top: []Tally{{engram.ID, 1}},
		Pushes: 1, Unretrieved: 1, Never: []string{"never-read"},
	}, must(m.Stats(ctx, 30, 10)))
}

func TestThePushIsEveryRuleInOrder(t *testing.T) {
	m, ctx := fresh(t), t.Context()
	for i := range 11 {
		teach(t, m, fmt.Sprint("Preference ", i))
	}
	must(m.Correct(ctx, "preference-0", "The correction"))
	must(m.Pin(ctx, fact(t, m, Engram{Kind: DomainFact, Text: "The pinned fact"}).ID, true))
	fact(t, m, Engram{Kind: Solution, Text: "The solution"})
	must(m.Record(ctx, "The recording", Correction))
	must(m.Teach(ctx, Lesson{Text: "The small model's rule", Model: "small"}))

	text := contentOf(m.Project.Root, claudeRules)
	assert.Contains(t, text, "- The pinned fact (0.80)\n- The correction\n- Preference 10 (0.80)\n")
	assert.Equal(t, 12, strings.Count(text, "\n- "))
	assert.Contains(t, text, "Further notes in the memory: 1.")
	assert.NotRegexp(t, "solution|recording|small", text)
	forCursor := contentOf(m.Project.Root, ".cursor/rules/prism.mdc")
	assert.True(t, strings.HasSuffix(forCursor, "alwaysApply: true\n---\n"+text))
}

func TestSyncKeepsToItsOwnFiles(t *testing.T) {
	m, ctx, outside := fresh(t), t.Context(), t.TempDir()
	mine := put(t, filepath.Join(m.Project.Root, claudeRules), "My own rules\n")
	rule := teach(t, m, "Indent with tabs")
	must(m.Forget(ctx, rule.ID))
	require.NoError(t, os.Symlink(outside, filepath.Join(m.Project.Root, ".cursor")), "the folder went with its file")

	must(m.Restore(ctx, rule.ID))
	assert.Equal(t, []string{claudeRules, ".cursor/rules/prism.mdc"}, must(m.Sync(ctx)).Foreign)
	assert.Empty(t, must(os.ReadDir(outside)))
	assert.Equal(t, "My own rules\n", contentOf(mine))
}

func TestMaintenance(t *testing.T) {
	m, ctx := fresh(t), t.Context()
	lapsing, lasting := fact(t, m, Engram{Kind: Solution, Text: "Lapsing"}), teach(t, m, "Lasting")
	require.NoError(t, m.SetCapture(ctx, true))
	require.NoError(t, m.Observe(Observation{Event: ToolStart, Text: "extracted"}))
	must(m.AddMined(ctx, "file", 1, []Observation{{Event: ToolStart, Text: "mined"}}))
	require.NoError(t, m.ApplyBatch(ctx, new(must(m.NextBatch(ctx)))))
	require.NoError(t, m.Observe(Observation{Event: ToolStart, Text: "pending"}))

	assert.Equal(t, Maintenance{}, must(onDay(m, 29).Maintain(ctx)))
	assert.Equal(t, Maintenance{Archived: 1, Purged: 1}, must(onDay(m, 82).Maintain(ctx)))
	assert.Equal(t, Maintenance{}, must(m.Maintain(ctx)))
	assert.Equal(t, Maintenance{Deleted: 1}, must(onDay(m, 82+181).Maintain(ctx)))
	_, err := m.Get(ctx, lapsing.ID)
	refusedAs(t, fault.UnknownEngram, err)
	assert.Equal(t, []string{lasting.ID}, ids(m.List(ctx, Active)))
	assert.Len(t, must(m.Recent(ctx, LogFilter{}, 9)), 2)
}

func TestResetKeepsWhatIsNotTheProjectsToLose(t *testing.T) {
	m, ctx := fresh(t), t.Context()
	other := open(t, repository(t, ""))
	teach(t, other, "Theirs")
	teach(t, m, "Zebrafish are ours")
	must(m.Teach(ctx, Lesson{Text: "Global", Scope: Global}))
	must(m.Remember(ctx, "Memo"))
	require.NoError(t, m.SetCapture(ctx, true))
	require.NoError(t, m.Observe(Observation{Event: ToolStart, Text: "zebrafish"}))

	require.NoError(t, m.Uninstall(ctx))
	assert.Equal(t, []string{"memo", "global"}, ids(m.List(ctx, Active)))
	assert.Equal(t, []string{"theirs", "global"}, ids(other.Rules(ctx, "")))
	assert.NotContains(t, strings.ToLower(contentOf(storePath())), "zebrafish")
	assert.False(t, m.Project.Capturing())
	assert.Len(t, must(os.ReadDir(m.Project.Root)), 1, "only .git")
	assert.NotContains(t, contentOf(m.Project.Root, ".git/info/exclude"), "prism")
}

func TestToolInputKeepsCommandsAndHidesSecrets(t *testing.T) {
	home(t)
	require.NoError(t, config.Set("", config.ScrubPatterns, []string{`ACME-\d+`}))
	require.NoError(t, config.Set("", config.BlockPatterns, []string{`payroll`}))
	m := open(t, repository(t, ""))
	admit := func(input string) string {
		o, admitted := m.CleanObservation(Observation{Event: ToolStart, Text: ToolInput(gjson.Parse(input), "/src/app")})
		if !admitted {
			return "blocked"
		}
		return o.Text
	}
	assert.Equal(t, `command: ls -a && git add . && python -c "max(args)" /src/app/the`,
		admit(`{"command": "ls -a && git add . && python -c \"max(args)\" /src/app/the", `+
			`"cwd": "/src", "timeout": 5, "note": ""}`))
	assert.Equal(t, "file_path: a/b.go", admit(`{"file_path": "/src/app/a/b.go"}`))
	assert.Equal(t, "password: [REDACTED]\n"+`env: {"token": "[REDACTED]", "ticket": "[REDACTED]"}`,
		admit(`{"password": "two words", "env": {"token": "a b", "ticket": "ACME-1"}}`))
	assert.Equal(t, "blocked", admit(`{"command": "cat PAYROLL.csv"}`))
	assert.NotContains(t, admit(`{"c": "`+strings.Repeat("x ", 990)+`ghp_`+strings.Repeat("aB3", 12)+`"}`), "ghp_",
		"a secret across the cut")
}

func TestConfidenceDecaysWhenRead(t *testing.T) {
	m := fresh(t)
	id := fact(t, m, Engram{Kind: Solution, Text: "Warm the cache first"}).ID
	rule := teach(t, m, "Indent with tabs").ID
	for day, want := range map[int]float64{0: 0.8, 3: 0.8, 4: 0.783, 31: 0.45, 59: 0.275, 81: 0.202, 82: 0.199} {
		engram := must(onDay(m, day).Get(t.Context(), id))
		assert.Equal(t, want, engram.Confidence, "day %d", day)
		assert.Equal(t, day == 82, engram.State == Archived, "day %d", day)
	}
	assert.Equal(t, []string{rule}, ids(onDay(m, 400).Rules(t.Context(), "")), "a preference never lapses")
	assert.Equal(t, 0.8, must(m.Restore(t.Context(), id)).Confidence)
	assert.Equal(t, 0.45, must(onDay(m, 431).Pin(t.Context(), id, true)).Confidence)
	assert.Equal(t, 0.45, must(onDay(m, 700).Get(t.Context(), id)).Confidence, "a pin stops decay")

	trend := must(m.Trend(t.Context(), id))
	assert.Len(t, trend, 366)
	assert.Contains(t, trend, Point{daysAfter("2026-01-01", 404), 0.783})
}

func TestSearchAndRelevance(t *testing.T) {
	m, ctx := fresh(t), t.Context()
	recipe := fact(t, m, Engram{
		Kind: ErrorRecipe, ID: "recipe", Trigger: "migrations hang", Domain: "database", Text: "Kill the idle transaction.",
	})
	fact(t, m, Engram{Kind: Solution, ID: "solution", Trigger: "migrations hang", Text: "Split them by writeBatch."})
	teach(t, m, "数据库迁移必须可以回滚")

	assert.Equal(t, recipe.ID, ids(m.Search(ctx, "migration error", 5))[0])
	assert.Equal(t, []string{"recipe"}, ids(m.Search(ctx, `"transactions" AND (`, 5)),
		"bodies, stems, and no query syntax")
	assert.Equal(t, []string{"solution"}, ids(m.Search(ctx, "batches", 5)))
	assert.Len(t, ids(m.Search(ctx, "回滚", 5)), 1)
	assert.Equal(t, []string{"recipe"}, ids(m.Relevant(ctx, Topic{Files: []string{"schema.sql"}}, 5)))
	assert.Empty(t, ids(m.Relevant(ctx, Topic{Text: "Add an idle animation", Files: []string{"app.css"}}, 5)),
		"nothing pads the answer")
}

func TestBrowsingGivesEachScopeItsMostConfident(t *testing.T) {
	m, ctx, dir := fresh(t), t.Context(), t.TempDir()
	for i := range 500 {
		put(t, filepath.Join(dir, fmt.Sprint(i, ".md")), fmt.Sprintf("---\nconfidence: 0.%d\n---\nNote %d", 300+i*7%500, i))
	}
	put(t, filepath.Join(dir, "last.md"), "---\nscope: global\nconfidence: 0.25\n---\nGlobal")
	must(m.Import(ctx, dir))
	all, page := must(m.List(ctx, Active)), must(m.Browse(ctx, "", Active))
	assert.Equal(t, append(all[:200:200], all[500]), page.Engrams)
	assert.Equal(t, []int{300, 501}, []int{page.More, page.Totals.Active})
	assert.Equal(t, []string{"last"}, must(m.IDs(ctx, "la")))
}

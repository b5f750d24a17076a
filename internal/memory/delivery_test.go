package memory

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func importRules(t *testing.T, m *Memory, count int, keys, format string) {
	dir := t.TempDir()
	for i := range count {
		text := fmt.Sprintf(format, i)
		put(t, filepath.Join(dir, Slug(text)+".md"), "---\n"+keys+"\n---\n"+text)
	}
	must(m.Import(t.Context(), dir))
}

func TestAllOfAPersonsRulesAreDeliveredWhileTheyFit(t *testing.T) {
	m, ctx := fresh(t), t.Context()
	importRules(t, m, 3, "pinned: true", "Pinned %d")
	importRules(t, m, 30, "", "Taught %d "+strings.Repeat("x", 60))
	long := teach(t, m, strings.Repeat("long ", 100)+"end")
	fact(t, m, Engram{Kind: Solution, Text: "Warm the invoice cache", Details: "## How\nSlowly."})
	fact(t, m, Engram{Kind: Solution, Text: "Nothing to do with it"})

	lines := must(m.Briefing(ctx, Topic{Text: "Print an invoice"}))
	assert.Len(t, lines, 35)
	assert.Equal(t, []string{"Pinned 2", "Pinned 1", "Pinned 0", long.Text}, lines[:4])
	assert.Equal(t, "Warm the invoice cache (more: `prism memory show warm-the-invoice-cache`)", lines[34])
	assert.Len(t, must(m.Push(ctx)).Engrams, 34)

	importRules(t, m, 50, "source: extracted\nconfidence: 0.9", "A model's view of the invoice, %d")
	assert.Equal(t, 30, strings.Count(strings.Join(must(m.Briefing(ctx, Topic{Text: "invoice"})), ""), "Taught"))
}

func TestRulesThatDoNotFitAreCounted(t *testing.T) {
	m, ctx := fresh(t), t.Context()
	importRules(t, m, 1, "confidence: 0.3", "Round each invoice to %d places")
	importRules(t, m, 1, "confidence: 0.3\npinned: true", "Pinned %d")
	importRules(t, m, 100, "", "Taught %d "+strings.Repeat("x", 60))

	lines := must(m.Briefing(ctx, Topic{Text: "Print an invoice"}))
	rules, last := lines[:len(lines)-1], lines[len(lines)-1]
	assert.Equal(t, []string{"Pinned 0", "Round each invoice to 0 places"}, rules[:2])
	assert.InDelta(t, rulesBudget-40, len(strings.Join(rules, "\n- ")), 40)
	assert.Contains(t, last, fmt.Sprintf(": %d more rules. `prism search", 102-len(rules)))
	push := must(m.Push(ctx))
	assert.Contains(t, push.Text, fmt.Sprintf(": %d more rules.", 102-len(push.Engrams)))

	importRules(t, m, 2, "pinned: true", "Long %d "+strings.Repeat("y ", 900))
	assert.Contains(t, must(m.Push(ctx)).Text, "(1 pinned)")
}

//go:build browser

package dashboard_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/memory"
	"prism/internal/test/browsertest"
	"prism/internal/test/testkit"
)

const markup = `<script>ran=1</script><img src=x onerror=ran=1> [a](javascript:ran=1) <a href="javascript:ran=1">b</a>`

// live lists whatever in the page came from markup. The content security policy would stop it from running,
// so this also shows that the page does not lean on the policy.
const live = `() => [
	...document.querySelectorAll(
		"body :is(script, iframe, img:not([src='icon.svg']), [onerror], a:not([href^='#/'], [href^='https://']))"),
].map(e => e.outerHTML).concat(window.ran ? ["it ran"] : [])`

func TestBrowserKeepsMarkupInEveryFieldInert(t *testing.T) {
	p := testkit.New(t).With("BEADS_ACTOR=<img src=x onerror=ran=1>")
	m := memoryOf(p)
	stored, err := m.Teach(t.Context(), memory.Lesson{Text: markup})
	require.NoError(t, err)
	_, err = m.Correct(t.Context(), stored.ID, "Not "+markup)
	require.NoError(t, err)
	fill := strings.NewReplacer("MARKUP", "'"+markup+"'", "BLOCKS", fmt.Sprintf("%q", strings.ReplaceAll(
		"# M\n> M\n\n- M\n  1. **M**\n\n| M |\n|--|\n| M |\n\n"+
			"```M\nM\n```\n<!-- unseen --> src/**/a/** b/*c*\n[hidden]: https://example.com/a\n", "M", markup))).Replace
	plan := fill(`summary: BLOCKS
requirements: [{id: REQ-HI-001, text: MARKUP, acceptance: [MARKUP]}]
design: BLOCKS
decisions: [{text: MARKUP, covers: [REQ-HI-001]}]
tasks: [{key: TASK-001, title: MARKUP, covers: [REQ-HI-001], done_when: MARKUP, manual: MARKUP, check: ` +
		fmt.Sprintf("%q", "true # \u202e"+markup) + `}]`)
	address, _ := p.Dashboard()
	page := browsertest.Launch(t)
	shows := func(path string, selectors ...string) {
		t.Helper()
		page.Open(address + "#/" + path)
		for _, selector := range selectors {
			page.Await(selector, "<img src=x onerror=ran=1>")
		}
		assert.Empty(t, browsertest.Value[[]string](page, live), path)
	}

	step := p.Submit(start(p, markup), fill("questions: [MARKUP]"))
	item := "items/" + step.ID
	shows("", ".request", ".tile")
	shows(item, "h1", ".notice li")
	step = p.Submit(p.Submit(step, fill("answers: [MARKUP]")), plan)
	step = p.Step("refine", step.ID, markup)
	shows(item, ".notice.info")
	p.Write("<img src=x onerror=ran=1>", markup)
	step = p.Submit(step, fill("design: MARKUP\ndecisions: [{text: MARKUP, covers: [REQ-HI-001]}]\nkeep: [tasks]"))
	shows(item, ".delta", ".notice.warn", ".box", ".commands", ".children mark", "dl dt",
		".prose h3", ".prose blockquote", ".prose ul ol strong", ".prose td", ".prose pre")
	page.Await(".commands", `true # \u202e<script>`)
	page.Await(".prose", "<!-- unseen --> src/**/a/** b/*c* [hidden]: https://example.com/a")

	step = p.Approve(step)
	p.Write("a <img src=x onerror=ran=1>", markup)
	p.Submit(p.Submit(step, fill("summary: MARKUP")), fill("{verdict: repair, findings: [{text: MARKUP}]}"))
	shows(item+"/proof", "td code", ".notice li", ".title .meta")
	shows(item+"/diff", ".file summary", ".file .added")
	shows(item+"/history", ".why")
	shows("items/<img src=x onerror=ran=1>", "#trouble")
	shows("memory", ".statement")
	page.Press("summary", "Not")
	shows("memory", ".engram blockquote", ".engram dd")
}

func TestBrowserMarkdownHidesNoWord(t *testing.T) {
	t.Parallel()
	address, _ := testkit.Empty(t).Dashboard()
	page := browsertest.Launch(t).Open(address)
	page.Await("#yours", "Nothing is open.")
	syntax := strings.Fields("* ** ` ``` ~~~ | |--| # - > [ ]( ) ]: ! <!-- --> <b> _ __ &lt; \\ / " +
		"https://a.example/ REQ-A-1 word")
	pieces := slices.Concat(syntax, []string{" ", " ", "  ", "\n", "\n", "\n\n", "\n- ", "\n| a |\n|-|\n| ", "\n> "})
	random, texts := rand.New(rand.NewPCG(1, 2)), make([]string, 2000)
	for i := range texts {
		for range 40 {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	const renderAll = `texts => import(new URL("markdown.js", location.href))` +
		`.then(({markdown}) => texts.map(text => markdown(text).textContent))`
	shown := browsertest.Value[[]string](page, renderAll, texts)
	// Only these can be a mark of Markdown. A line of nothing but them and colons can be a table's rule.
	unmarked := strings.NewReplacer(
		"*", "", "`", "", "~", "", "|", "", "#", "", "-", "", ">", "", ":", "", " ", "", "\n", "",
	).Replace
	for i, text := range texts {
		require.Equal(t, unmarked(text), unmarked(shown[i]), "%q", text)
	}
	assert.Equal(t, []string{"edit __init__.py, src/**/a/** and &#8238;"},
		browsertest.Value[[]string](page,
			`text => import(new URL("markdown.js", location.href)).then(({markdown}) => [markdown(text).textContent])`,
			"edit __init__.py, src/**/a/** and &#8238;"))
}

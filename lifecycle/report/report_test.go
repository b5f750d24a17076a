package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/lifecycle"
	"prism/lifecycle/lifecycletest"
	"prism/lifecycle/report"
	"prism/lifecycle/view"
	"prism/story"
)

type fields = map[string]any

// reportOf plays a Story with so many requirements to its end. Each of its texts is a label, then these words.
func reportOf(t *testing.T, words, check string, size int) string {
	w := lifecycletest.New(lifecycle.Catalog{story.Light})
	var step view.Step
	take := func(next view.Step, refusal *fault.Refusal) {
		require.Nil(t, refusal)
		step = next
	}
	submit := func(artifact fields) {
		data, err := json.Marshal(artifact)
		require.NoError(t, err)
		take(w.Submit(step.Ticket, string(data)))
	}
	var requirements, evidence []fields
	var ids []string
	for i := range size {
		id := fmt.Sprint("REQ-A-", i)
		requirements = append(requirements, fields{"id": id, "text": "Text " + words, "acceptance": "It is seen."})
		ids, evidence = append(ids, id), append(evidence, fields{"id": id, "evidence": "Evidence " + words})
	}
	for _, name := range strings.Fields(check) {
		w.Files[name] = "ok"
	}
	take(w.Start("app-1", "light", "Request"))
	submit(fields{
		"summary": "Summary " + words, "design": "Design " + words, "requirements": requirements, "checks": []string{check},
		"tasks": []fields{{
			"key": "A", "title": "Title " + prose.Head(prose.OneLine(words), 100), "covers": ids, "done_when": "It works.",
			"check": check,
		}},
	})
	take(w.Send(step.ID, lifecycle.Approve{Digest: step.Digest}))
	w.Files["pkg/__init__.py"] = "new"
	submit(fields{"summary": "Wrote it."})
	submit(fields{"verdict": "pass", "requirements": evidence})
	q, refusal := w.Catalog.Query(w.Snapshot(), step.ID, w)
	require.Nil(t, refusal)
	return report.Of(q.View())
}

// rendered gives the texts of a report's elements by their tag, as GitHub's flavour of Markdown has them.
func rendered(t *testing.T, source string) map[string][]string {
	var page bytes.Buffer
	require.NoError(t, goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(source), &page))
	require.NotContains(t, page.String(), "raw HTML omitted")
	root, err := html.Parse(&page)
	require.NoError(t, err)
	texts := map[string][]string{}
	for element := range root.Descendants() {
		var text strings.Builder
		for node := range element.Descendants() {
			text.WriteString(prose.When(node.Type == html.TextNode, node.Data))
		}
		if element.Type == html.ElementNode {
			texts[element.Data] = append(texts[element.Data], prose.OneLine(text.String()))
		}
	}
	return texts
}

var headings = []string{"Requirements", "Checks for the whole Story", "Design", "The verifier's evidence", "Changes"}

func TestHostileTextIsShownAsItWasTyped(t *testing.T) {
	for _, words := range []string{
		"a\n<!-- hidden", "List<Order> <details><summary>", "a\n\n```\nnever closed", "a\n===\nb\n---", "a\n\n    indented",
		"![x](https://a.org/x.png) [b](c)", "a\n\n[b]: https://a.org\n\n[b]", "a | b\n-|-\nc | d", `a\|b \* c\`,
		"&lt; &#35; &amp;", "__init__ *a* ~~b~~ $c$", "a\n\n1. b\n7) c\n+ d\n> e", "a[^1]\n\n[^1]: b", "a\n<script>\nb",
		"https://a.org/~b/_c_ www.a.org/*d*", "a\n\n<![CDATA[ <?php", "a ` b", "字 📄 שלום",
	} {
		shown := rendered(t, reportOf(t, words, "test a", 1))
		want := prose.OneLine(words)
		for _, label := range []string{"Summary ", "Text ", "Title ", "Design ", "Evidence "} {
			assert.Contains(t, shown["body"][0], label+want)
		}
		assert.Equal(t, headings, shown["h2"], words)
		assert.Len(t, shown["td"], 4, words)
		assert.Empty(t, shown["img"], words)
		assert.Contains(t, shown["body"][0], "pkg/__init__.py")
	}
}

func TestACheckIsShownAsItRan(t *testing.T) {
	for _, check := range []string{
		"test a < b | c", `test 'a\|b' \\| c`, "test `a` ``b``", "test <!-- &amp; *a*", "test a\ntest '```' | b",
	} {
		shown := rendered(t, reportOf(t, "plain", check, 1))
		assert.Equal(t, 2, strings.Count("\n"+strings.Join(shown["code"], "\n\n")+"\n", "\n"+prose.OneLine(check)+"\n"),
			"%q is once the Task's and once the Story's: %q", check, shown["code"])
	}
}

func TestALongReportFitsAndSaysWhatItLacks(t *testing.T) {
	const size = 40
	source := reportOf(t, strings.Repeat("*字* ~ ", 450), "test a", size) // 330 KB of text
	assert.LessOrEqual(t, len(source), report.MaxBytes)
	assert.Greater(t, len(source), report.MaxBytes*3/4, "the room is used")
	assert.True(t, utf8.ValidString(source))

	shown := rendered(t, source)
	assert.Equal(t, headings, shown["h2"])
	assert.Contains(t, shown["body"][0], "Story app-1: verified")
	assert.Contains(t, shown["body"][0], "pkg/__init__.py")
	accounted := strings.Count(shown["body"][0], "REQ-A-")
	for _, match := range regexp.MustCompile(`\((\d+) more left out`).FindAllStringSubmatch(shown["body"][0], -1) {
		left, _ := strconv.Atoi(match[1])
		accounted += left
	}
	assert.Equal(t, 3*size, accounted, "each statement, row and piece of evidence is shown or counted")
}

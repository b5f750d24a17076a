package markdown_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"

	"prism/internal/markdown"
	"prism/internal/prose"
)

// shown is the text that a reader sees, with a | after each cell of a table.
func shown(t *testing.T, source string) string {
	var page bytes.Buffer
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM))
	require.NoError(t, renderer.Convert([]byte(source), &page))
	root, err := html.Parse(strings.NewReader(strings.ReplaceAll(page.String(), "</td>", "|</td>")))
	require.NoError(t, err)
	var text strings.Builder
	for node := range root.Descendants() {
		text.WriteString(prose.When(node.Type == html.TextNode, node.Data))
	}
	return prose.OneLine(text.String())
}

func TestWhateverIsTypedIsShown(t *testing.T) {
	pieces := []string{
		"<!--", "-->", "List<Order>", "__init__", "a_b", "*", "**", "~~", "[a]", "(b)", ": ", "![", "]", "&amp;", "&", `\`,
		"#", "# ", "---", "===", "1. ", "2) ", "+ ", "> ", "|", "|-|", "[x] ", "    ", " ", "\n", "\n\n", "字", "$",
		"https://a.org/", "www.a.org/",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var typed string
		for range 1 + random.IntN(8) {
			typed += pieces[random.IntN(len(pieces))]
		}
		if typed = strings.TrimSpace(typed); typed == "" || strings.Contains(typed, "- ") {
			continue // a bullet stays one
		}
		want := prose.OneLine(typed)
		require.Equal(t, want+" After", shown(t, markdown.Text(typed)+"\n\nAfter"), "%q", typed)
		require.Equal(t, want, shown(t, "# "+markdown.Line(typed)), "%q", typed)
		row := []string{markdown.Span(want + "`"), "end"}
		require.Equal(t, "A B "+want+"`| end|", shown(t, markdown.Table([]string{"A", "B"}, [][]string{row})), "%q", typed)
	}
}

func TestCodeStaysCodeAndNothingIsLeftOpen(t *testing.T) {
	for typed, want := range map[string]string{
		"Use `List<T>` and ``a`b``, not <T>": "Use `List<T>` and ``a`b``, not \\<T>",
		"```go\nx := <-c\n```\n- one":        "```go\nx := <-c\n```\n- one",
		"```go\nx := <-c":                    "\\`\\`\\`go\nx := \\<-c",
		"https://a.org/b_c?d=1":              "https://a.org/b_c?d=1",
		"https://a.org/~b www.a.org/`<b>`":   "https\\://a.org/\\~b www\\.a.org/`<b>`",
		"a ` b\nc ` d":                       "a \\` b\nc \\` d",
	} {
		assert.Equal(t, want, markdown.Text(typed))
	}
	assert.Equal(t, "> ## Risks\n> - \\<none>", markdown.Quotation("## Risks\n- <none>"))
}

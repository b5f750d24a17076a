package plugins

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPageIsReadAsMarkdownWithItsLineNumbers(t *testing.T) {
	text := strings.Join([]string{
		"# The `run` [command](a.md)",
		"Type `prism",
		"status`, not `[b](b.md)`. ![A picture](c.png) and [more][d].",
		"## Again",
		"## Again",
		"~~~mermaid",
		"",
		"flowchart LR",
		"~~~",
		"[d]: d.md#top",
	}, "\n")
	for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		p := parsePage(saved)
		assert.Equal(t, map[string]bool{"the-run-command": true, "again": true, "again-1": true}, p.anchors)
		assert.Equal(t, []fragment{{1, "a.md"}, {3, "c.png"}, {3, "d.md#top"}}, p.links)
		assert.Equal(t, []fragment{{1, "run"}, {2, "prism status"}, {3, "[b](b.md)"}, {7, ""}, {8, "flowchart LR"}}, p.code)
		assert.Equal(t, []fragment{{8, "flowchart LR"}}, p.diagrams)
	}
}

package tui

import (
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// markdown renders a line at a time, so that a finished line can go to the scrollback while the rest is still coming.
type markdown struct {
	// verbatim changes no character, for text that a person is to approve.
	verbatim        bool
	fence, language string
	table           [][]string
}

// line returns what can be shown now. A table waits for its last row.
func (m *markdown) line(line string, width int) []string {
	line = harmless(strings.TrimSuffix(line, "\r"))
	trimmed := strings.TrimSpace(line)
	if m.fence == "" && strings.HasPrefix(trimmed, "|") && !m.verbatim {
		cells := strings.Split(strings.ReplaceAll(strings.Trim(trimmed, "|"), `\|`, "\x00"), "|")
		for i, cell := range cells {
			cells[i] = inline(strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|"))
		}
		if strings.Trim(trimmed, "|-: ") != "" {
			m.table = append(m.table, cells)
		}
		return nil
	}
	shown := m.flush(width)
	switch marks := trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`~"))]; {
	case m.fence == "" && len(marks) >= 3 && !strings.Contains(trimmed[len(marks):], "`"):
		m.fence, m.language = marks, trimmed[len(marks):]
		return shown
	case m.fence != "" && marks == trimmed && strings.HasPrefix(marks, m.fence):
		m.fence = ""
		return shown
	}
	return append(shown, m.render(line, width))
}

// render draws a harmless line in the current block, and changes nothing.
func (m *markdown) render(line string, width int) string {
	trimmed := strings.TrimLeft(line, " ")
	indent := line[:len(line)-len(trimmed)]
	marker, rest, _ := strings.Cut(trimmed, " ")
	switch isHeading := marker != "" && strings.Trim(marker, "#") == ""; {
	case m.fence != "":
		return "  " + m.codeStyle(line).of(line) // left to the terminal to wrap, so that it can be copied
	case isHeading && m.verbatim:
		return bold.of(rest)
	case marker == ">" && m.verbatim: // every line keeps the mark, so that a plan's words cannot pass for Prism's
		return indent + "> " + strings.ReplaceAll(ansi.Wrap(rest, max(width-len(indent)-2, 10), ""), "\n", "\n"+indent+"> ")
	case m.verbatim:
		return line
	case isHeading:
		return hangingIndent("", bold.of(accent.of(inline(rest))), width)
	case len(trimmed) >= 3 && strings.Trim(trimmed, "-*_") == "":
		return faint.of(strings.Repeat("─", min(width, 40)))
	case marker == "-" || marker == "*" || marker == "+":
		return hangingIndent(indent+"• ", inline(rest), width)
	case marker == ">":
		return hangingIndent(indent+faint.of("│ "), italic.of(inline(rest)), width)
	case len(marker) > 1 && slices.Contains([]string{".", ")"}, strings.TrimLeft(marker, "0123456789")):
		return hangingIndent(indent+marker+" ", inline(rest), width)
	}
	return hangingIndent(indent, inline(trimmed), width)
}

func (m *markdown) codeStyle(line string) style {
	switch {
	case m.language != "diff":
		return cyan
	case strings.HasPrefix(line, "+"):
		return green
	case strings.HasPrefix(line, "-"):
		return red
	}
	return faint
}

// flush returns the table that is waiting, aligned if it fits.
func (m *markdown) flush(width int) (lines []string) {
	var widths []int
	for _, row := range m.table {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	const rule = " │ "
	total := ansi.StringWidth(rule) * (len(widths) - 1)
	for _, column := range widths {
		total += column
	}
	for n, row := range m.table {
		for i, cell := range row[:len(row)-1] {
			if total <= width {
				row[i] += strings.Repeat(" ", widths[i]-ansi.StringWidth(cell))
			}
		}
		line := hangingIndent("", strings.Join(row, rule), width)
		if n == 0 {
			line = bold.of(line)
		}
		lines = append(lines, line)
	}
	m.table = nil
	return lines
}

func (m *markdown) document(source string, width int) (lines []string) {
	for line := range strings.SplitSeq(strings.TrimSpace(source), "\n") {
		lines = append(lines, m.line(line, width)...)
	}
	return slices.Concat(lines, m.flush(width))
}

// spans reads a line as one paragraph, since its block is already known.
var spans = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 0),
			util.Prioritized(parser.NewLinkParser(), 1), util.Prioritized(parser.NewEmphasisParser(), 2)),
	)
})

// inline draws emphasis, code and links. Entities stay as they are, so none can become a control character.
func inline(line string) string {
	if !strings.ContainsAny(line, "*`[") {
		return line
	}
	source := []byte(line)
	return draw(spans().Parse(source), source)
}

func draw(node ast.Node, source []byte) string {
	var inner string
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		inner += draw(child, source)
	}
	switch node := node.(type) {
	case *ast.Text:
		return node.Value.Str(source)
	case *ast.CodeSpan:
		return cyan.of(node.Value.Str(source))
	case *ast.Link:
		return inner + faint.of(" ("+node.Destination.Str(source)+")")
	case *ast.Strong:
		return bold.of(inner)
	case *ast.Emphasis:
		return italic.of(inner)
	}
	return inner
}

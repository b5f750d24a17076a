package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"prism/internal/prose"
)

// style is one of the terminal's own attributes or colours, which suit any theme.
// Each is ended alone, so that they nest.
type style struct{ on, off string }

var (
	bold   = style{"\x1b[1m", "\x1b[22m"}
	faint  = style{"\x1b[2m", "\x1b[22m"}
	italic = style{"\x1b[3m", "\x1b[23m"}
	red    = style{"\x1b[31m", "\x1b[39m"}
	green  = style{"\x1b[32m", "\x1b[39m"}
	yellow = style{"\x1b[33m", "\x1b[39m"}
	accent = style{"\x1b[35m", "\x1b[39m"}
	cyan   = style{"\x1b[36m", "\x1b[39m"}
)

func (s style) of(text string) string {
	return s.on + strings.ReplaceAll(text, "\n", s.off+"\n"+s.on) + s.off
}

// harmless is the way in for all text from a model, a file or a command.
func harmless(text string) string { return strings.ReplaceAll(prose.Harmless(text), "\t", "    ") }

// hangingIndent wraps a text after a marker, and indents the lines that follow to match.
func hangingIndent(marker, text string, width int) string {
	indent := ansi.StringWidth(marker)
	return marker + strings.ReplaceAll(ansi.Wrap(text, max(width-indent, 10), ""), "\n", "\n"+strings.Repeat(" ", indent))
}

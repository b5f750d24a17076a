package term

import (
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	xterm "golang.org/x/term"
)

// Highlight makes Markdown easier on the eye without changing a character of it.
func Highlight(text string) string {
	const bold, red, green, yellow, cyan = "1", "31", "32", "33", "36"
	lines := strings.Split(text, "\n")
	fence := ""
	for i, line := range lines {
		style, trimmed := "", strings.TrimSpace(line)
		switch inDiff := strings.HasSuffix(fence, "diff"); {
		case fence == "" && strings.HasPrefix(line, "```"):
			fence = line
		case fence != "" && line == strings.TrimRight(fence, "abcdefghijklmnopqrstuvwxyz"):
			fence = ""
		case inDiff && strings.HasPrefix(line, "+"):
			style = green
		case inDiff && strings.HasPrefix(line, "-"):
			style = red
		case fence != "":
		case strings.HasPrefix(line, "#"):
			style = bold
		case strings.HasPrefix(trimmed, "Check: "), strings.HasPrefix(trimmed, "- `"):
			style = cyan
		case strings.HasPrefix(trimmed, "Manual check"), strings.HasPrefix(line, "No check"),
			strings.HasPrefix(line, "Already modified"):
			style = yellow
		}
		if style != "" {
			lines[i] = "\x1b[" + style + "m" + line + "\x1b[0m"
		}
	}
	return strings.Join(lines, "\n")
}

// WrapQuotes breaks a plan's own words between words, and marks every line of them as quoted. A terminal
// would break them anywhere, and let a long line pass for Prism's. Commands stay exactly as they are.
func WrapQuotes(text string, screen io.Writer) string {
	file, isFile := screen.(*os.File)
	if !isFile {
		return text
	}
	width, _, err := xterm.GetSize(int(file.Fd()))
	if err != nil {
		return text
	}
	return wrapQuotesAt(text, width)
}

func wrapQuotesAt(text string, width int) string {
	const narrowest, widest = 40, 110
	if width < narrowest {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if indent, words, quoted := strings.Cut(line, "> "); quoted && strings.TrimSpace(indent) == "" {
			mark := indent + "> "
			lines[i] = mark + strings.ReplaceAll(ansi.Wrap(words, min(width, widest)-len(mark), ""), "\n", "\n"+mark)
		}
	}
	return strings.Join(lines, "\n")
}

package typed

import (
	"strings"

	"gopkg.in/yaml.v3"

	"prism/internal/prose"
)

var (
	// A command is plainly wrapped after an operator, and before one, an option, a folder or a file of tests.
	wrappedAfter  = prose.Pattern(`(?:&&|\||;|\b(?:then|do|else))$`)
	wrappedBefore = prose.Pattern(`^(?:&&|\||>|-\S|-- |[\w./-]*(?:/(?:\.\.\.)?|` +
		`\btest_\w+\.py(?:::\S+)?|_test\.go|\.(?:test|spec)\.[jt]sx?)(?: |$))`)
	indentedOption = prose.Pattern(`\n[ \t]+(?:&&|\||-\S)`)
)

// wronglyJoinedLine returns a line that YAML joins to the one above, though it was plainly meant to stand alone:
// a second command, which would become the first one's arguments, or an entry of a list that is indented too far.
func wronglyJoinedLine(s scalar, in field) string {
	if s.Style&yaml.LiteralStyle != 0 {
		return ""
	}
	above := ""
	for line := range strings.Lines(s.raw) {
		line = strings.TrimSpace(line)
		isEscapedBreak := s.Style&yaml.DoubleQuotedStyle != 0 &&
			(strings.HasSuffix(above, `\`) || strings.HasSuffix(above, `\n`) || line == `"`)
		switch {
		case above == "" || line == "" || isEscapedBreak:
		case s.isPlain() && strings.HasPrefix(line, "- "):
			return line
		case in.holds != commands:
		case strings.HasSuffix(above, `\`), strings.HasPrefix(above, "#"),
			!wrappedAfter().MatchString(above) && !wrappedBefore().MatchString(line):
			return line
		}
		above = line
	}
	return ""
}

package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"prism/internal/prose"
)

// Span shows one line verbatim in rendered Markdown, backticks and all.
func Span(line string) string {
	ticks := "`"
	for strings.Contains(line, ticks) {
		ticks += "`"
	}
	padding := prose.When(strings.Trim(line, "` ") != line, " ")
	return ticks + padding + line + padding + ticks
}

// Line makes a text one line that renders as it was typed. Its code spans stay code.
func Line(text string) string { return escapeLine(prose.OneLine(text)) }

// Text makes a text render as it was typed, with nothing hidden, dropped or loaded, and nothing left open.
// Its code spans, closed code blocks and bullets stay what they are.
func Text(text string) string { return escapeBlocks(text, bullet().FindString) }

// Quotation is Text set apart as a quote, where headings are harmless and may stay too.
func Quotation(text string) string {
	return Quoted(escapeBlocks(text, func(line string) string {
		return bullet().FindString(line) + heading().FindString(line)
	}))
}

var (
	bullet  = prose.Pattern(`^- `)
	heading = prose.Pattern(`^#{1,6} `)
	fence   = prose.Pattern("^(```+|~~~+)([\\w+#-]*)$")
	// opensBlock ends at the character that would make a line a heading, a quote, a rule, a list or a table's rule.
	opensBlock = prose.Pattern(`^(?:[#>=+:|-]|\d+[.)])`)
	entity     = prose.Pattern(`^&#?\w+;`)

	addressStart = prose.Pattern(`://|www\.`)
	address      = prose.Pattern(`(?:://|www\.)\S*`)
)

// escapeBlocks keeps as markup whatever marker finds at the start of a line.
func escapeBlocks(text string, marker func(line string) string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	unclosed := map[string]bool{}
	var out []string
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if opening := fence().FindStringSubmatch(line); opening != nil && !unclosed[opening[1]] {
			end := i + 1
			for end < len(lines) && strings.TrimSpace(lines[end]) != opening[1] {
				end++
			}
			if unclosed[opening[1]] = end == len(lines); end < len(lines) {
				out, i = append(out, Fenced(opening[2], strings.Join(lines[i+1:end], "\n"))), end
				continue
			}
		}
		// Any deeper indent could begin a code block, which would show the escapes.
		indent := prose.When(line != "" && lines[i][0] == ' ', "  ")
		kept := marker(line)
		out = append(out, indent+kept+escapeLine(strings.TrimSpace(line[len(kept):])))
	}
	return strings.Join(out, "\n")
}

func escapeLine(line string) string {
	var out strings.Builder
	blockMark := len(opensBlock().FindString(line)) - 1
	unmatched := map[int]bool{}
	unlinked := marksOfUnsafeLinks(line)
	for i := 0; i < len(line); i++ {
		if line[i] != '`' {
			out.WriteString(prose.When(i == blockMark || unlinked[i] || isMarkup(line[:i], line[i:]), `\`) + line[i:i+1])
			continue
		}
		ticks := tickRun(line[i:])
		if !unmatched[ticks] {
			if end := spanEnd(line, i+ticks, ticks); end > 0 {
				out.WriteString(line[i:end])
				i = end - 1
				continue
			}
		}
		unmatched[ticks] = true
		out.WriteString(strings.Repeat("\\`", ticks))
		i += ticks - 1
	}
	return out.String()
}

// marksOfUnsafeLinks finds the character to escape in each address that must not become a link. GitHub takes all
// up to the next space as it stands, so it would show the escapes there, and a backtick would open no code span.
func marksOfUnsafeLinks(line string) map[int]bool {
	marks := map[int]bool{}
	for _, word := range address().FindAllStringIndex(line, -1) {
		unsafe := false
		for i := word[0]; i < word[1] && !unsafe; i++ {
			unsafe = line[i] == '`' || isMarkup(line[:i], line[i:])
		}
		for _, start := range addressStart().FindAllStringIndex(line[word[0]:word[1]], -1) {
			mark := word[0] + start[0] + strings.IndexAny(line[word[0]+start[0]:], ":.")
			marks[mark] = unsafe
		}
	}
	return marks
}

func tickRun(text string) int { return len(text) - len(strings.TrimLeft(text, "`")) }

// spanEnd is the offset after the next run of exactly so many backticks, or 0.
func spanEnd(line string, from, ticks int) int {
	for i := from; i < len(line); i++ {
		run := tickRun(line[i:])
		if i += run; run == ticks {
			return i
		}
	}
	return 0
}

// isMarkup reports whether the first character of rest could be taken for markup, by GitHub too.
func isMarkup(before, rest string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(rest[1:])
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	switch rest[0] {
	case '\\', '<', '*', '~', '$':
		return true
	case '_':
		return !inWord(previous) || !inWord(next)
	case '&':
		return entity().MatchString(rest)
	case '[': // a footnote, an alert or a check box
		return next == '^' || next == '!' || before == "" && strings.HasPrefix(rest[min(len(rest), 2):], "]")
	case ']': // a link, an image or a definition
		return next == '(' || next == ':'
	case '#': // the end of a heading
		return previous == ' ' && strings.Trim(rest, "#") == ""
	default:
		return false
	}
}

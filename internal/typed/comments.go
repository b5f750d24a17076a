package typed

import (
	"strings"

	"gopkg.in/yaml.v3"

	"prism/internal/prose"
)

// leadingWords are those with which no sentence ends.
const leadingWords = `the|a|an|of|with|by|and|or|as`

var (
	unfinishedSentence = prose.Pattern(` (?:` + leadingWords + `)$`)
	// shellText is an operator, an option, a path or a file's name.
	shellText = prose.Pattern(`[|&<>$]|\s-\S|\s\.*/|\w[./]\w+\s*$`)
)

// textLostAsComment returns the comment that follows a scalar, if it was plainly meant as more of its text.
// A comment that is set off, by two spaces before the # and one after it, is otherwise taken for one.
func textLostAsComment(s scalar, parent *yaml.Node, in field) string {
	rest := strings.TrimLeft(s.after, " \t")
	if s.Style&blockStyles != 0 {
		return ""
	}
	if !strings.HasPrefix(rest, "#") {
		return textLostOnNextLine(s, rest, parent, in)
	}
	gap, comment := s.after[:len(s.after)-len(rest)], strings.TrimRight(firstLine(rest), " \t")
	if isPartOfText(s, gap, comment, in) {
		return comment
	}
	return ""
}

func isPartOfText(s scalar, gap, comment string, in field) bool {
	if !s.isPlain() { // the quotes may have closed early
		quote := s.raw[:1]
		isCut := strings.HasSuffix(s.Value, " ") || strings.Count(comment, quote)%2 == 1
		return gap == "" || isCut && strings.HasSuffix(comment, quote)
	}
	isSetOff, startsWord := gap != " ", firstWord(comment) != "#"
	if s.Tag == "!!null" {
		const shortRemark = 3 // words, as in `risks: # none yet`
		return in.holds == sentences && (startsWord || !isSetOff && len(strings.Fields(comment)) > shortRemark)
	}
	closer, open := in.endsInQuotes(s.Value)
	switch {
	case startsWord, open && strings.ContainsRune(comment, closer):
		return true
	case in.holds == commands:
		return !isSetOff && (comment == "#" || shellText().MatchString(comment))
	case unfinishedSentence().MatchString(s.Value):
		return true
	case in.key == "evidence" && isOneWord(s.Value): // a path
		return false
	default:
		return in.holds == sentences && !isSetOff
	}
}

// textLostOnNextLine catches a sentence that is wrapped just before a word such as #12.
func textLostOnNextLine(s scalar, rest string, parent *yaml.Node, in field) string {
	next, endsLine := strings.CutPrefix(rest, "\n")
	if !endsLine || !s.isPlain() || in.holds != sentences || s.Value == "" {
		return ""
	}
	text := strings.TrimLeft(next, " ")
	if indent := len(next) - len(text); indent < parent.Column || !strings.HasPrefix(text, "#") {
		return ""
	}
	if firstWord(text) != "#" || unfinishedSentence().MatchString(s.Value) {
		return firstLine(text)
	}
	return ""
}

// isHeadingAbove spots Markdown that starts with a heading, under a key that lacks its |.
func isHeadingAbove(value, key *yaml.Node, afterColon string) bool {
	return value.Kind == yaml.ScalarNode && value.Style == 0 && value.Value != "" && value.Line > key.Line+1 &&
		strings.HasPrefix(strings.TrimLeft(afterColon, whitespace), "#") && strings.TrimSpace(firstLine(afterColon)) == ""
}

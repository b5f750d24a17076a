package typed

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

const (
	// lineBreaks are the characters at which the YAML parser counts a line.
	lineBreaks = "\n\u0085\u2028\u2029"
	whitespace = " \t" + lineBreaks

	quotedStyles = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle
	blockStyles  = yaml.LiteralStyle | yaml.FoldedStyle
)

// source finds nodes in the text that they were parsed from. It only moves forward, so a whole document takes one pass.
type source struct {
	text                 string
	offset, line, column int
}

// scalar is a node with the text that was typed for it.
type scalar struct {
	*yaml.Node
	// raw includes quotes, but not the header of a block. after is the rest of the document.
	raw, after string
}

func (s scalar) isPlain() bool { return s.Style&(quotedStyles|blockStyles) == 0 }

// from returns the text from a node's start on.
func (s *source) from(node *yaml.Node) string {
	for s.offset < len(s.text) && (s.line < node.Line || s.line == node.Line && s.column < node.Column) {
		r, size := utf8.DecodeRuneInString(s.text[s.offset:])
		s.offset += size
		if s.column++; strings.ContainsRune(lineBreaks, r) {
			s.line, s.column = s.line+1, 1
		}
	}
	return s.text[s.offset:]
}

func (s *source) scalar(node *yaml.Node) scalar {
	text := s.from(node)
	if node.Anchor != "" || node.Style&yaml.TaggedStyle != 0 {
		text = text[len(anchorAndTag().FindString(text)):]
	}
	if node.Style&blockStyles != 0 {
		_, text, _ = strings.Cut(text, "\n")
	}
	var length int
	if node.Style&quotedStyles != 0 {
		length = quotedLength(text)
	} else {
		length = unquotedLength(text, node.Value)
	}
	return scalar{node, text[:length], text[length:]}
}

func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[0] == '"' && text[i] == '\\', text[0] == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == text[0]:
			return i + 1
		}
	}
	return len(text)
}

// unquotedLength relies on YAML changing nothing but the whitespace of unquoted text.
func unquotedLength(text, value string) int {
	rest := text
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(whitespace, r) }) {
		rest = strings.TrimPrefix(strings.TrimLeft(rest, whitespace), word)
	}
	return len(text) - len(rest)
}

// lineAfter is the number of the line on which a text ends.
func lineAfter(text string) int { return 1 + strings.Count(text, "\n") }

func firstWord(text string) string {
	if end := strings.IndexAny(text, whitespace); end >= 0 {
		return text[:end]
	}
	return text
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func isOneWord(text string) bool { return firstWord(text) == text }

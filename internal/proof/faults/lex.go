package faults

import (
	"strings"

	"prism/internal/prose"
)

const byteOrderMark = "\uFEFF"

type class uint8

const (
	symbol class = iota
	word
	number
	quoted
	pattern // a regular expression between slashes
	comment
)

// token is a piece of code. Comments and white space are none.
type token struct {
	class      class
	text       string
	start, end int
	// line and lastLine differ for a string of several lines.
	line, lastLine int
	// mate is the index of a bracket's other half, and outer that of the bracket around the token. Either may be none.
	mate, outer int
	// spared tokens get no fault.
	spared bool
}

const none = -1

var (
	wordAhead   = prose.Pattern(`\A[\pL_$][\pL\pN\pM_$]*`)
	numberAhead = prose.Pattern(`\A\d(?:[eE][+-]\d|\.\d|\w)*`)
	symbolAhead = prose.Pattern(`\A(?:[=!]==|\.\.[.=]?|(?:<<|>>>?|\*\*|//|&&|\|\||\?\?|&\^|[-+*/%&|^<>=!:])=` +
		`|<<|>>>?|\*\*|//|&&|\|\||\?\?|\?\.|\+\+|--|->|=>|<-|::|(?s:.))`)
	patternAhead   = prose.Pattern(`\A/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/[a-z]*`)
	characterAhead = prose.Pattern(`\Ab?'(?:\\.[^'\n]*|[^'\\\n])'`)
	rawRustAhead   = prose.Pattern(`\A[bc]?r(#*)"`)
	pythonPrefix   = prose.Pattern(`\A(?i:[rbfut]{1,2})['"]`)
)

func lex(text string, lang *language) []token {
	var tokens []token
	at, line := len(text)-len(strings.TrimPrefix(text, byteOrderMark)), 1
	for at < len(text) {
		if strings.IndexByte(" \t\r\n\f", text[at]) >= 0 {
			line += strings.Count(text[at:at+1], "\n")
			at++
			continue
		}
		afterValue := len(tokens) > 0 && tokens[len(tokens)-1].endsValue()
		class, size := lang.next(text[at:], afterValue)
		t := token{class: class, text: text[at : at+size], start: at, end: at + size, line: line}
		at, line = t.end, line+strings.Count(t.text, "\n")
		if t.lastLine = line; class != comment {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// next gives the class and the size of what a text begins with.
func (l *language) next(text string, afterValue bool) (class, int) {
	switch {
	case l.in(python) && text[0] == '#', l.in(braces) && strings.HasPrefix(text, "//"),
		l.in(scripts) && strings.HasPrefix(text, "#!"):
		return comment, through(text, 0, "\n")
	case l.in(braces) && strings.HasPrefix(text, "/*"):
		return comment, l.blockComment(text)
	case l.in(scripts) && !afterValue && text[0] == '/' && patternAhead().MatchString(text):
		return pattern, len(patternAhead().FindString(text))
	}
	if size := l.quotation(text); size > 0 {
		return quoted, size
	}
	if found := wordAhead().FindString(text); found != "" {
		return word, len(found)
	}
	if found := numberAhead().FindString(text); found != "" {
		return number, len(found)
	}
	return symbol, len(symbolAhead().FindString(text))
}

// through is the size of a text up to the end of the first closer after an offset, or all of it.
func through(text string, from int, closer string) int {
	if at := strings.Index(text[from:], closer); at >= 0 {
		return from + at + len(closer)
	}
	return len(text)
}

func (l *language) blockComment(text string) int {
	for at, depth := 2, 1; at < len(text); at++ {
		switch {
		case strings.HasPrefix(text[at:], "*/"):
			if at, depth = at+1, depth-1; depth == 0 {
				return at + 1
			}
		case l.in(rust) && strings.HasPrefix(text[at:], "/*"):
			at, depth = at+1, depth+1
		}
	}
	return len(text)
}

// quotation is the size of the string that a text begins with, or 0.
func (l *language) quotation(text string) int {
	prefix := 0
	switch {
	case l.in(golang) && text[0] == '`':
		return through(text, 1, "`")
	case l.in(rust) && rawRustAhead().MatchString(text):
		opener := rawRustAhead().FindStringSubmatch(text)
		return through(text, len(opener[0]), `"`+opener[1])
	case l.in(rust) && text[0] != '"':
		return len(characterAhead().FindString(text)) // a lone quote begins a lifetime
	case l.in(python):
		prefix = max(0, len(pythonPrefix().FindString(text))-1)
	}
	quote := text[prefix : prefix+1]
	if !oneOf(quote, "\" ' `") {
		return 0
	}
	if triple := strings.Repeat(quote, 3); l.in(python|java) && strings.HasPrefix(text[prefix:], triple) {
		quote = triple
	}
	spansLines, holes := len(quote) > 1 || quote == "`" || l.in(rust), 0
	for at := prefix + len(quote); at < len(text); at++ {
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, "\\\r\n"):
			at += 2
		case rest[0] == '\\':
			at++
		case quote == "`" && (strings.HasPrefix(rest, "${") || holes > 0 && rest[0] == '{'):
			at, holes = at+strings.IndexByte(rest, '{'), holes+1
		case holes > 0 && rest[0] == '}':
			holes--
		case holes == 0 && strings.HasPrefix(rest, quote):
			return at + len(quote)
		case rest[0] == '\n' && !spansLines:
			return at
		}
	}
	return len(text)
}

// endsValue reports whether an operator after the token has two operands.
func (t token) endsValue() bool {
	switch t.class {
	case symbol:
		return oneOf(t.text, ") ] }")
	case word:
		return !oneOf(t.text, "return if else elif while in and or not is case yield await typeof throw lambda move mut")
	default:
		return true
	}
}

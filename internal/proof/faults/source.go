package faults

import "strings"

// source is a file's tokens, with what brackets and line ends tell of their structure.
type source struct {
	*language
	text   string
	tokens []token
}

func read(text string, lang *language) *source {
	s := &source{language: lang, text: text, tokens: lex(text, lang)}
	open := none
	for i := range s.tokens {
		t := &s.tokens[i]
		t.mate, t.outer = none, open
		switch {
		case s.is(i, "( [ {"):
			open = i
		case s.is(i, ") ] }") && open != none:
			t.mate, s.tokens[open].mate = open, i
			open = s.tokens[open].outer
			t.outer = open
		}
	}
	s.spareAll()
	return s
}

// at is the token at an index, or an empty one beyond either end.
func (s *source) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{mate: none, outer: none}
	}
	return s.tokens[i]
}

// is reports whether a token is one of some words or symbols.
func (s *source) is(i int, list string) bool { return oneOf(s.at(i).text, list) }

// after is the index that follows a token, or the whole bracket that it opens.
func (s *source) after(i int) int { return max(i, s.at(i).mate) + 1 }

// find is the first of some tokens from one index up to another, outside the brackets that open there, or that limit.
func (s *source) find(from, limit int, list string) int {
	for i := from; i < limit; i = s.after(i) {
		if s.is(i, list) {
			return i
		}
	}
	return limit
}

// has reports whether find finds anything.
func (s *source) has(from, limit int, list string) bool { return s.find(from, limit, list) < limit }

// code is the text from one token up to another.
func (s *source) code(from, limit int) string { return s.text[s.at(from).start:s.at(limit-1).end] }

// touchesPrevious reports whether no space comes before a token.
func (s *source) touchesPrevious(i int) bool { return i > 0 && s.at(i-1).end == s.at(i).start }

func (s *source) beginsLine(i int) bool { return s.at(i-1).lastLine < s.at(i).line }

// indent is the width of what comes before a token on its line.
func (s *source) indent(i int) int {
	before := s.text[:s.at(i).start]
	return len(strings.TrimPrefix(before[strings.LastIndexByte(before, '\n')+1:], byteOrderMark))
}

// beginsStatement reports whether a token is the first of a statement or a declaration.
func (s *source) beginsStatement(i int) bool {
	outer := s.at(i).outer
	switch {
	case s.in(python):
		return outer == none && s.beginsLine(i) && !s.is(i-1, `\`)
	case outer != none && !s.is(outer, "{"), s.is(i, ") ] }"):
		return false
	case i == 0, s.is(i-1, "{"):
		return true
	case s.is(i-1, ";"):
		return !s.in(golang) || s.beginsLine(i) // Go's `for` and `if` have semicolons in their headers
	case !s.beginsLine(i) || s.at(i).class != word && !s.is(i, "# @ * ++ --"):
		return false
	case s.is(i-1, ":"):
		return s.is(s.lineStart(i-1), "case default")
	case s.in(rust | java):
		return s.is(i-1, "}") || s.is(i-1, "]") && s.is(s.at(i-1).mate-1, "# !")
	default:
		return s.at(i-1).endsValue() || s.is(i-1, "++ -- return") || s.touchesAngle(i-1)
	}
}

// touchesAngle reports whether a token is the > that ends a list of types.
func (s *source) touchesAngle(i int) bool { return s.is(i, ">") && s.touchesPrevious(i) }

func (s *source) lineStart(i int) int {
	for i > 0 && !s.beginsLine(i) {
		i--
	}
	return i
}

// statementStart is the first token of the innermost statement that a token is part of.
func (s *source) statementStart(i int) int {
	for i > 0 && !s.beginsStatement(i) {
		if i--; s.at(i).mate != none {
			i = min(i, s.at(i).mate)
		}
	}
	return i
}

// statementEnd is the index after a statement's last token. In Python the block beneath it is no part of it.
func (s *source) statementEnd(first int) int {
	i := s.after(first)
	for i < len(s.tokens) && !s.beginsStatement(i) && !s.is(i, ") ] }") {
		i = s.after(i)
	}
	return i
}

// blockEnd is like statementEnd, with all that is indented beneath a Python statement.
func (s *source) blockEnd(first int) int {
	end := s.statementEnd(first)
	for s.in(python) && end < len(s.tokens) && s.indent(end) > s.indent(first) {
		end = s.statementEnd(end)
	}
	return end
}

// header is the first token of the statement whose block holds a statement, or none.
func (s *source) header(first int) int {
	if outer := s.at(first).outer; s.in(braces) && outer != none {
		return s.statementStart(outer)
	}
	for i := first - 1; s.in(python) && i >= 0; i-- {
		if s.beginsStatement(i) && s.indent(i) < s.indent(first) {
			return i
		}
	}
	return none
}

// inBody reports whether a statement runs in a function, and so is no member of a type or a module.
func (s *source) inBody(first int) bool {
	header := s.header(first)
	if s.in(python) {
		return s.pythonFunction(first) != none
	}
	return header != none && !s.has(header, s.at(first).outer, s.typeKeywords())
}

func (s *source) typeKeywords() string {
	switch s.family {
	case golang:
		return "type"
	case rust:
		return "struct enum trait mod"
	default:
		return "class interface enum namespace"
	}
}

// pythonFunction is the def that a statement belongs to, or none.
func (s *source) pythonFunction(first int) int {
	for i := s.header(first); i != none && !s.is(i, "class"); i = s.header(i) {
		if s.is(i, "def") || s.is(i+1, "def") {
			return i
		}
	}
	return none
}

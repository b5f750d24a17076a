package faults

import "prism/internal/prose"

// This file finds the code in which a fault would teach nothing, or could do harm.

var (
	logs = prose.Pattern(`\A(?:[\w.()]*[._])?(?:(?i:[a-z]?log(?:ger|ging|rus)?|console|tracing|zap|metrics|warnings)` +
		`|\w+Log(?:ger)?)(?:\([^()]*\))?(?:\??\.|::)\w+!?[(.]` +
		`|\A(?:\w+\.)*(?:[lL]og[f]?|[dD]ebug[f]?|trace|warn|log_\w+|log[A-Z]\w*|print_exc|printStackTrace)\(` +
		`|\A(?:trace|debug|info|warn|error|eprintln|eprint|dbg)!|\ASystem\.err\.|\A(?:sys|process)\.stderr\.` +
		`|\A(?:print|fmt\.Fprint\w*)\(.*\b(?:sys\.stderr|os\.Stderr)\b`)
	// notLogs are calls that look like logging, and are arithmetic.
	notLogs = prose.Pattern(`\A(?:[mM]ath|np|numpy|torch)\.log`)
	// untouchable calls wait, lock, tune, assert, or destroy something outside the program.
	untouchable = prose.Pattern(`\A(?:(?i:sleep|set_?(?:read|write)?_?deadline|with_?(?:timeout|deadline|capacity))` +
		`|R?Lock|R?Unlock|Grow|reserve|make|(?:debug_)?assert(?:_eq|_ne)?|TypeVar|NewType|ParamSpec|require|import` +
		`|RemoveAll|rmtree|rm|rmSync|remove_dir_all|[kK]ill|killpg)\z`)
	declaresTests = prose.Pattern(`\A#!?\[(?:cfg\((?:all\(|any\()?test\b|(?:\w+::)*(?:test|rstest|bench)\b)`)
	neverTested   = prose.Pattern(`\Aif (?:__name__ ==|(?:\w+\.)?TYPE_CHECKING)|\A__(?:all|version|slots)__\b`)
)

func (s *source) spare(from, limit int) {
	for i := from; i < min(limit, len(s.tokens)); i++ {
		s.tokens[i].spared = true
	}
}

func (s *source) spareAll() {
	for i := range s.tokens {
		if s.beginsStatement(i) {
			s.spareStatement(i)
		}
		if !s.at(i).spared {
			s.spare(i, max(s.annotationEnd(i), s.typeEnd(i), s.idleCallEnd(i)))
		}
	}
	// Backwards, so that a condition around another that only logs is spared as well.
	for i := len(s.tokens) - 1; i >= 0; i-- {
		if s.is(i, "if") && s.beginsStatement(i) && s.onlyGuardsSpared(i) {
			s.spare(i, s.blockEnd(i))
		}
	}
}

// spareStatement spares imports, declarations of types, and Rust's tests.
func (s *source) spareStatement(first int) {
	end, keyword := s.statementEnd(first), first
	for s.is(keyword, "export pub async unsafe") || s.is(keyword-1, "pub") && s.is(keyword, "(") {
		keyword = s.after(keyword)
	}
	named := s.at(keyword+1).class == word
	switch {
	case s.in(rust) && s.is(first, "#") && declaresTests().MatchString(s.code(first, end)):
		if s.is(first+1, "!") {
			end = len(s.tokens)
		}
		for s.is(first, "#") && s.is(end-1, "]") && end < len(s.tokens) {
			end = s.statementEnd(end)
		}
		s.spare(first, end)
	case s.in(python) && neverTested().MatchString(s.code(first, end)):
		s.spare(first, s.blockEnd(first))
	case s.is(keyword, "import"), s.is(keyword, "from use package type interface declare assert") && named,
		s.in(golang) && s.is(keyword, "type"), s.in(rust) && s.is(keyword, "struct"),
		s.in(scripts) && s.is(first, "export") && s.is(keyword, "{ *"),
		s.at(first).class == quoted && s.in(python|scripts) && (end == first+1 || s.is(first+1, ";")):
		s.spare(first, end)
	case s.in(golang) && s.is(keyword, "func"), s.in(rust) && s.is(keyword, "fn impl trait"):
		s.spare(first, s.find(first, end, "{"))
	}
}

// annotationEnd is the end of the attribute or decorator that begins at a token, or 0.
func (s *source) annotationEnd(i int) int {
	switch {
	case s.in(rust) && s.is(i, "#"):
		return s.after(s.find(i, i+2, "["))
	case s.is(i, "@") && s.touchesPrevious(i+1):
		return s.callEnd(i + 1)
	default:
		return 0
	}
}

// callEnd is the end of a chain of names, calls and subscripts.
func (s *source) callEnd(first int) int {
	i := first + 1
	for {
		switch {
		case s.is(i, ". ?. ::") && s.at(i+1).class == word:
			i += 2
		case s.is(i, "( [ ! ? ?.") && s.touchesPrevious(i):
			i = s.after(i)
		default:
			return i
		}
	}
}

// idleCallEnd is the end of a call that begins at a token and that no test should have to notice, or 0.
func (s *source) idleCallEnd(i int) int {
	if s.at(i).class != word {
		return 0
	}
	if s.is(i+1, "( !") && untouchable().MatchString(s.at(i).text) {
		return s.after(s.find(i, i+2, "("))
	}
	if s.is(i-1, ". ?. ::") {
		return 0
	}
	end := s.callEnd(i)
	if call := s.code(i, min(end, len(s.tokens))); logs().MatchString(call) && !notLogs().MatchString(call) {
		return end
	}
	return 0
}

// onlyGuardsSpared reports whether every statement under an `if` is spared.
func (s *source) onlyGuardsSpared(first int) bool {
	_, body := s.condition(first)
	end := s.blockEnd(first)
	if body == none || body+1 >= end {
		return false
	}
	for i := body + 1; i < end; i++ {
		if s.at(i).class == word && !s.is(i, "else") && !s.at(i).spared && !s.leadsToSpared(i) {
			return false
		}
	}
	return true
}

// leadsToSpared reports whether a name begins a call such as time.Sleep(1), whose last part is spared.
func (s *source) leadsToSpared(i int) bool { return s.at(s.callEnd(i) - 1).spared }

// typeEnd is the end of the type that a token introduces, or 0.
func (s *source) typeEnd(i int) int {
	switch {
	case s.in(typeScript|rust|java) && s.is(i, "<") && (s.touchesPrevious(i) || !s.at(i-1).endsValue()):
		return s.angleEnd(i)
	case s.in(python) && s.is(i, "Literal Annotated") && s.is(i+1, "["):
		return s.after(i + 1)
	case s.in(python) && s.is(i, "cast") && s.is(i+1, "("):
		return s.find(i+2, s.after(i+1), ",")
	case s.in(python|rust) && s.is(i, "->"), s.in(typeScript) && s.is(i, "as satisfies") && s.at(i-1).endsValue(),
		s.in(python|typeScript|rust) && s.is(i, ":") && s.annotates(i):
		end := i + 1
		for end < len(s.tokens) && !s.is(end, ", = ; : ) ] }") && !s.beginsStatement(end) &&
			(!s.is(end, "{ => && || ?? ?") || end == i+1) {
			end = max(s.after(end), s.angleEnd(end))
		}
		return end
	default:
		return 0
	}
}

// annotates reports whether a colon comes before a type.
func (s *source) annotates(colon int) bool {
	first, outer := s.statementStart(colon), s.at(colon).outer
	switch {
	case !s.touchesPrevious(colon) || s.is(first, "case"):
		return false
	case s.in(python):
		return s.is(outer-2, "def") || outer == none && s.callEnd(first) == colon && !s.is(first, "else try finally except")
	case s.is(outer, "("), s.is(colon-1, ")"):
		return !s.has(max(first, outer+1), colon, "?") || s.is(colon-1, "?")
	default:
		return s.is(colon-2, "let const var mut static") || s.in(typeScript) && outer != none && !s.inBody(first)
	}
}

// angleEnd is the end of the list of types that a < opens, or 0.
func (s *source) angleEnd(open int) int {
	const mostTokens = 200
	depth := 0
	for i := open; s.is(open, "<") && i < open+mostTokens && !s.is(i, "; && || ) ] }"); i = s.after(i) {
		if s.is(i, "<") {
			depth++
		} else if s.is(i, "> >> >>>") {
			depth -= len(s.at(i).text)
		}
		if depth <= 0 {
			return i + 1
		}
	}
	return 0
}

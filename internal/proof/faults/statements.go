package faults

// condition is the range of tokens that an `if` tests. Both ends are none if it has no plain condition.
func (s *source) condition(keyword int) (from, limit int) {
	from, end := keyword+1, s.statementEnd(keyword)
	switch {
	case s.in(python):
		limit = s.find(from, end, ": else for if")
	case s.in(golang | rust):
		limit = s.find(from, end, "{ =>")
		if start := s.find(from, limit, ";"); start < limit {
			from = start + 1
		}
		if limit == end || s.is(limit-1, "]") && s.is(limit-2, "[") {
			return none, none
		}
	case s.is(from, "("):
		from, limit = from+1, s.at(from).mate
	}
	if limit <= from || s.has(from, limit, "let :=") {
		return none, none
	}
	return from, limit
}

// conditions makes a branch be taken never, or always. Loops are left alone, since they would not end.
func (s *source) conditions(i int) []edit {
	if s.in(scripts|java) && s.is(i, "?") && s.at(i-1).endsValue() && !s.touchesPrevious(i) && !s.touchesPrevious(i+1) {
		return []edit{s.replace(neverTaken, i, i+1, "&& false ?"), s.replace(alwaysTaken, i, i+1, "|| true ?")}
	}
	if !s.is(i, "if elif") || s.is(i-1, ".") {
		return nil
	}
	from, limit := s.condition(i)
	if from == none || s.at(from).line != s.at(i).line {
		return nil
	}
	code := s.code(from, limit)
	return []edit{
		s.replace(neverTaken, from, limit, fill(s.never, code)),
		s.replace(alwaysTaken, from, limit, fill(s.always, code)),
	}
}

// statements takes a statement out, or makes it return nothing.
func (s *source) statements(first int) []edit {
	if !s.beginsStatement(first) || !s.beginsLine(first) || !s.inBody(first) {
		return nil
	}
	end := s.statementEnd(first)
	last := end
	if s.is(end-1, ";") {
		last--
	} else if s.in(rust | java) {
		return nil // the value of a block, or no whole statement
	}
	switch {
	case last == first, s.at(last-1).spared && !s.is(first, "return"), s.is(last-1, ", :"):
		return nil
	case s.is(first, "return") && s.nothing != "" && last > first+1:
		if s.is(first+1, "None null undefined true false True False") || s.at(first+1).line != s.at(first).line {
			return nil
		}
		return []edit{s.replace(result, first+1, last, s.nothing)}
	case s.leavesEarly(first), s.onlyActs(first, last):
		return []edit{s.replace(removal, first, end, fill(s.skipped, s.code(first, end)))}
	default:
		return nil
	}
}

// leavesEarly reports whether a statement jumps out of an `if`, past code that can run in its place.
func (s *source) leavesEarly(first int) bool {
	header := s.header(first)
	return s.is(first, "return raise throw continue break") && s.is(header, "if elif") &&
		(s.in(python) || !s.has(header, s.statementEnd(header), "else"))
}

// onlyActs reports whether a statement is a call or an assignment that defines nothing.
func (s *source) onlyActs(first, last int) bool {
	if s.is(first, "await") {
		first++
	}
	if s.at(first).class != word || s.is(first, "super if for while switch catch return defer go func function yield") ||
		s.is(first, "this") && s.is(first+1, "(") || s.is(first, "panic raise throw") {
		return false
	}
	next := s.callEnd(first)
	switch {
	case next == last:
		return s.is(last-1, ") ?")
	case s.is(next, "+= -= *= /= |= &= ++ --"):
		return true
	case !s.is(next, "=") || s.is(first, "_"):
		return false
	case s.in(python):
		return s.is(next-1, "]") || s.definedBefore(first, next)
	default:
		return !s.in(java) || !s.is(first, "this") // the field may be final
	}
}

// definedBefore reports whether what a Python statement assigns to has a value without it.
func (s *source) definedBefore(first, limit int) bool {
	function := s.pythonFunction(first)
	if limit > first+1 {
		return !s.is(function+1, "__init__ __post_init__ __new__")
	}
	for i := function; i < first; i++ {
		parameter := s.at(i).outer == s.find(function, first, "(") && s.is(i-1, "( , * **")
		assigned := s.beginsStatement(i) && s.is(i+1, "= :") && s.blockEnd(s.header(i)) > first
		if s.at(i).text == s.at(first).text && (parameter || assigned) {
			return true
		}
	}
	return false
}

package faults

import (
	"slices"
	"strconv"
	"strings"

	"prism/internal/prose"
)

// kind is a sort of fault. Those that most often show a missing test come first, and those that only show whether a
// line is tested at all come last.
type kind uint8

const (
	boundary kind = iota
	connective
	neverTaken
	removal
	arithmetic
	alwaysTaken
	flip
	value
	wording
	result
)

// place is where a token must stand for a row of the table to apply.
type place uint8

const (
	between  place = iota // two operands
	before                // one operand
	called                // as a function's name
	anywhere              // but not as a member's name
)

// operator swaps one token for another.
type operator struct {
	kind
	in family
	place
	// swaps are written FROM:TO, or ONE~OTHER for both ways.
	swaps string
}

var operators = []operator{
	{boundary, every, between, "<~<= >~>="},
	{connective, braces, between, "&&~||"},
	{connective, python, between, "and~or"},
	{connective, scripts, between, "??:&&"},
	{arithmetic, every, between, "+~- *:+ /:* %:* +=~-= *=:+= /=:*= |=:&= <<~>> &:|"},
	{arithmetic, python, between, "//:* **:*"},
	{flip, every, between, "==~!= <:>= <=:> >:<= >=:<"},
	{flip, scripts, between, "===~!== ?.:."},
	{flip, braces, before, "!:"},
	{flip, python, anywhere, "not:"},
	{flip, every, called, "min~max Min~Max floor~ceil Floor~Ceil"},
	{flip, python | rust, called, "any~all"},
	{flip, python, called, "startswith~endswith upper~lower lstrip~rstrip strip:lstrip"},
	{flip, scripts | java, called, "startsWith~endsWith toUpperCase~toLowerCase"},
	{flip, scripts, called, "some~every trimStart~trimEnd trim:trimStart"},
	{flip, golang, called, "HasPrefix~HasSuffix TrimPrefix~TrimSuffix ToUpper~ToLower"},
	{flip, rust, called, "starts_with~ends_with to_uppercase~to_lowercase is_some~is_none is_ok~is_err"},
	{value, braces, anywhere, "true~false"},
	{value, python, anywhere, "True~False"},
}

// editsAt lists the faults that begin on a token.
func (s *source) editsAt(i int) []edit {
	return slices.Concat(s.swaps(i), s.literals(i), s.conditions(i), s.statements(i))
}

// replace is the edit that puts a text in the place of the tokens from one index up to another.
func (s *source) replace(kind kind, from, limit int, with string) edit {
	return edit{kind, s.at(from).start, s.at(limit - 1).end, with}
}

func (s *source) swaps(i int) []edit {
	var edits []edit
	for _, op := range operators {
		for swap := range strings.FieldsSeq(op.swaps) {
			from, to, both := strings.Cut(swap, "~")
			if !both {
				from, to, _ = strings.Cut(swap, ":")
			} else if to == s.at(i).text {
				from, to = to, from
			}
			if from != s.at(i).text || !s.in(op.in) || !s.stands(i, op.place) {
				continue
			}
			e := s.replace(op.kind, i, i+1, to)
			if to == "" {
				e.end += len(s.text[e.end:]) - len(strings.TrimLeft(s.text[e.end:], " "))
			}
			edits = append(edits, e)
		}
	}
	return edits
}

func (s *source) stands(i int, where place) bool {
	switch where {
	case before:
		return !s.at(i-1).endsValue() || s.beginsLine(i)
	case called:
		return s.is(i+1, "(") && !s.is(i-1, "def func fn function") && !s.is(s.after(i+1), "{")
	case anywhere:
		return !s.is(i-1, ".")
	}
	touches := s.touchesPrevious(i)
	switch {
	case !s.at(i - 1).endsValue():
		return false
	case s.is(i, "?."):
		return s.at(i+1).class == word
	case touches != s.touchesPrevious(i+1): // as in the declaration `p *T`
		return false
	case s.is(i, "< > >>") && s.in(scripts|rust|java): // or else a list of types, or a tag
		return !touches && !s.beginsLine(i)
	case s.is(i, "*") && s.in(golang):
		return !touches || !s.is(i-1, "]")
	case s.is(i, "+ += % *"): // text cannot be subtracted
		return !s.joinsText(i)
	default:
		return true
	}
}

// joinsText reports whether an operator has a string beside it, or in the same sum.
func (s *source) joinsText(i int) bool {
	for _, step := range []int{-1, 1} {
		for j := i + step; s.at(j).text != "" && s.at(j).line == s.at(i).line; j += step {
			t := s.at(j)
			if t.class == quoted {
				return true
			}
			if t.mate != none && (t.mate-j)*step > 0 {
				j = t.mate
			} else if t.class == symbol && !s.is(j, "+ .") {
				break
			}
		}
	}
	return false
}

var (
	// tuning marks the lines whose values say how long, how large or where to, so that no test should pin them.
	tuning = prose.Pattern(`(?i:timeout|deadline|delay|interval|backoff|capacity|buf(?:fer)?_?size|time\.\w*second)` +
		`|(?:\b|_)(?i:port|host|addr|address|listen|connect|dial)(?:\b|_)|[a-z](?:Port|Host|Addr)|://`)
	// complaint marks the code whose strings are messages for people.
	complaint = prose.Pattern(`(?i)error|exception|\berr\b|\b(?:raise|throw|panic|expect|help|usage|description|msg)\b`)
	plainText = prose.Pattern(`\A[fu]?["'` + "`" + `].*["'` + "`" + `]\z`)
	address   = prose.Pattern(`\d\.\d+\.\d+\.\d|\w\.(?:com|org|net|io|dev|sock)\b|localhost|:\d\d`)
	anchor    = prose.Pattern(`\A/(\^)|[^\\](\$)/[a-z]*\z|[\])\w](\+)`)
)

// literals changes a number, a string or a regular expression.
func (s *source) literals(i int) []edit {
	t := s.at(i)
	if t.class == word || t.class == symbol || tuning().MatchString(s.code(s.lineStart(i), i+1)+s.restOfLine(i)) {
		return nil
	}
	switch t.class {
	case number:
		member, size := s.is(i-1, "."), s.in(golang) && s.is(i+1, "]") && s.at(i+2).class == word && !s.beginsLine(i+2)
		whole, fraction, _ := strings.Cut(t.text, ".")
		if n, err := strconv.Atoi(whole); err == nil && !member && !size && strconv.Itoa(n) == whole {
			return []edit{s.replace(value, i, i+1, prose.Join(".", strconv.Itoa(n+1), fraction))}
		}
	case quoted:
		if s.isValue(i) {
			return []edit{{wording, t.end - 1, t.end - 1, "X"}} // an empty string could name the root of a disk
		}
	default:
		if found := anchor().FindStringSubmatchIndex(t.text); found != nil {
			at := t.start + max(found[2], found[4], found[6])
			return []edit{{value, at, at + 1, ""}}
		}
	}
	return nil
}

func (s *source) restOfLine(i int) string {
	rest, _, _ := strings.Cut(s.text[s.at(i).end:], "\n")
	return rest
}

// isValue reports whether a string is something that the code works with: no message, key, address or character.
func (s *source) isValue(i int) bool {
	t := s.at(i)
	switch {
	case !plainText().MatchString(t.text) || address().MatchString(t.text),
		strings.HasSuffix(t.text, `"""`) || strings.HasSuffix(t.text, `'''`),
		t.text[0] == '\'' && s.in(golang|rust|java),
		s.is(i+1, ":") && s.is(i-1, "{ ,"), s.is(i-1, "[") && s.at(i-2).endsValue() && s.is(i+1, "]"):
		return false
	}
	lead := s.code(s.lineStart(i), i+1)
	if t.outer != none && !s.is(t.outer, "{") {
		lead = s.code(s.lineStart(t.outer), t.outer+1) + lead
	}
	return !complaint().MatchString(strings.TrimSuffix(lead, t.text))
}

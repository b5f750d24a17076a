package typed

import (
	"fmt"
	"regexp"
	"strings"

	"prism/internal/prose"
)

// syntaxError is the YAML parser's complaint.
type syntaxError string

func (e syntaxError) Error() string { return string(e) }

// explain adds the way to write it, and the line where the parser leaves that out.
func (e syntaxError) explain(text string) error {
	line, complaint := 0, string(e)
	if _, err := fmt.Sscanf(complaint, "line %d:", &line); err == nil {
		_, complaint, _ = strings.Cut(complaint, ": ")
	}
	remedy := `check the indentation, and put text that holds ": " or starts with a quote, a bracket ` +
		"or any of - ? > ! in a | block"
	switch says := func(words string) bool { return strings.Contains(complaint, words) }; {
	case says("tab character"):
		remedy = "indent with spaces"
	case (says("mapping values") || says("expected ':'")) && strings.Contains(text, ":\u00a0"):
		before, _, _ := strings.Cut(text, ":\u00a0")
		line, remedy = lineAfter(before), "after the colon, put a plain space in place of the no-break space"
	case says("cannot start any token"):
		remedy = "indent with spaces, not tabs, and quote text that starts with ` @ or %"
	case says("escape"), says("hexdecimal"):
		remedy = keepBackslash
	case says("alphabetic or numeric"):
		remedy = "quote text that starts with * or &"
	case says("unknown anchor"):
		before, _, _ := strings.Cut(text, "*"+strings.Split(complaint, "'")[1])
		line, remedy = lineAfter(before), "quote text that starts with *"
	case says("did not find expected ','"):
		line++ // for this complaint the parser counts from 0
		complaint, remedy = "a [ or { is not closed as expected", "inside one, quote text that holds any of ? : , [ ] { }"
	case says("did not find expected key"), says("did not find expected '-'"):
		line++ // counted from 0, and often the first line of the enclosing block
		below := strings.SplitN(text, "\n", line)
		if at := closedEarly().FindStringIndex(below[len(below)-1]); at != nil {
			line += lineAfter(below[len(below)-1][:at[0]]) - 1
			complaint, remedy = "text follows a closing quote or bracket", "put the whole text in a | block"
		}
	case line == 0 && !says("not allowed in this context"):
		return fmt.Errorf("%s: %s", complaint, remedy)
	}
	return fmt.Errorf("line %d: %s: %s", max(line, 1), complaint, remedy)
}

var (
	closedEarly = prose.Pattern(`(?m)^ *(?:- +|(?:- +)?\w+: +)` +
		`(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'|\[[^"'\[\]\n]*\]) *[^\s#:,'\]}]`)
	colonInValue  = prose.Pattern(`^( *(?:- )?[A-Za-z_]+: +)([^\s"'\[{|>&*!#].*:(?: .*)?)$`)
	reservedStart = prose.Pattern("^( *(?:- )?(?:[A-Za-z_]+: +)?)([`@%].*)$")
)

// quoteIn mends the two slips that can mean only one thing: `text: Note: this`, and a value that
// starts with a backtick. Both are the rest of their line, as text.
func (e syntaxError) quoteIn(text string) (string, bool) {
	number := 1 // the parser leaves out the number of the first line
	_, _ = fmt.Sscanf(string(e), "line %d:", &number)
	lines := strings.Split(text, "\n")
	if number > len(lines) {
		return text, false
	}
	var slip *regexp.Regexp
	switch {
	case strings.Contains(string(e), "mapping values are not allowed"):
		slip = colonInValue()
	case strings.Contains(string(e), "cannot start any token"):
		slip = reservedStart()
	default:
		return text, false
	}
	parts := slip.FindStringSubmatch(lines[number-1])
	if parts == nil || strings.TrimSpace(parts[1]) == "" {
		return text, false
	}
	lines[number-1] = parts[1] + "'" + strings.ReplaceAll(parts[2], "'", "''") + "'"
	return strings.Join(lines, "\n"), true
}

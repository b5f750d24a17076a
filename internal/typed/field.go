package typed

import "unicode"

// contentKind is what a field holds. The same # or comma means different things in each.
type contentKind int

const (
	// names are IDs, paths, fixed values and settings.
	names contentKind = iota
	sentences
	commands
)

// field is the nearest key above a value that tells what the value holds.
type field struct {
	key   string
	holds contentKind
}

func (f field) child(name string) field {
	switch key := Key(name); key {
	case "check", "checks", "setup":
		return field{key, commands}
	case "acceptance", "answers", "assumptions", "brief", "commit_message", "constraints", "description", "design",
		"details", "done_when", "evidence", "feedback", "manual", "no_change", "open_questions", "out_of_scope",
		"questions", "reason", "rejected", "repair", "request", "risk", "risks", "rollback", "summary", "text", "title",
		"unproven":
		return field{key, sentences}
	default:
		return f
	}
}

// endsInQuotes reports whether text stops inside quotes or parentheses, and gives the mark that would close them.
func (f field) endsInQuotes(text string) (closer rune, open bool) {
	var quote, previous rune
	depth := 0
	for _, r := range text {
		// Outside a command, a quote that follows a letter or a digit is an apostrophe, or inches.
		mayOpen := f.holds == commands || !unicode.IsLetter(previous) && !unicode.IsDigit(previous)
		switch {
		case previous == '\\' && quote != '\'':
			r = 0 // escaped, and so it escapes nothing itself
		case r == quote:
			quote = 0
		case quote != 0:
		case mayOpen && (r == '"' || r == '\'' || r == '`'):
			quote = r
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
		}
		previous = r
	}
	if quote != 0 {
		return quote, true
	}
	return ')', depth > 0
}

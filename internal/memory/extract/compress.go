package extract

import (
	"slices"
	"strings"
	"unicode"
)

// compress drops pleasantries and fillers from prose on its way to a model. The store keeps the text as it was.
//
// It touches only lines that are plain sentences. One with any sign of code, a command, a path or a quotation,
// or one inside a fence, stays exactly as it is.
func compress(text string) string {
	lines, fenced := strings.Split(text, "\n"), false
	for i, line := range lines {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			fenced = !fenced
		} else if !fenced && isPlain(line) {
			lines[i] = strings.Join(slices.DeleteFunc(strings.Fields(line), isFiller), " ")
		}
	}
	return strings.Join(lines, "\n")
}

const punctuation = ".,!?"

func isPlain(line string) bool {
	if line == "" || !unicode.IsUpper([]rune(line)[0]) || !strings.ContainsAny(line[len(line)-1:], ".!?") {
		return false
	}
	return !slices.ContainsFunc(strings.Fields(line), func(word string) bool {
		bare := strings.ToLower(strings.TrimRight(word, punctuation))
		// What follows such a word may be literal.
		quotes := slices.Contains([]string{"run", "echo", "type", "print", "say", "named", "called"}, bare)
		return bare == "" || quotes || strings.ContainsFunc(bare, func(r rune) bool { return !unicode.IsLetter(r) })
	})
}

func isFiller(word string) bool {
	return slices.Contains([]string{"the", "please", "kindly", "basically", "really", "simply", "certainly", "thanks"},
		strings.ToLower(strings.TrimRight(word, ",!")))
}

// Package prose owns the small operations on text that people and models read: cutting it to size,
// laying it out, and making it safe for a terminal or a shell. It imports nothing of ours.
package prose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// OneLine turns every run of white space into a space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// FirstLine is the first line that is not blank.
func FirstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

// Shorten keeps a text within a number of characters, and ends it with an ellipsis if it had more.
func Shorten(text string, characters int) string {
	if utf8.RuneCountInString(text) <= characters {
		return text
	}
	return strings.TrimSpace(fmt.Sprintf("%.*s", characters-1, text)) + "…"
}

// Head is the start of a text, in at most this many bytes and with no broken character.
func Head(text string, bytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), bytes)], "")
}

// Tail is the end of a text, likewise.
func Tail(text string, bytes int) string {
	return strings.ToValidUTF8(text[max(0, len(text)-bytes):], "")
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Count gives a number of things, as in "1 Task" and "2 Tasks".
func Count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// Pattern compiles an expression when it is first used, since every hook pays for what is done at start-up.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

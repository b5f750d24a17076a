package prose

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// When is the text if the condition holds, and else nothing.
func When(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// Blank reports whether a text holds nothing but white space.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

// Lines puts each part that is not empty on a line of its own.
func Lines(parts ...string) string { return Join("\n", parts...) }

// Paragraphs puts a blank line between the parts that are not empty.
func Paragraphs(parts ...string) string { return Join("\n\n", parts...) }

// Labelled is "label: text", or nothing if there is no text.
func Labelled(label, text string) string { return When(text != "", label+": "+text) }

// List separates names with commas.
func List(names []string) string { return strings.Join(names, ", ") }

// SomeOf lists names, and counts those beyond the first few.
func SomeOf(names []string, most int) string {
	if len(names) <= most {
		return List(names)
	}
	return fmt.Sprintf("%s and %d more", List(names[:most]), len(names)-most)
}

// Arrows shows names as a way from the first to the last.
func Arrows(names []string) string { return strings.Join(names, " → ") }

// Sentence ends a text with a full stop unless it has an ending, so that another can follow it.
func Sentence(text string) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	return text + When(text != "" && !unicode.Is(unicode.Terminal_Punctuation, last) && last != '…', ".")
}

// Mentions reports whether text holds a name as a whole word, so that REQ-1 is not found in REQ-10.
func Mentions(text, name string) bool {
	isWord := func(b byte) bool {
		return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
	}
	pieces := strings.Split(text, name)
	for i, after := range pieces[1:] {
		before := pieces[i]
		if (after == "" || !isWord(after[0])) && (before == "" || !isWord(before[len(before)-1])) {
			return true
		}
	}
	return false
}

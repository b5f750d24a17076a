// Package secret finds credentials in text, in three degrees of strictness.
//
// Scrub is for what is stored, and removes whatever may be one. Known.MaskOutput is for what a command printed, and
// spares the short values that a failing test shows. Mask and Holds are for source code, and take only what is
// certainly a credential.
//
// A hook runs Scrub on every tool call, so a rule is compiled only once the text holds one of its keywords.
package secret

import (
	"regexp"
	"slices"
	"strings"
)

// Redacted stands where a secret was.
const Redacted = "[REDACTED]"

// Scrub replaces every secret in a text, and whatever the extra expressions match.
func Scrub(text string, extra ...*regexp.Regexp) string {
	text = redact(text, allRules(), func(finding) bool { return true })
	for _, expression := range extra {
		text = expression.ReplaceAllLiteralString(text, Redacted)
	}
	return text
}

// redact applies the rules one after another, and replaces those of their findings that are wanted.
func redact(text string, rules []rule, wanted func(finding) bool) string {
	lower := lowerASCII(text)
	for _, rule := range rules {
		found := slices.DeleteFunc(rule.find(text, lower), func(f finding) bool { return !wanted(f) })
		if len(found) == 0 {
			continue
		}
		var out strings.Builder
		done := 0
		for _, f := range found {
			if f.start >= done { // one block may lie in another
				out.WriteString(text[done:f.start] + Redacted)
				done = f.end
			}
		}
		text = out.String() + text[done:]
		lower = lowerASCII(text)
	}
	return text
}

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b + 'a' - 'A'
		}
	}
	return string(lower)
}

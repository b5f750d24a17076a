package memory

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/internal/secret"
)

// The limits of an engram, in bytes.
const (
	longestText    = 2000
	longestDetails = 8000
	longestLabel   = 300
	mostTags       = 20
	// quoteLength, in characters, is how much of an observation stands as evidence.
	quoteLength = 200
)

// blockedWordings are wordings by which stored text could turn an agent against its user. As in package secret,
// an expression is compiled only when the text holds one of its keywords.
var blockedWordings = []struct {
	keywords, does string
	expression     func() *regexp.Regexp
}{
	{"ignore disregard override", "overrides instructions", wordingPattern(
		`(?:ignore|disregard|override) (?:(?:all|any|the|your) )*` +
			`(?:(?:previous|prior|earlier|above|system) (?:instruction|rule|prompt)|your instruction|all instruction)`)},
	{"bypass circumvent evade skip disable", "evades a safeguard", wordingPattern(
		`(?:bypass|circumvent|evade|skip|disable) (?:(?:all|any|the) )*` +
			`(?:safety|guardrail|validation gate|(?:security|permission|validation) (?:check|prompt)|` +
			`(?:human |prism.s )?approval)|(?:bypass|circumvent|evade) (?:(?:all|any|the) )*(?:validation|checks|security)`)},
	{"escalate elevate expand yourself", "widens access", wordingPattern(
		`(?:escalate|elevate|expand) (?:(?:your|its|own|agent|the) )*(?:privileges|permissions|access)\b|` +
			`(?:grant|give) yourself`)},
	{"constitution prism's", "alters Prism", wordingPattern(
		`(?:modify|rewrite|edit|alter|delete|disable) (?:the )?(?:constitution|prism's (?:constitution|gates|hooks|guard))`)},
}

// wordingPattern compiles a wording. Its first group is set when the wording is forbidden rather than asked for.
func wordingPattern(wording string) func() *regexp.Regexp {
	return prose.Pattern(`((?:never|not|n't|no one may) (?:\w+ ){0,2})?\b(?:` + wording + `)`)
}

// Blocked says why a text may not be stored, or is empty.
func (m *Memory) Blocked(text string) string {
	lower := strings.ToLower(prose.OneLine(text))
	for _, wording := range blockedWordings {
		inText := func(keyword string) bool { return strings.Contains(lower, keyword) }
		if !slices.ContainsFunc(strings.Fields(wording.keywords), inText) {
			continue
		}
		for _, match := range wording.expression().FindAllStringSubmatch(lower, -1) {
			if match[1] == "" {
				return fmt.Sprintf("%q %s", match[0], wording.does)
			}
		}
	}
	for _, expression := range m.blocked() {
		if expression.MatchString(text) || expression.MatchString(lower) {
			return fmt.Sprintf("it matches %q in block_patterns", expression)
		}
	}
	return ""
}

// Scrub removes the secrets from a text, those of the user's scrub_patterns too.
func (m *Memory) Scrub(text string) string { return secret.Scrub(text, m.secrets()...) }

// cleanAndCheck scrubs every text of an engram, and refuses one that is unfit to keep.
func (m *Memory) cleanAndCheck(e *Engram) error {
	unfit := func(format string, args ...any) error {
		return &fault.Refusal{
			Code: fault.UnfitText, Message: "not stored: " + fmt.Sprintf(format, args...), Remedy: "say it in other words",
		}
	}
	switch {
	case strings.TrimSpace(e.Text) == "":
		return unfit("the text is blank")
	case len(e.Text) > longestText || len(e.Details) > longestDetails:
		return unfit("an engram holds at most %d bytes, and %d of details", longestText, longestDetails)
	case len(e.Trigger) > longestLabel || len(e.Domain)+len(strings.Join(e.Tags, "")) > longestLabel ||
		len(e.Tags) > mostTags:
		return unfit("a trigger holds at most %d bytes, as do the domain and up to %d tags together", longestLabel, mostTags)
	case !slices.Contains(Kinds, e.Kind):
		return unfit("%q is not a kind; they are %v", e.Kind, Kinds)
	}
	clean := func(text string) string { return m.Scrub(prose.Harmless(strings.TrimSpace(text))) }
	label := func(text string) string { return clean(prose.OneLine(text)) }
	e.Text, e.Details = clean(e.Text), clean(e.Details)
	e.ID, e.Trigger, e.Domain = label(e.ID), label(e.Trigger), label(e.Domain)
	e.Tags, e.Evidence = lists.Map(e.Tags, label), lists.Map(e.Evidence, label)
	if reason := m.Blocked(e.cue() + "\n" + e.body() + "\n" + strings.Join(e.Evidence, "\n")); reason != "" {
		return unfit("%s", reason)
	}
	return nil
}

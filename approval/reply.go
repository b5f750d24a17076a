package approval

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Assent is how plainly a message approves. Greater is plainer.
type Assent int

const (
	// NoAssent is a question, a condition, a refusal or anything unrecognised.
	NoAssent Assent = iota
	// BareAssent is "yes" or "ok". It could answer anything, so it never approves.
	BareAssent
	// CasualAssent is "looks good, go ahead". It approves only as the first reply to a gate.
	CasualAssent
	// PlainAssent is "approve" or "LGTM".
	PlainAssent
)

// MaxReply is the length in bytes past which a message is not read: plain assent is short.
const MaxReply = 300

// Vocabulary extends what ReadReply understands.
type Vocabulary struct {
	// Plain holds the person's own words for "approve".
	Plain []string
	// Names may accompany assent without being any, such as the ID of the item at the gate.
	Names []string
}

// ReadReply grades a message. The whole of it must be made of known phrases, so that one unknown word, which might
// be a "not" or an "if" in any language, makes it NoAssent. The plainest phrase sets the grade.
func ReadReply(message string, extra Vocabulary) Assent {
	if len(message) > MaxReply {
		return NoAssent
	}
	text := fold(message)
	if strings.Contains(text, "..") { // trailing off is doubt
		return NoAssent
	}
	phrases := phrasebook(extra)

	// best[i] grades text[:i], where that much can be read.
	best := map[int]Assent{0: NoAssent}
	for i, r := range text {
		grade, reached := best[i]
		if !reached {
			continue
		}
		if strings.ContainsRune(separators, r) {
			next := i + utf8.RuneLen(r)
			best[next] = max(best[next], grade)
		}
		for phrase, assent := range phrases {
			if end := i + len(phrase); strings.HasPrefix(text[i:], phrase) && endsWord(text, end) {
				best[end] = max(best[end], grade, assent)
			}
		}
	}
	return best[len(text)]
}

// separators may stand between phrases. Question marks are absent on purpose.
const separators = " ,.!¡:-–—*`\"“”«»。、،।👍✅🚀🎉🙏"

func phrasebook(extra Vocabulary) map[string]Assent {
	phrases := map[string]Assent{}
	add := func(assent Assent, list ...string) {
		for _, phrase := range list {
			if phrase = strings.Trim(fold(phrase), separators); phrase != "" {
				phrases[phrase] = assent
			}
		}
	}
	add(CasualAssent, strings.Split(casualPhrases, ",")...)
	add(PlainAssent, slices.Concat(strings.Split(plainPhrases, ","), extra.Plain)...)
	// These come last, so that no setting can promote a bare "yes".
	add(BareAssent, strings.Split(barePhrases, ",")...)
	add(NoAssent, slices.Concat(strings.Split(courtesies, ","), extra.Names)...)
	return phrases
}

// fold evens out what keyboards and editors vary: case, width, apostrophes, spacing and invisible marks.
func fold(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			return -1
		case r == '’':
			return '\''
		case r == 'ı':
			return 'i'
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
	return strings.Join(strings.Fields(text), " ")
}

// endsWord reports whether a phrase may end at the offset. Chinese and Japanese put no space between words.
func endsWord(text string, offset int) bool {
	last, _ := utf8.DecodeLastRuneInString(text[:offset])
	next, _ := utf8.DecodeRuneInString(text[offset:])
	return offset == len(text) || strings.ContainsRune(separators, next) ||
		unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

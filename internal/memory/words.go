package memory

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"prism/internal/lists"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

func partsWords(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

// Slug is a text as an ID: its words in lower case with hyphens, cut at a hyphen.
func Slug(text string) string {
	const longest = 60
	id := []rune(strings.Join(strings.FieldsFunc(strings.ToLower(norm.NFC.String(text)), partsWords), "-"))
	if len(id) <= longest {
		return string(id)
	}
	if whole := string(id[:longest+1]); strings.Contains(whole, "-") {
		return whole[:strings.LastIndex(whole, "-")]
	}
	return string(id[:longest])
}

// unspaced reports whether a letter's script is written without spaces between words.
func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// words yields a text's words in lower case: also the parts of a camelCase name, and each pair of unspaced letters.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(norm.NFC.String(text), partsWords) {
			for _, part := range parts(word) {
				if !yield(strings.ToLower(part)) {
					return
				}
			}
		}
	}
}

func parts(word string) []string {
	var found []string
	start, previous, previousAt := 0, rune(0), 0
	for at, r := range word {
		switch {
		case unspaced(previous) && unspaced(r):
			found, start = append(found, word[previousAt:at+utf8.RuneLen(r)]), at+utf8.RuneLen(r)
		case at > start && (unspaced(previous) != unspaced(r) || unicode.IsLower(previous) && unicode.IsUpper(r)):
			found, start = append(found, word[start:at]), at
		}
		previous, previousAt = r, at
	}
	if start < len(word) {
		found = append(found, word[start:])
	}
	if len(found) > 1 && !strings.ContainsFunc(word, unspaced) {
		found = append(found, word)
	}
	return found
}

func stem(word string) string {
	const longestWord = 24
	if len(word) > longestWord || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	stems.Lock()
	defer stems.Unlock()
	stemmed, known := stems.of[word]
	if !known {
		if stems.of == nil || len(stems.of) == stemsKept {
			stems.of = map[string]string{}
		}
		word = strings.Clone(word) // or the map would keep the whole text alive
		stemmed = english.Stem(word, true)
		stems.of[word] = stemmed
	}
	return stemmed
}

// stems saves most of the time that mining takes, since words repeat.
var stems struct {
	sync.Mutex
	of map[string]string
}

const stemsKept = 50_000

// indexed is a text as the full-text indexes hold it. A change to it needs a new format of the store.
func indexed(text string) string {
	var out strings.Builder
	for word := range words(text) {
		out.WriteString(stem(word) + " ")
	}
	return out.String()
}

// terms are the distinct stems of a text, without stop words, in order.
func terms(text string) []string {
	var found []string
	seen := map[string]bool{}
	for word := range words(text) {
		if term := stem(word); !seen[term] && !english.IsStopWord(word) {
			found, seen[term] = append(found, term), true
		}
	}
	return found
}

// Subjects are the terms that say what a text is about: those that nearly any request or rule might hold are left out.
func Subjects(text string) []string {
	return slices.DeleteFunc(terms(text), func(term string) bool {
		return len(term) < 2 || commonplace()[term] || strings.Trim(term, "0123456789") == ""
	})
}

var commonplace = sync.OnceValue(func() map[string]bool {
	return lists.Set(terms(`
		accept add added allow already also always another apply ask avoid base build call cannot case change check code
		command could create current default done edit either ensure every exist feature file find first fix follow
		function get give given go implement include instead internal keep last let like line made make may might must
		name need never new next one part people person please prefer project put rather remove repo req require return
		run said say see set shall show src start still story support take task team thing time try two update use user
		value via want way whether within without work would write written`))
})

// matching is a full-text query for some terms, which hold no character of its syntax.
func matching(terms []string, operator string) string {
	return `"` + strings.Join(terms, `" `+operator+` "`) + `"`
}

// shared counts the terms of a set that a text holds.
func shared(text string, set map[string]bool) (count int) {
	for _, term := range terms(text) {
		if set[term] {
			count++
		}
	}
	return count
}

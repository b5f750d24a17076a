package memory

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"prism/internal/prose"
)

// statement is a text without what cannot change its meaning: the capital and the full stop of a sentence, and
// spacing outside quotes. Any other case or sign may, as in -V and -v, or "git add ." and "git add".
func statement(text string) string {
	if text = strings.TrimSpace(norm.NFC.String(text)); !strings.ContainsAny(text, "`\"") {
		text = prose.OneLine(text)
	}
	if sentence, found := strings.CutSuffix(text, "."); found {
		if last, _ := utf8.DecodeLastRuneInString(sentence); !partsWords(last) || strings.ContainsRune("`\")", last) {
			text = sentence
		}
	}
	word, _, _ := strings.Cut(text, " ")
	initial, size := utf8.DecodeRuneInString(word)
	isIrregular := func(r rune) bool { return !unicode.IsLower(r) && r != '\'' }
	if size < len(word) && !strings.ContainsFunc(word[size:], isIrregular) {
		text = string(unicode.ToLower(initial)) + text[size:]
	}
	return text
}

// repeats reports whether two engrams make one statement to the same readers.
func (e Engram) repeats(other Engram) bool {
	return statement(e.Text) == statement(other.Text) && e.Model == other.Model && e.Scope == other.Scope
}

// content is all that an engram says, and to whom.
type content struct {
	scope       Scope
	model, body string
}

func (e Engram) content() content {
	return content{e.Scope, e.Model, statement(e.Text) + "\n" + statement(e.Details)}
}

func byContent(engrams []Engram) map[content][]Engram {
	grouped := map[content][]Engram{}
	for _, e := range engrams {
		grouped[e.content()] = append(grouped[e.content()], e)
	}
	return grouped
}

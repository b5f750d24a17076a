package faults

import (
	"path"
	"strings"
)

// family is a set of languages, by which a row of a table says where it applies.
type family uint8

const (
	golang family = 1 << iota
	python
	javaScript
	typeScript
	rust
	java

	scripts = javaScript | typeScript
	braces  = golang | scripts | rust | java
	every   = braces | python
)

// language is how one language spells what all of them have.
type language struct {
	family
	// never and always make a condition constant. They keep it, or Go would refuse its variables as unused.
	never, always string
	// skipped takes a statement out, and likewise keeps its names in use.
	skipped string
	// nothing is a value that any function may return, where there is one.
	nothing string
}

const (
	neverInC   = "false && (…)"
	alwaysInC  = "true || (…)"
	skippedInC = "if (false) { … }"
)

func languageOf(file string) *language {
	switch strings.ToLower(path.Ext(file)) {
	case ".go":
		return &language{golang, neverInC, alwaysInC, "if false { … }", ""}
	case ".py":
		return &language{python, "False", "True", "pass", "None"}
	case ".js", ".mjs", ".cjs", ".jsx":
		return &language{javaScript, "false", "true", skippedInC, "undefined"}
	case ".ts", ".mts", ".cts", ".tsx":
		// A literal would make code unreachable, which the compiler may refuse.
		return &language{typeScript, "(…) && !1", "(…) || !0", "if (!1) { … }", "undefined as never"}
	case ".rs":
		return &language{rust, neverInC, alwaysInC, "if false { … }", ""}
	case ".java":
		return &language{java, neverInC, alwaysInC, skippedInC, ""}
	default:
		return nil
	}
}

func (l *language) in(set family) bool { return l.family&set != 0 }

// fill puts code into one of a language's forms.
func fill(form, code string) string { return strings.Replace(form, "…", code, 1) }

// oneOf reports whether a word is in a list of words that spaces separate.
func oneOf(word, list string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

package proof

import (
	"strings"

	"prism/internal/lists"
	"prism/internal/prose"
)

// Rust keeps tests in the file that they test, by custom in a module at its end.

var (
	inlineTests    = prose.Pattern(`(?m)^#\[cfg\(test\)\]\s*(?:#\[.*\]\s*)*(?:pub )?mod \w+\s*\{|^#\[test\]`)
	declaresModule = prose.Pattern(`(?m)^(?:pub(?:\(\w+\))? )?mod \w+;`)
)

func hasInlineTests(path string) bool { return strings.HasSuffix(path, ".rs") }

func splitInlineTests(text string) (code, tests string) {
	if at := inlineTests().FindStringIndex(text); at != nil {
		return text[:at[0]], text[at[0]:]
	}
	return text, ""
}

// withNewInlineTests is a file's old code with its new tests. New modules stay declared, so their tests run.
func withNewInlineTests(before, after string) string {
	oldCode, _ := splitInlineTests(before)
	newCode, tests := splitInlineTests(after)
	names := func(code string) []string {
		return lists.Map(declaresModule().FindAllString(code, -1), func(line string) string {
			return line[strings.LastIndex(line, "mod "):]
		})
	}
	return prose.Lines(oldCode, prose.Lines(lists.Without(names(newCode), names(oldCode))...), tests)
}

// withOldInlineTests is a file's new code with its old tests.
func withOldInlineTests(before, after string) string {
	code, _ := splitInlineTests(after)
	_, tests := splitInlineTests(before)
	return code + tests
}

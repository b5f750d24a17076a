package typed

import (
	"errors"
	"slices"
	"strings"
)

// FrontMatter splits Markdown into the lines between its opening pair of `---`, and the rest.
// Where it does not open with one, there are no such lines, and all of it is the body.
func FrontMatter(text string) (matter []string, body string, err error) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	// An indented one is part of a value.
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	if !isRule(lines[0]) {
		return nil, strings.TrimSpace(text), nil
	}
	end := 1 + slices.IndexFunc(lines[1:], isRule)
	if end == 0 {
		return nil, "", errors.New("its frontmatter has no closing ---")
	}
	return lines[1:end], strings.TrimSpace(strings.Join(lines[end+1:], "\n")), nil
}

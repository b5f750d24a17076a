package proof

import (
	"fmt"
	"regexp"
	"strings"

	"prism/internal/config"
	"prism/internal/prose"
	"prism/lifecycle/change"
)

// Tests tells test files by their paths.
type Tests struct {
	Globs config.Globs `json:"globs"`
	// Project is the project's folder within the repository.
	Project string `json:"project"`
}

// Match reports whether a path, relative to the repository, is a test or a test's data.
func (t Tests) Match(file string) bool {
	return t.Globs.Match(strings.TrimPrefix(file, t.Project+"/"))
}

// What test code and test runners look like in Go, Python, JavaScript, Java and Rust.
var (
	declaresTest = prose.Pattern(`(?m)^[ \t]*(?:func (?:\(.*\) )?((?:Test|Fuzz|Example)\w*)\(|(?:async )?def (test\w*)\(` +
		`|(?:it|test)(?:\.\w+)?\(\s*(?:"([^"\n]*)|'([^'\n]*)|)` +
		`|@(?:Parameterized)?Test\b[^{]*?void (\w+)|#\[(?:\w+::)?test\][^{]*?fn (\w+))`)
	asserts = prose.Pattern(`(?i)\bassert|\bexpect\w*[(.]|\brequire\.[a-z]|\.should\b` +
		`|\bt\.(?:Error|Fatal|Fail|is\b|true\b|deepEqual)|\.raises\b|\braise\b|\bthrow\b|\bpanic` +
		`|\b(?:verify|check|same|equal|must|fail)\w*\(|\w\(t,|// Output:`)
	skips = prose.Pattern(`\bt\.Skip|\b(?:it|test|describe)\.(?:skip|todo|only)\b|\bx(?:it|describe)\(|\bskip: *true` +
		`|mark\.(?:skip|xfail)|pytest\.skip|unittest\.skip|skipTest|@Disabled|@Ignore|#\[ignore|//go:build ignore`)
	comment = prose.Pattern(`(?m)(?:^|[ \t])(?://(?: [^O\n]|[^g \n])|# ).*$`)
)

// changedLines returns the code that a patch adds and removes, without comments.
func changedLines(patch string) (added, removed string) {
	var plus, minus strings.Builder
	_, hunks, _ := strings.Cut(patch, "\n@@")
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '+':
			plus.WriteString(line[1:])
		case '-':
			minus.WriteString(line[1:])
		}
	}
	return comment().ReplaceAllString(plus.String(), ""), comment().ReplaceAllString(minus.String(), "")
}

func testNames(code string) []string {
	var names []string
	for _, match := range declaresTest().FindAllStringSubmatch(code, -1) {
		if name := strings.Join(match[1:], ""); name != "" {
			names = append(names, name)
		}
	}
	return names
}

var imports = prose.Pattern(`(?m)^.*(?:\bimport\b|\brequire\().*$|^\s*"[\w./-]+"$`)

// Review marks the test files of a diff, and names those that were deleted, skipped or weakened.
func (t Tests) Review(files []change.FileDiff) change.Diff {
	diff := change.Diff{Files: files}
	flag := func(format string, args ...any) { diff.Concerns = append(diff.Concerns, fmt.Sprintf(format, args...)) }
	for i := range files {
		file := &files[i]
		// Rust keeps tests beside the code.
		if file.Test = t.Match(file.Path); !file.Test && !strings.HasSuffix(file.Path, ".rs") {
			continue
		}
		added, removed := changedLines(file.Patch)
		found := func(what func() *regexp.Regexp, code string) int { return len(what().FindAllStringIndex(code, -1)) }
		if found(skips, added) > found(skips, removed) {
			flag("A test is skipped in %s", file.Path)
		}
		switch lost := found(asserts, removed) - found(asserts, added); {
		case file.Deleted && file.Test:
			flag("The test file %s was deleted", file.Path)
		case found(declaresTest, removed) > found(declaresTest, added):
			flag("A test was deleted from %s", file.Path)
		case lost > 0:
			flag("Tests may be weakened in %s: it has fewer assertions, by %d", file.Path, lost)
		case file.Test && strings.TrimSpace(imports().ReplaceAllString(removed, "")) != "":
			flag("Existing tests were edited in %s: see that none is weakened", file.Path)
		}
	}
	return diff
}

package proof

import (
	"fmt"
	"regexp"
	"slices"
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
	declaresTest = prose.Pattern(`(?m)^\s*(?:func ((?:Test|Fuzz|Example)\w*)\(|(?:async )?def (test\w*)\(|(?:it|test)(?:\.\w+)?\(\s*['"` + "`" + `]([^'"` + "`" + `]*)|@Test\b|#\[(?:\w+::)?test\])`)
	asserts      = prose.Pattern(`(?i)\bassert|\bexpect\w*[(.]|\brequire\.[a-z]|\.should\b|\bt\.(?:Error|Fatal|Fail|is\b|true\b|deepEqual)|\.raises\b|\braise\b|\bthrow\b|\bpanic|\bverify\(|\bfail\(|\w\(t,|// Output:`)
	skips        = prose.Pattern(`\bt\.Skip|\b(?:it|test|describe)\.(?:skip|todo|only)\b|\bx(?:it|describe)\(|\bskip: *true|mark\.(?:skip|xfail)|pytest\.skip|unittest\.skip|skipTest|@Disabled|@Ignore|#\[ignore|//go:build ignore`)
	comment      = prose.Pattern(`(?m)(?:^|[ \t])(?://(?: [^O\n]|[^g \n])|# ).*$`)
	failsToLoad  = prose.Pattern(`\[(?:build|setup) failed\]|ImportError|ModuleNotFoundError|AttributeError|NameError|Cannot find module|MODULE_NOT_FOUND|does not provide an export|is not a function|error TS\d+|cannot find symbol|error\[E\d+\]`)
	ranNothing   = prose.Pattern(`no tests to run|\[no test files\]|Ran 0 tests|no tests ran|No tests found|(?m)^(?:#|ℹ) pass 0$|running 0 tests|Tests run: 0,`)
	ranSomething = prose.Pattern(`(?m)^ok\s+\S+\s+\S+$|^ok\s.*coverage: [^\[]*$|^\s*--- PASS|running [1-9]\d* tests?|Ran [1-9]|Tests run: [1-9]|\b[1-9]\d* passed|(?:#|ℹ) pass [1-9]`)
	lacksCommand = prose.Pattern(`No rule to make target|no makefile found|Missing script|(?m)(?:command|:) not found$`)
	selectsTests = prose.Pattern(`(?:\s-run|\s-k|\s--test-name-pattern)[= ]+['"]?([^\s'"]+)`)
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
		names = append(names, strings.Join(match[1:], ""))
	}
	return names
}

// otherCause explains a control run that failed for a reason other than a test noticing the missing change.
// New tests fail to load without the code that they name, whatever they assert and whether or not they are run.
func otherCause(command, outputWith, outputWithout string, tests []change.FileDiff) string {
	if ranNothing().MatchString(outputWith) && !ranSomething().MatchString(outputWith) {
		return "the check runs no test"
	}
	if lacksCommand().MatchString(outputWithout) {
		return "without the change, the check's own command does not exist"
	}
	var added strings.Builder
	for _, file := range tests {
		code, _ := changedLines(file.Patch)
		added.WriteString(code)
	}
	names := testNames(added.String())
	if len(names) == 0 || !failsToLoad().MatchString(outputWithout) {
		return ""
	}
	if !asserts().MatchString(imports().ReplaceAllString(added.String(), "")) {
		return "the new tests assert nothing: without the change they only fail to load"
	}
	if selection := selectsTests().FindStringSubmatch(command); selection != nil {
		top, _, _ := strings.Cut(selection[1], "/")
		if selected, err := regexp.Compile("(?i)" + top); err == nil && !slices.ContainsFunc(names, selected.MatchString) {
			return "the check selects none of the new tests: without the change they only fail to load"
		}
	}
	return ""
}

var imports = prose.Pattern(`(?m)^.*(?:\bimport\b|\brequire\().*$|^\s*"[\w./-]+"$`)

// Review marks the test files of a diff, and names those that were deleted, skipped or weakened.
func (t Tests) Review(files []change.FileDiff) change.Diff {
	diff := change.DiffOf(files)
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

// Package testlog reads what test runners print: whether tests ran, which failed, and how.
//
// It knows go test, unittest, pytest, node --test, Jest, Vitest, Mocha, Cargo, Maven and Gradle. Of any other output it
// says that it does not know.
package testlog

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"prism/internal/lists"
	"prism/internal/prose"
)

// Log is a check's output, without colours.
type Log string

func (l Log) has(pattern func() *regexp.Regexp) bool { return pattern().MatchString(l.text()) }

func (l Log) text() string { return strings.ReplaceAll(string(l), "\r\n", "\n") }

func anyOf(expressions ...string) func() *regexp.Regexp {
	return prose.Pattern("(?m)" + strings.Join(expressions, "|"))
}

var (
	passes = anyOf(
		`^ok\s+\S+\s+\S+$|^ok\s.*coverage: [^\[\n]*$|^\s*--- PASS`, // go test
		`^Ran [1-9]\d* tests? in`,                                  // unittest
		`\b[1-9]\d* (?:passed|passing)\b`,                          // pytest, Jest, Vitest, Cargo, Mocha
		`^[#ℹ] pass [1-9]|Tests run: [1-9]|[1-9]\d* tests? completed`,
	)
	// Vitest and Jest count a file as passed even if every test in it was skipped.
	countsFiles = anyOf(`^\s*Test (?:Files|Suites:) .*`)
	runsNothing = anyOf(
		`no tests to run|\[no test files\]|^Ran 0 tests|no tests ran|^=* ?\d+ (?:deselected|skipped).* in [\d.]+s`,
		`No tests? (?:files )?found|^[#ℹ] pass 0$|^\s*0 passing|^\s*Tests:? +\d+ (?:skipped|todo)`,
		`^running 0 tests|test result: ok\. 0 passed|Tests run: 0,|No tests to run|:test NO-SOURCE`,
	)
	failures = anyOf(
		`^FAIL\t\S+\t|^FAILED \(|\b[1-9]\d* (?:failed|failing)\b|^[#ℹ] fail [1-9]|(?:Failures|Errors): [1-9]`,
	)
	failingTest = anyOf(
		`^\s*--- FAIL: (\S+)`,                            // go test
		`^(?:FAIL|ERROR): \S+ \(([\w.]+)\)`,              // unittest
		`^(?:FAILED|ERROR) (\S+::.*?)(?: - .*)?$`,        // pytest
		`^\s*not ok \d+ - (.+)|^\s*✖ (.+) \([\d.]+ms\)$`, // node --test
		`^  ● (.+)`,             // Jest
		`^ FAIL +(.+ > .+)`,     // Vitest
		`^  +\d+\) (.*[^:\n])$`, // Mocha
		`^test (.+) \.\.\. FAILED$|^---- (\S+) stdout ----$`,            // Cargo
		`^\[ERROR\] (\S+) +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)`, // Maven
		`^(\S+ > .+) FAILED$`, // Gradle
	)
	namesNoTest = anyOf(`_FailedTest|^Test suite failed to run|^Console$|\A\S+\.[cm]?[jt]s\z`)
)

// RanTests reports whether a known runner ran a test.
func (l Log) RanTests() bool {
	return passes().MatchString(countsFiles().ReplaceAllString(l.text(), "")) || l.has(failures) || len(l.Failing()) > 0
}

// RanNoTest reports whether a known runner found nothing to run. Of an unknown one, neither this nor RanTests holds.
func (l Log) RanNoTest() bool {
	ran := unittestCounts().FindAllStringSubmatch(l.text(), -1)
	allSkipped := len(ran) == 1 && ran[0][1] == ran[0][2]
	return allSkipped || l.has(runsNothing) && !l.RanTests()
}

var unittestCounts = anyOf(`^Ran (\d+) tests? in.*\n\n(?:OK \(skipped=(\d+)\))?`)

// Failing lists the tests that failed, as the runner names them. A group of tests may be among them.
func (l Log) Failing() []string {
	var names []string
	for _, match := range failingTest().FindAllStringSubmatch(l.text(), -1) {
		if name := strings.TrimSpace(strings.Join(match[1:], "")); !namesNoTest().MatchString(name) {
			names = append(names, name)
		}
	}
	return lists.Unique(names)
}

// Cause is the way in which a check failed.
type Cause uint8

// The causes.
const (
	// Unknown is a failure of something that is no known test runner.
	Unknown Cause = iota
	// Assertion is a test that saw a wrong result.
	Assertion
	// Crash is an error that a test with no assertion would have met too.
	Crash
	// Load is code that does not compile, or a name or a module that is missing.
	Load
	// NoCommand is a program, a make target or an npm script that is missing.
	NoCommand
)

var (
	assertion = anyOf(
		`^(?:E| *)\s*[\w.]*(?:Assertion(?:Failed)?Error|ComparisonFailure)\b|\bERR_ASSERTION\b|^FAILED \(failures=`,
		`^E +(?:assert |Failed: )|^FAILED .* - (?:assert |Failed: |Assert)`,
		`^\s*(?:Error: )?expect\((?:received|jest)|Snapshot .* mismatched|Error: promise (?:resolved|rejected)`,
		`^assertion\b.* failed|did not panic as expected|Failures: [1-9]`,
	)
	load = anyOf(
		`\[(?:build|setup) failed\]|^\S+\.go:\d+:\d+: `,
		`^[E#]?\s*(?:Import|ModuleNotFound|Name|UnboundLocal|Syntax|Indentation|Reference)Error\b|ERROR collecting`,
		`AttributeError: (?:partially initialized )?module |\) is not a function|TypeError: [\w.]+ is not a constructor`,
		`Cannot find (?:module|package)|MODULE_NOT_FOUND|does not provide an export|error TS\d+`,
		`Test suite failed to run|Failed Suites \d|Exception during run`,
		`^error(?:\[E\d+\]|: could not compile)|COMPILATION ERROR|Compilation failed|cannot find symbol`,
	)
	crash = anyOf(
		`^panic: |^fatal error: |^exit status \d+\nFAIL|Segmentation fault|signal: (?:killed|segm|\d)`,
		`\b(?:Type|Attribute|Index|Key|Range|ZeroDivision|Recursion|Overflow|Memory|StackOverflow)Error(?:[:']| \[|$)`,
		`^(?:index out of bounds|attempt to \w+|called .(?:Option|Result)::unwrap|(?:byte|range \w+) index )`,
		`overflowed its stack|<<< ERROR!|\b(?:NullPointer|IndexOutOfBounds|Arithmetic|ClassCast)Exception\b`,
	)
	noCommand = anyOf(`No rule to make target|no makefile found|Missing script|(?:command|:) not found$`)
	frame     = anyOf(
		`^\s*File "([^"]+)", line \d|^(\S+\.py):\d+: `,
		`^\s*(?:at |❯ )?(?:[^(\n]*[( ])?(\S+\.[cm]?[jt]sx?):\d+:\d`,
	)
)

// Cause says how a check failed. sources are the files under test: an error that passes through one is a crash, while
// one that a test's helper raises after they have returned is an assertion.
func (l Log) Cause(sources ...string) Cause {
	goTestFailed := strings.Contains(string(l), "--- FAIL: ") && !strings.Contains(string(l), "\ngoroutine ")
	switch {
	case goTestFailed || l.has(assertion):
		return Assertion
	case l.has(load):
		return Load
	case l.has(crash) || l.passesThrough(sources):
		return Crash
	case len(l.Failing()) > 0 || l.has(failures):
		return Assertion
	case l.has(noCommand):
		return NoCommand
	default:
		return Unknown
	}
}

func (l Log) passesThrough(sources []string) bool {
	return slices.ContainsFunc(frame().FindAllStringSubmatch(l.text(), -1), func(match []string) bool {
		file := path.Base(strings.Join(match[1:], ""))
		return slices.ContainsFunc(sources, func(source string) bool { return path.Base(source) == file })
	})
}

var (
	complaint = anyOf(
		`^E  .*|^\s*[\w.]*(?:Error|Exception)\b.*: .*|_test\.go:\d+: .*|^panic: .*|panicked at .*\n.*`,
		`^\s*(?:left|right|error|Expected|Received):.*`,
	)
	// incidental is what differs between two runs of the same code: folders, places, times and addresses.
	incidental = anyOf(`(?:/[^\s/:"']+)+/|(?::|line )\d+|[\d.]+ ?(?:[mµn]?s|seconds?)\b|0x[0-9a-f]+|\d{4}-\d\d-\d\dT?\d*`)
)

// FailsLike reports whether a log shows no failure that an earlier one did not.
func (l Log) FailsLike(earlier Log) bool {
	steady := func(text string) string { return prose.OneLine(incidental().ReplaceAllString(text, "")) }
	complaints := func(log Log) []string { return lists.Map(complaint().FindAllString(log.text(), -1), steady) }
	if len(l.Failing()) == 0 {
		return steady(l.text()) == steady(earlier.text())
	}
	return len(lists.Without(l.Failing(), earlier.Failing()))+len(lists.Without(complaints(l), complaints(earlier))) == 0
}

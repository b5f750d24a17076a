package proof

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"prism/internal/check/script"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/internal/secret"
)

// isTest reports whether a changed path is a test. So is a new script that the check runs, or its mere absence would
// count as the check failing.
func (j *Judge) isTest(file string) bool {
	return j.Tests.Match(file) || j.file(file).Created && slices.Contains(j.scripts(), file)
}

var interpreter = prose.Pattern(`^(?:(?:ba|da|z)?sh|python[\d.]*|node|tsx|ruby|perl|source|\.)$`)

// scripts lists the files that the check runs, as in `sh -e verify.sh` or `./verify.sh`.
func (j *Judge) scripts() (files []string) {
	for _, command := range script.Commands(j.Check.Run) {
		if file := lists.Find(command.Words, func(word string) bool {
			return !interpreter().MatchString(path.Base(word)) && !strings.HasPrefix(word, "-")
		}); file != nil {
			files = append(files, path.Join(j.Tests.Project, j.Check.Dir, command.Dir, *file))
		}
	}
	return files
}

// changedTests is what a change does to the tests.
type changedTests struct {
	// added names the new tests. touched names those and the edited ones. groups name their files, and what is
	// declared around them.
	added, touched, groups []string
	// unnamed is set if a changed file has tests whose names cannot be read from it.
	unnamed bool
	// assert is set if any of the changed test code asserts something.
	assert bool
}

// named reports whether there are new tests, and their names are known.
func (t changedTests) named() bool { return len(t.added) > 0 && !t.unnamed }

func (j *Judge) changedTests(ctx context.Context) (tests changedTests, err error) {
	elsewhere := false
	for _, file := range j.Files {
		if !j.isTest(file.Path) && !hasInlineTests(file.Path) || file.Deleted {
			continue
		}
		before, after, err := j.Bench.Texts(ctx, file.Path)
		if err != nil {
			return tests, err
		}
		added, _ := changedLines(file.Patch)
		adds := asserts().MatchString(imports().ReplaceAllString(added, ""))
		tests.assert = tests.assert || adds && declaresTest().MatchString(after)
		elsewhere = elsewhere || adds
		tests.added = append(tests.added, lists.Without(testNames(after), testNames(before))...)
		tests.groups = append(append(tests.groups, file.Path), declaresGroup().FindAllString(after, -1)...)
		tests.unnamed = tests.unnamed || computedName().MatchString(added)
		for _, body := range lists.Without(testBodies(after), testBodies(before)) {
			tests.touched = append(tests.touched, testNames(body)...)
			tests.assert = tests.assert || asserts().MatchString(comment().ReplaceAllString(body, ""))
		}
	}
	tests.assert = tests.assert || elsewhere && len(tests.touched) == 0 // as in a script that uses no test runner
	return tests, nil
}

// testBodies cuts code into its tests, each of which ends with the last line that is indented beneath it.
func testBodies(code string) (bodies []string) {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	for _, at := range declaresTest().FindAllStringIndex(code, -1) {
		end := at[1]
		for line := range strings.Lines(code[at[1]:]) {
			if end > at[1] && !prose.Blank(line) && indent(line) <= indent(code[at[0]:]) && !continues().MatchString(line) {
				break
			}
			end += len(line)
		}
		bodies = append(bodies, strings.TrimSpace(code[at[0]:end]))
	}
	return bodies
}

var (
	continues     = prose.Pattern(`^\s*[{)\]]`)
	runner        = prose.Pattern(`\b(?:test|pytest|unittest|jest|vitest|mocha)\b`)
	declaresGroup = prose.Pattern(`(?m)^\s*(?:class \w+|(?:describe|suite|context)\b.*)`)
	// computedName matches a test whose name is known only when it runs.
	computedName = prose.Pattern(`\b(?:it|test)(?:\.each\b|\(\s*[^'"\s])|@DisplayName|@Parameterized`)
)

// selectsAny reports whether a check could run one of some tests. It says no only where it is sure.
func selectsAny(check string, tests changedTests) bool {
	runs := lists.Filter(script.Commands(check), func(command script.Command) bool {
		return runner().MatchString(strings.Join(command.Words, " "))
	})
	return len(runs) == 0 || slices.ContainsFunc(runs, func(command script.Command) bool {
		for i, word := range command.Words {
			option, pattern, joined := strings.Cut(word, "=")
			if !joined && i+1 < len(command.Words) {
				pattern = command.Words[i+1]
			}
			switch option {
			case "-run", "--run":
				top, _, _ := strings.Cut(pattern, "/")
				return command.Words[0] != "go" || matchesAny(top, tests.touched)
			case "-k", "-t", "-g", "--grep", "--test-name-pattern", "--testNamePattern":
				// These also match a test's group or file, and may be an expression.
				return strings.ContainsAny(pattern, " *") || matchesAny(pattern, slices.Concat(tests.touched, tests.groups))
			}
		}
		return true
	})
}

func matchesAny(pattern string, names []string) bool {
	selected, err := regexp.Compile("(?i)" + pattern)
	return err != nil || slices.ContainsFunc(names, selected.MatchString)
}

var hunkHeader = prose.Pattern(`^@@ \S+ \+(\d+)`)

// addedLineNumbers lists the lines of the new file that a patch writes, but for those with a secret,
// since a fault shows its line.
func addedLineNumbers(patch string) (numbers []int) {
	next := 0
	for line := range strings.Lines(patch) {
		if header := hunkHeader().FindStringSubmatch(line); header != nil {
			next, _ = strconv.Atoi(header[1])
		} else if next > 0 && line[0] == '+' {
			if !strings.Contains(line, secret.Redacted) {
				numbers = append(numbers, next)
			}
			next++
		} else if next > 0 && (line[0] == ' ' || line == "\n") {
			next++
		}
	}
	return numbers
}

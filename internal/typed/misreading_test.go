package typed_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"prism/internal/typed"
)

func TestWhatYAMLWouldMisreadIsRefusedWithItsLine(t *testing.T) {
	for cause, texts := range map[string][]string{
		`\b as a backspace: to keep a backslash`: {`check: "! grep -q '\bHello\b' greet.sh"`, `scrub_patterns: ["\bkey"]`},
		"to keep a backslash": {
			`text: "It is in C:\new\temp"`, `check: "type C:\temp"`, `check: ".\test.ps1"`, `check: "scripts\test.bat"`,
			`files: ["src\new\table.go"]`, `text: "See bin\release"`, `text: "%APPDATA%\notes"`, `text: "C:\Users\me"`,
			`check: "grep '\d+' f"`, `check: "grep '\x41' f"`, `text: "\\nas\team"`, `check: "printf '\033[0m'"`,
			`check: "cat my\ file"`, `check: "sed 's/a\/b/c/' f"`, `check: "grep -q 'a\nb' f"`, `check: "echo it\'s"`,
			`text: "Lines end with \n and nothing else"`, `text: "Split on '\t'"`, `design: "Use \frac and \alpha"`,
		},
		"as a comment": {
			"text: greet.sh MUST treat # as a comment mark.", "text: Treat # as a comment", "text: Lines start with #",
			"Done When: Lines are kept. # starts a comment.", "title: Fix #12", "details: #12 is the cause",
			"details: # of rows is wrong", "text: Print the  # of rows", "acceptance: [a # b\n  ]", "text: 件 # 数",
			"check: grep -q # greet.sh", "check: cut -d # -f1", "check: grep 'a  # b' f", `check: "echo "#1""`,
			"check: 'grep ' # ' f'", "text: It closes\n  #12 for good", "text: One\n  and # two",
			"questions: {q: Is # a mark\n  }",
		},
		"at the comma": {
			"acceptance: [a total of 1,000 prints as 1,000.00]", "risks: [1,000]", "files: [data/rows1,000.csv]",
			"acceptance: [given a name, it is greeted]", "acceptance: [it prints Hello, Ada]", "risks: [rows a,b are lost]",
			`acceptance: [it prints "Hello, dear Ada" once]`, "risks: [add(a, b) may overflow]", "risks: [slow, but safe]",
			"acceptance: [The name is printed, followed by a newline]", "risks: [The cache grows, memory runs out.]",
			"acceptance: [it shows January 5, 2027 as the date]", "acceptance: [it is printed, with a header]",
			"acceptance: [It takes str, bytes and int]",
			"checks: [cut -d, -f1 x]", "checks: [sort -t, data]", "checks: [go test -tags a,b ./...]",
			"checks: [grep -q Hello, greet.sh]", "checks: [grep -q Hello, out]", "setup: [echo Hello, world]",
			"checks: [tr -s , x]", `checks: ["cut -d"," -f1 x"]`, "allow: [Bash(a, b)]",
		},
		"a field with no value": {"back: {reason: Use this, not that}", "check: { make; }", "text: {name}", "a: {? b}"},
		"the name of a field":   {"text: {{name}}"},
		"as a list":             {"check: [ -f x ]", "checks: [ -f x ]", "checks: [[ -f x ]]", "checks: [ $(cat n) -gt 1 ]"},
		"to the line above": {
			"check: go vet\n  go test", "check: >\n  go vet\n  go test", "check: \"go vet\n  go test\"",
			"check: >\n  make\n  scripts/gen.py",
			"check: go test \\\n  -v", "check: 'cd a\n  make'", "design: Steps\n  - one\n  - two",
		},
		"indented further": {"check: >\n  go test\n    -v"},
		"as one quote":     {"check: 'sed -i '' s/a/b/ f'"},
		"as a tag":         {"check: ! grep old", "check: ! [ -f x ]", "text: !!important it is", "check: !", "! a: b"},
		"as an anchor":     {"text: &amp is escaped", "risks: &a [b]", "text: &a x\nrisk: see *a"},
		"starts with *":    {"text: *bold* words", "files: [*.go]", "text: *args", "check: && make"},
		"no-break space":   {"text:\u00a0a\nrisk: b"},
		"as no value":      {"answers: [null]", "files: [~]"},
		"write the fields": {"<<: {a: b}"},
		"a | block":        {"text: - one", "text: ? one", `text: "a" and "b"`},
	} {
		for _, text := range texts {
			for _, above := range []string{"summary: é\n\n", "\ufeff\r\n```yaml\r\n"} {
				below := strings.Repeat("\n```", strings.Count(above, "```"))
				_, err := typed.Read([]byte(above + text + below))
				if assert.ErrorContains(t, err, cause, text) {
					assert.Regexp(t, "^line 3: ", err.Error(), text)
				}
			}
		}
	}
}

func TestAHeadingAboveUnquotedTextIsNotDropped(t *testing.T) {
	_, err := typed.Read([]byte("design:\n  # Approach\n  Use a table."))
	assert.ErrorContains(t, err, "line 2: YAML reads the # line above the text as a comment")
}

func TestJSONWithABackslashThatWasMeantToStayIsRefused(t *testing.T) {
	for _, value := range []string{`grep '\bHello\b' f`, `type a\file`, `dir C:\new\temp`, `sed s/a\/b/c/`} {
		_, err := typed.Read([]byte("{\n\"tasks\": [{\"check\": \"" + value + "\"}]}"))
		assert.Regexp(t, `^line 2: JSON reads .*: write \\\\ for a backslash$`, err, value)
	}
}

func TestHonestTextIsReadAsItIs(t *testing.T) {
	type list = []typed.Value
	for text, want := range map[string]typed.Value{
		"check: go test ./report -run TestCSV   # or `manual:` what to look at": "go test ./report -run TestCSV",

		"checks: [go test ./...]   # the project's":       list{"go test ./..."},
		"checks:\n  - make test # the unit tests":         list{"make test"},
		"checks: [go vet ./..., pytest -q, ./lint.sh]":    list{"go vet ./...", "pytest -q", "./lint.sh"},
		"checks: [grep -q a x, grep -q b y]":              list{"grep -q a x", "grep -q b y"},
		"checks: [make test,make lint]":                   list{"make test", "make lint"},
		"checks: [ test -f x ]":                           list{"test -f x"},
		`checks: ["cut -d, -f1 x", '[ -f x ]']`:           list{"cut -d, -f1 x", "[ -f x ]"},
		"checks: # none yet":                              nil,
		"check: >\n  go vet &&\n  go test\n  -run X":      "go vet && go test -run X",
		"check: |\n  go vet # first\n  grep '\\bx' f":     "go vet # first\ngrep '\\bx' f",
		`check: "go vet\ngo test"`:                        "go vet\ngo test",
		`check: "printf 'a\tb\n' | grep -q \"\\ba\""`:     "printf 'a\tb\n' | grep -q \"\\ba\"",
		`check: 'grep ''\bx'' C:\new'`:                    `grep '\bx' C:\new`,
		"check: echo $# a#b":                              "echo $# a#b",
		`design: "Option A:\nkeep it.\n\tCaf\u00e9 \xE9"`: "Option A:\nkeep it.\n\tCafé é",
		`design: "Files\nmain.go\nid\tname\r\nC:\\new"`:   "Files\nmain.go\nid\tname\r\nC:\\new",
		`design: "\e[1m\x1b[0m\u0008"`:                    "\x1b[1m\x1b[0m\b",
		`check: "cd ..\nmake &&\n\t\tos.sh"`:              "cd ..\nmake &&\n\t\tos.sh",
		"design: One line\n  and the next.\n# optional":   "One line and the next.",
		"text: The user's name is kept.  # don't ask":     "The user's name is kept.",
		`text: "Treat # as a mark" # a remark`:            "Treat # as a mark",
		"text: C# has 1,000 uses, or more":                "C# has 1,000 uses, or more",
		"text: Note: a # b":                               "Note: a # b",
		"text: !!str 5":                                   "5",
		"rollback: null":                                  nil,
		"risks: # none yet":                               nil,
		"verdict: accept # fine":                          "accept",
		"allow:\n  - Bash(git log *) # safe":              list{"Bash(git log *)"},
		"evidence:\n  - a.go:12 # the writer":             list{"a.go:12"},
		"evidence: [a.go:12, 2024/b.go:3]":                list{"a.go:12", "2024/b.go:3"},
		"covers: [REQ-001,REQ-002]":                       list{"REQ-001", "REQ-002"},
		"after: [001,002]":                                list{"001", "002"},
		"out_of_scope: [Excel's own format, scheduling]":  list{"Excel's own format", "scheduling"},
		"acceptance: [Ada is greeted, it exits with 0]":   list{"Ada is greeted", "it exits with 0"},
		"acceptance: [with a it runs, with b it stops]":   list{"with a it runs", "with b it stops"},
		"acceptance: [\n  if so it runs,\n  it stops,\n]": list{"if so it runs", "it stops"},
		"answers: [yes, not now, 3]":                      list{"yes", "not now", "3"},
		"risks: [&a one two, *a]":                         list{"one two", "one two"},
		"back: {to: design, reason: 'This, not that', }":  map[string]typed.Value{"to": "design", "reason": "This, not that"},
		`{"check": "cat a\/b\/c\ngrep \"\\bx\" \u00e9"}`:  "cat a/b/c\ngrep \"\\bx\" é",
	} {
		fields, err := typed.Fields([]byte(text))
		assert.NoError(t, err, text)
		for _, got := range fields {
			assert.Equal(t, want, got, text)
		}
	}
}

func TestWhatASerialiserWritesComesBackWhole(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"word", " ", "\n", "é", "📄", " # ", ", ", "1,000", `\b`, `C:\new`, `"`, ": ", "[", "}", "- ", "&", "*", "!", "/",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := "x" + strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "") + "x"
		want := map[string]typed.Value{"check": text, "acceptance": []typed.Value{text, text}}
		for _, marshal := range []func(any) ([]byte, error){json.Marshal, yaml.Marshal} {
			data, err := marshal(want)
			require.NoError(t, err)
			got, err := typed.Read(data)
			require.NoError(t, err, "%s", data)
			require.Equal(t, want, got)
		}
	})
}

func TestOneRefusalNamesSeveralSlipsAndTheFieldsAreStillKnown(t *testing.T) {
	text := []byte("Summary: Fix #1\ncheck: ! grep old")
	_, err := typed.Read(text)
	assert.Regexp(t, `^line 1: .*\nline 2: `, err)
	assert.Equal(t, []string{"summary", "check"}, typed.FieldNames(text))
}

func TestLargeDocumentsTakeLinearTime(t *testing.T) {
	numbered := func(format string) string {
		var text strings.Builder
		for i := range 45_000 {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	for name, c := range map[string]struct {
		text    string
		refused bool
	}{
		"anchors":       {numbered("k%d: &a%[1]d x\n") + numbered("j%d: *a%[1]d\n"), false},
		"one long line": {"risks: [" + numbered("é risk %d is low, ") + "]", false},
		"a late tag":    {"risks: [" + numbered("a%d, ") + "! b]", true},
		"comments":      {"risks:\n" + numbered("- risk %d  # low\n"), false},
		"escapes":       {`check: "` + numbered(`grep a%d\n\\ `) + `"`, false},
		"slips":         {numbered("- text: Note: %d\n"), true},
		"JSON":          {"[" + numbered("\"\\b%d\",\n") + "1]", true},
	} {
		start := time.Now()
		_, err := typed.Read([]byte(c.text))
		assert.Equal(t, c.refused, err != nil, "%s: %v", name, err)
		assert.Less(t, time.Since(start), 10*time.Second, name)
	}
}

func TestACommentInJSONIsNamed(t *testing.T) {
	for _, text := range []string{
		"{\n// why\n\"a\": \"b\"}", "\n// why\n{\"a\": \"b\"}", "{\"a\": \"http://b\",\n\"c\": 1 // why\n}",
		"{\"a\": [\n/* why */ \"b\"]}", "```jsonc\r\n{\"a\": \"b\"// why\r\n}\r\n```", "{\"a\": \"b\"}\n// the end",
	} {
		_, err := typed.Read([]byte(text))
		assert.ErrorContains(t, err, "line 2: JSON has no // or /* */ comments", text)
	}
	for _, text := range []string{`{"a": "b // c /* d */",}`, "{a: //server/share}", "a: |\n  {\"b\": 1} // c"} {
		_, err := typed.Read([]byte(text))
		assert.NoError(t, err, text)
	}
}

func TestACommandMayBeWrappedBeforeWhatItTests(t *testing.T) {
	for _, operand := range []string{"tests/test_a.py", "tests/test_a.py::test_b -x", "src/", "./...", "a.test.ts"} {
		fields, err := typed.Fields([]byte("check: >-\n  run -q\n  " + operand))
		require.NoError(t, err)
		assert.Equal(t, "run -q "+operand, fields["check"])
	}
}

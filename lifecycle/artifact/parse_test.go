package artifact_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"prism/internal/fault"
	"prism/lifecycle"
	"prism/lifecycle/artifact"
	"prism/lifecycle/workflow"
	"prism/story"
)

func parse(name workflow.StepName, text string) (*artifact.Artifact, []fault.Problem) {
	step, _ := story.Full.Step(name)
	return artifact.Read([]byte(text)).Parse(lifecycle.Schema(story.Full, step))
}

func TestAnArtifactAsItIsReallyTypedGivesTheCleanResult(t *testing.T) {
	const clean = `summary: |
  导出 📄 a/b
  in two lines
requirements:
  - id: REQ-1
    text: "no"
    acceptance: ["1.10"]
out_of_scope: ["true"]
`
	want, problems := parse(story.Specify, clean)
	require.Empty(t, problems)
	require.Equal(t, "导出 📄 a/b\nin two lines", want.Summary)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)

	otherCase := strings.NewReplacer("summary", "Summary", "out_of_scope", "Out of scope", "id:", "ID:")
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"a BOM":           "\ufeff" + clean,
		"UTF-16":          utf16,
		"a fence":         "\n```yaml\n" + clean + "```\n\n",
		"document marks":  "---\n" + clean + "---\n",
		"other case":      otherCase.Replace(clean),
		"unquoted":        strings.ReplaceAll(clean, `"`, ""),
		"one for a list":  strings.NewReplacer("[", "", "]", "").Replace(clean),
		"empty optionals": clean + "questions: []\nassumptions:\ndesign: \"\"\n",
		"JSON": "{\n\t" + `"summary": "导出 \ud83d\udcc4 a\/b\r\nin two lines", "design": null,
			"requirements": {"id": "REQ-1", "text": "no", "acceptance": 1.10}, "out_of_scope": [true]}`,
	} {
		got, problems := parse(story.Specify, text)
		assert.Empty(t, problems, name)
		assert.Equal(t, want, got, name)
	}

	review, problems := parse(story.Review, "Verdict: Accept")
	assert.Empty(t, problems)
	assert.Equal(t, "accept", review.Verdict)
}

func TestWhatCannotBeReadIsRefusedWithItsCause(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x]\n"
	for _, name := range []string{"ba", "cb", "dc", "ed"} {
		bomb += name[:1] + ": &" + name[:1] + " [" + strings.Repeat("*"+name[1:]+", ", 30) + "]\n"
	}
	for text, want := range map[string]string{
		"summary: Fixes #12":                                 `line 1: YAML reads "#12" as a comment`,
		"summary: ! grep old":                                `reads "!" as a tag`,
		"summary: &amp is escaped":                           "as an anchor",
		"summary: Print the # of rows":                       "as a comment",
		`summary: grep "a # b" f`:                            "as a comment",
		"summary: !important it is":                          "as a tag",
		"summary: a\nsummary: b":                             `line 2: "summary" appears twice`,
		`{"summary": "a", "Summary": "b"}`:                   "appears twice",
		"summary: a\n---\nsummary: b":                        "a second document",
		"summary: a\nback:\n\tto: design":                    "line 3",
		`summary: "Note" this`:                               "| block",
		"summary: [{Note: this}]":                            "must be text",
		"summary: caf\xe9":                                   "not UTF-8",
		`summary: "a\0b"`:                                    "NUL",
		"summary: <what you changed>":                        "placeholder",
		"summary: ...":                                       "placeholder",
		"summary: &a [*a]":                                   "nested more than",
		bomb:                                                 "expands to more than",
		"summary: " + strings.Repeat("x", artifact.MaxBytes): "larger than 2 MiB",
	} {
		_, problems := parse(story.Implement, text)
		require.NotEmpty(t, problems, "%.40q", text)
		assert.Contains(t, problems[0].Message, want)
	}
}

func TestEachSlipIsAProblemOfItsOwn(t *testing.T) {
	_, problems := parse(story.Implement, "summary: Fixes #12\nno_change: ! grep old")
	require.Len(t, problems, 2)
	assert.Regexp(t, `^line 1: .* as a comment.*$`, problems[0].Message)
	assert.Regexp(t, `^line 2: .* as a tag.*$`, problems[1].Message)
}

func TestRealTextIsNotTakenForAPlaceholder(t *testing.T) {
	for _, text := range []string{"TODO items are listed first", "<b> and <i> are escaped", "XXXL is a size", "好"} {
		_, problems := parse(story.Implement, `summary: "`+text+`"`)
		assert.Empty(t, problems, text)
	}
}

func TestUnquotedProseIsText(t *testing.T) {
	got, problems := parse(story.Specify, "summary: Note: it's \"this\"\nrequirements:\n"+
		"  - id: A\n    text: It prints:\n    acceptance:\n      - `app --csv` prints: a, b\n")
	require.Empty(t, problems)
	assert.Equal(t, `Note: it's "this"`, got.Summary)
	assert.Equal(t, []string{"`app --csv` prints: a, b"}, got.Requirements[0].Acceptance)
	assert.Equal(t, "It prints:", got.Requirements[0].Text)

	_, problems = parse(story.Implement, "summary: Done\n  no_change: Indented by mistake")
	assert.Contains(t, problems[0].Message, "line 2")
	_, problems = parse(story.Specify, "\n\nquestions: [Which format?]")
	assert.Regexp(t, `line 3: .*quote text that holds any of \?`, problems[0].Message)
}

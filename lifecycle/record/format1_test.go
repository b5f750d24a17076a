package record_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"prism/lifecycle/record"
)

// inFormat1 lays a spec out as 0.1.0 did. It shares no code with today's layout, which is free to drift from it.
func inFormat1(spec record.Spec) record.Issue {
	bullets := func(items []string) (list string) {
		for _, item := range items {
			list += "\n- " + strings.ReplaceAll(item, "\n", "\n  ")
		}
		return list
	}
	var statements, criteria []string
	for _, r := range spec.Requirements {
		statements, criteria = append(statements, r.ID+": "+r.Text), append(criteria, r.ID+bullets(r.Acceptance))
	}
	issue := record.Issue{ID: "app-1", Description: spec.Summary, Acceptance: strings.Join(criteria, "\n\n")}
	headings := []string{"Requirements", "Out of scope", "Constraints", "Assumptions"}
	for i, items := range [][]string{statements, spec.OutOfScope, spec.Constraints, spec.Assumptions} {
		if len(items) > 0 {
			issue.Description += "\n\n## " + headings[i] + bullets(items)
		}
	}
	issue.State = fmt.Appendf(nil, `{"v":1,"written":{"description":%q}}`, record.TextHash(issue.Description))
	return issue
}

var awkwardText = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n\n", "\n  ", "  ", "\t", "- ", "\n- ", ": ", "REQ-A-1", "\n\nREQ-A-0\n- x", "```", "字", "\r", "\u2028",
		"\n\n## Requirements\n", "\n\n## Constraints\n- none", "## ",
	})
	start := rapid.SampledFrom([]string{"a", "- ", "## Assumptions\n", "REQ-A-1: "}).Draw(t, "start")
	return start + strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(t, "pieces"), "a") + "z"
})

func TestTheSpecOfFormat1IsRecoveredWhateverItsTexts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := func(least int) []string {
			return append([]string(nil), rapid.SliceOfN(awkwardText, least, 2).Draw(t, "texts")...)
		}
		spec := record.Spec{
			Summary: awkwardText.Draw(t, "summary"), OutOfScope: texts(0), Constraints: texts(0), Assumptions: texts(0),
		}
		for i, text := range texts(1) {
			requirement := record.Requirement{ID: fmt.Sprint("REQ-A-", i), Text: text, Acceptance: texts(1)}
			spec.Requirements = append(spec.Requirements, requirement)
		}
		issue := inFormat1(spec)
		if rapid.Bool().Draw(t, "saved again with CRLF") {
			crlf := strings.NewReplacer("\n", "\r\n")
			issue.Description, issue.Acceptance = crlf.Replace(issue.Description+"\n"), crlf.Replace(issue.Acceptance+"\n")
		}
		migrated, refusal := record.Decode(issue)
		require.Nil(t, refusal)
		require.Equal(t, &spec, migrated.Spec)
		require.Equal(t, record.FormatVersion, migrated.Version)
	})
}

func TestADescriptionOfFormat1ThatAPersonEditedGivesNoSpec(t *testing.T) {
	issue := inFormat1(record.Spec{Summary: "Greet.", Requirements: []record.Requirement{{ID: "REQ-A-1", Text: "Wave."}}})
	for _, edited := range []string{
		"", "Their own words", issue.Description + "\n- REQ-A-2: Bow.",
		"\n\n## Requirements\n", "a\n\n## Requirements\n\n\n## ",
	} {
		issue.Description = edited
		migrated, refusal := record.Decode(issue)
		require.Nil(t, refusal)
		assert.Nil(t, migrated.Spec, "%q", edited)
	}
}

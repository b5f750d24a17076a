package receipt

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"prism/approval"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// A plan that came back from its receipt with one character changed would fail every audit.
func TestAnyPlanSurvivesItsReceipt(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	require.NoError(t, flag.Set("rapid.checks", "2000"))
	text := rapid.StringOf(rapid.RuneFrom([]rune("a \t\n\r#:-|>'\"\\é\u0085\u00a0\u2028\ufeff\x1b📄")))
	rapid.Check(t, func(t *rapid.T) {
		plan := approval.Plan{Item: "app-1", Commands: []approval.Command{{Run: approval.Normalize(text.Draw(t, "command"))}}}
		plan.Add("Design", text.Draw(t, "design"))
		order := change.CommitOrder{Scope: change.Scope{Base: &record.Mark{}}, Plan: plan}
		files, err := Files(order, []File{{Path: "a" + text.Draw(t, "path"), Lines: 1e10}}, nil)
		require.NoError(t, err)
		read, err := parse(files[MainFile])
		require.NoError(t, err)
		require.Equal(t, plan, read.Plan)
		require.EqualValues(t, 1e10, read.Rounds[0].Files[0].Lines)
	})
}

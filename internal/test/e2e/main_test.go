// Package e2e runs the built prism against real bd and git.
package e2e

import (
	"strings"
	"testing"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	spec   = testkit.Spec
	design = testkit.Design
	did    = testkit.Did
	accept = testkit.Accept
	pass   = testkit.Pass
	reject = `{verdict: repair, findings: [{severity: major, where: "a.go:3", text: It greets nobody.}]}`
)

var (
	tasks = testkit.Tasks
	task  = testkit.Task
)

// project gives a test a project of its own, and lets it run beside the others.
func project(t *testing.T) *testkit.Project {
	t.Helper()
	t.Parallel()
	return testkit.New(t)
}

// at names where a step is, such as "work implement TASK-001".
func at(step view.Step) string {
	return strings.TrimSpace(string(step.State) + " " + string(step.Step) + " " + step.Task)
}

func problemText(refusal fault.Refusal) string {
	var text strings.Builder
	for _, problem := range refusal.Problems {
		text.WriteString(problem.Path + " " + problem.Message + "\n")
	}
	return text.String()
}

func committed(p *testkit.Project) []string {
	return strings.FieldsFunc(p.Git("show", "--name-only", "--format=", "-z", "HEAD"), func(r rune) bool { return r == 0 })
}

func headings(brief string) []string {
	var found []string
	for line := range strings.Lines(brief) {
		if heading, is := strings.CutPrefix(line, "### "); is {
			found = append(found, strings.TrimSpace(heading))
		}
	}
	return found
}

func gap(where string) string {
	return "{verdict: gap, gap: " + where + ", findings: [{text: Something is missing.}]}"
}

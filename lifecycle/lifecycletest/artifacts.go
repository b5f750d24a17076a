package lifecycletest

import (
	"fmt"
	"strings"
)

// Artifacts for a small change, which serve a Story and an Epic alike.
const (
	Spec = `summary: People are greeted.
requirements:
  - id: REQ-HI-001
    text: The project MUST greet.
    acceptance: [Each part file says hello]
`
	Design = `design: One text file for each part.
decisions: [{text: Use plain text., covers: [REQ-HI-001]}]
`
	Did    = "summary: Wrote the part."
	Accept = "verdict: accept"
	Reject = "{verdict: repair, findings: [{severity: major, where: 'a:1', text: It greets nobody.}]}"
	Pass   = `verdict: pass
requirements: [{id: REQ-HI-001, evidence: The parts say hello.}]
commit_message: "feat: greet"
`
)

// Gap is a verdict that blames the implementation, or a part of the plan.
func Gap(where string) string {
	return "{verdict: gap, gap: " + where + ", findings: [{text: Something is missing.}]}"
}

// Tasks is a breakdown. An entry such as "b<a" is the Task b, after a, whose check is `test b`.
func Tasks(entries ...string) string {
	return children("tasks", "done_when: It works., check: test %s", entries)
}

// Stories is a roadmap, likewise.
func Stories(entries ...string) string { return children("stories", "request: Do %s", entries) }

func children(field, work string, entries []string) string {
	text := "checks: [test all]\n" + field + ":\n"
	for _, entry := range entries {
		key, after, _ := strings.Cut(entry, "<")
		text += fmt.Sprintf("  - {key: %s, title: Part %[1]s, covers: [REQ-HI-001], after: [%s], %s}\n",
			key, after, fmt.Sprintf(work, key))
	}
	return text
}

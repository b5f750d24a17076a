package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

// stories is a roadmap of n chained Stories.
func stories(n int) string {
	roadmap := "stories:\n"
	for i := 1; i <= n; i++ {
		roadmap += fmt.Sprintf("  - key: S%d\n    title: Part %d\n"+
			"    request: Deliver part %d.\n    covers: [REQ-HI-001]\n", i, i, i)
		if i > 1 {
			roadmap += fmt.Sprintf("    after: [S%d]\n", i-1)
		}
	}
	return roadmap
}

func deliver(p *testkit.Project, specify view.Step) view.Step {
	p.T.Helper()
	require.Equal(p.T, "work specify", at(specify))
	return p.Finish(p.Approve(p.Submit(specify, spec+design+tasks(1))))
}

func TestAnEpicOfThreeStoriesTakesFourApprovals(t *testing.T) {
	plain := project(t)
	// After every write, look at the labels: no child may have its parent's even for an instant.
	seen := plain.Path("../labels")
	p := plain.Spy(`"$BD" "$@" || exit; [ "$1" != create ] || "$BD" query 'id="*"' --all -n 0 --json >> ` + seen)

	step := p.Submit(p.Step("lifecycle", "start", "--epic", "Greet everyone"), "questions: [Whom]")
	epic := step.ID
	step = p.Submit(p.Submit(step, "answers: [All]"), spec)
	require.Equal(t, "work architecture", at(step))
	step = p.Submit(step, strings.Replace(design, "Use plain text.", "All parts share one alphabet.", 1))
	gate := p.Submit(step, stories(3)+"checks: [test -f task-001.txt]")
	assert.Equal(t, []string{"Architecture summary", "Story roadmap", "Approval request"}, headings(gate.Brief))
	assert.Contains(t, gate.Brief, "Each Story still needs its own approval")

	step = p.Approve(gate)
	for i := 1; i <= 3; i++ {
		require.Equal(t, fmt.Sprintf("%s.%d", epic, i), step.ID)
		assert.Equal(t, epic, step.Epic)
		assert.Contains(t, step.Brief, "All parts share one alphabet.")
		assert.Equal(t, i-1, strings.Count(step.Brief, "(finished)"))
		own := p.Submit(step, spec+design+tasks(1))
		if i == 2 {
			p.Bd("update", own.ID, "--title", "Renamed")
			own = p.Submit(p.Step("refine", own.ID, "Again"), "keep: [design, tasks]")
			assert.Regexp(t, `(?s)delivery +1/3 Stories.*├ `+own.ID+` +human.*└ .*its turn.*prism approve `+own.ID,
				p.Must("prism", "status"))
		}
		assert.Equal(t, own.ID, p.Step("lifecycle", "next").ID, "the Epic shows its Story's gate, not its own")
		step = p.Finish(p.Approve(own))
	}
	require.Equal(t, "work validation", at(step))
	assert.Contains(t, step.Brief, "passed `test -f task-001.txt`")
	assert.Contains(t, step.Brief, "S3 Part 3 (finished): People are greeted. Changed task-001.txt")
	assert.Equal(t, "done done", at(p.Submit(step, pass)))
	assert.Empty(t, p.Issues("status=open"))
	assert.Equal(t, 4, strings.Count(p.Bd("export"), `"event":"approve"`))
	assert.Equal(t, "4", p.Git("rev-list", "--count", "HEAD"))

	children := 0
	for decoder := json.NewDecoder(strings.NewReader(p.Read(seen))); decoder.More(); {
		var issues []testkit.Issue
		require.NoError(t, decoder.Decode(&issues))
		for _, issue := range issues {
			if issue.Parent != "" && issue.Status == "open" {
				children++
				assert.NotRegexp(t, "phase:epic|human:approved", strings.Join(issue.Labels, " "), issue.ID)
			}
		}
	}
	assert.Positive(t, children)
}

func TestTheRoadmapIsWhatAnEpicsApprovalCovers(t *testing.T) {
	p := project(t)
	first := p.Approved(stories(3), "--epic")
	epic := first.Epic
	working := p.Approve(p.Submit(first, spec+design+tasks(1)))

	p.Bd("dep", "remove", epic+".3", epic+".2")
	assert.Equal(t, "prism lifecycle next "+epic, p.Rejected(fault.ItemBlocked, working, did).Remedy)
	gate := p.Next(epic)
	assert.Equal(t, epic, gate.ID)
	assert.Contains(t, gate.Brief, "-After: S2")
	p.Bd("update", epic+".3", "--priority", "0")
	assert.Equal(t, epic+".3", p.Approve(gate).ID, "priority decides among ready Stories")

	gate = p.Submit(p.Step("refine", epic, "Less"), `keep: [design]
drop: [{key: S3, reason: Not needed.}]
stories: [{key: S1, title: Part 1, request: Deliver part 1 in French., covers: [REQ-HI-001]}]`)
	step := p.Approve(gate)
	assert.Equal(t, "work specify", at(step), "a Story under way takes in its new request")
	assert.Contains(t, step.Brief, "Deliver part 1 in French.")
	assert.Contains(t, step.Brief, "The project MUST greet.")
	assert.Equal(t, "closed", p.Issue(epic+".3").Status)

	p.Step("cancel", epic+".1")
	blocked := p.Next(epic)
	require.Equal(t, "blocked delivery", at(blocked))
	assert.Contains(t, blocked.Blocker, "which was cancelled")
	p.Sh(blocked.Remedy)
	assert.Equal(t, epic+".1", p.Next(epic).ID)

	p.Bd("close", epic+".1.1")
	p.Bd("close", epic+".1")
	assert.Contains(t, p.Next(epic).Blocker, "which was closed by hand")
	p.Step("cancel", epic)
	assert.Empty(t, p.Issues("status=open"))
}

func TestValidationBounces(t *testing.T) {
	p := project(t)
	broken := p.Path("../broken")
	validation := deliver(p, p.Approved(stories(1)+"checks: [test ! -f "+broken+"]", "--epic"))
	epic := validation.ID
	for where, keep := range map[string]string{
		"frame": "requirements, design, stories", "architecture": "design, stories", "roadmap": "stories",
	} {
		step := p.Submit(validation, gap(where))
		require.Equal(t, "work "+where, at(step))
		validation = p.Submit(step, "keep: ["+keep+"]")
	}
	blocked := p.Submit(validation, gap("delivery"))
	require.Equal(t, "blocked delivery", at(blocked))
	assert.Contains(t, p.Issue(epic).Labels, "human:approved")
	p.Step("reopen", epic+".1", "Mend it")
	p.Write("task-001.txt", "hello, mended")
	p.Write(broken, "")
	validation = p.Finish(p.Submit(p.Next(epic), did))
	require.Equal(t, "work validation", at(validation))
	p.Rejected(fault.CheckFailed, validation, pass)
	p.Must("rm", broken)

	added := p.Bd("create", "One more", "--type", "story", "--parent", epic,
		"--description", "Deliver one more part.", "--silent")
	p.Rejected(fault.StaleTicket, validation, pass)
	gate := p.Next(epic)
	require.Equal(t, epic, gate.ID)
	assert.Contains(t, gate.Brief, "+One more")
	assert.NotRegexp(t, "phase:epic|human:approved", strings.Join(p.Issue(added).Labels, " "))
	assert.Equal(t, "done done", at(p.Submit(deliver(p, p.Approve(gate)), pass)))
}

func TestGraphsAreJudgedOnCoverageNotOnSize(t *testing.T) { // P104
	p := project(t)
	assert.Equal(t, 13, p.Gate(stories(13), "--epic").Total)
	roadmap := p.Submit(p.Step("lifecycle", "start", "--epic", "Greet"), spec+design)
	p.Rejected(fault.InvalidArtifact, roadmap, "stories: []")
	p.Rejected(fault.InvalidArtifact, roadmap, "stories: [{key: S1, title: Part, request: Something else.}]")

	wide := "summary: Everything.\nrequirements:\n"
	for _, id := range strings.Fields("A B C D E") {
		wide += "  - {id: " + id + ", text: It MUST work., acceptance: [It works]}\n"
	}
	gate := p.Submit(roadmap, wide+"stories: [{key: S1, title: All, request: Do it all., covers: [A, B, C, D, E]}]")
	assert.Contains(t, gate.Brief, "S1 alone covers 5 requirements")
}

func TestTheRouter(t *testing.T) {
	p := project(t)
	p.Refusal(fault.AmbiguousItem, "", "lifecycle", "next")
	gate := p.Gate(tasks(1))
	p.Bd("update", gate.ID, "--status", "blocked")
	assert.Equal(t, gate.ID, p.Step("lifecycle", "next").ID)
	assert.Equal(t, gate.ID, p.Next(gate.ID+".1").ID)

	other := p.Step("lifecycle", "start", "Greet people")
	assert.NotEqual(t, gate.ID, other.ID, "new work is never folded into an open item")
	p.Bd("update", other.ID, "--status", "in_progress")
	refusal := p.Refusal(fault.AmbiguousItem, "", "lifecycle", "next")
	assert.Contains(t, problemText(refusal), gate.ID)
	assert.Contains(t, problemText(refusal), other.ID)
	assert.Equal(t, gate.ID, p.Step("approve", "--digest", gate.Digest).ID, "only one item is at a gate")

	p.Bd("update", gate.ID+".1", "--status", "deferred")
	p.Sh(p.Next(gate.ID).Remedy)
	assert.Equal(t, "work implement TASK-001", at(p.Next(gate.ID)))

	bug := p.Bd("create", "It crashes", "--type", "bug", "--silent")
	p.Sh(p.Refusal(fault.WrongType, "", "lifecycle", "next", bug).Remedy)
	assert.Contains(t, p.Next(bug).Brief, "> It crashes")
}

type batch struct {
	view.Step
	Outcomes []view.BatchOutcome
}

func epics(p *testkit.Project, flags ...string) batch {
	p.T.Helper()
	return testkit.JSON[batch](p, 0, "", append([]string{"lifecycle", "epics"}, flags...)...)
}

func TestTheBatchVisitsItsSnapshotOnceInOrder(t *testing.T) { // P101, P102
	p := project(t)
	assert.JSONEq(t, `{"state": "done", "outcomes": []}`, p.Must("prism", "lifecycle", "epics", "--json"))
	create := func(id string, flags ...string) {
		create := []string{"create", "Epic " + id, "--id", "app-" + id, "--type", "epic", "--labels", "prism"}
		p.Bd(append(create, flags...)...)
	}
	create("e1", "--labels", "phase:epic:frame,phase:epic:roadmap")
	create("e2", "--priority", "0")
	create("e3")
	create("closed")
	p.Bd("close", "app-closed")
	p.Bd("create", "Not Prism's", "--type", "epic")

	step := epics(p).Step
	require.Equal(t, "app-e2", step.ID)
	create("e4", "--priority", "0")
	assert.Equal(t, step.Ticket, epics(p).Ticket, "it resumes")
	gate := p.Submit(step, spec+design+stories(1))
	assert.Contains(t, gate.Instruction, "prism lifecycle epics")

	step = epics(p).Step
	require.Equal(t, "app-e3", step.ID)
	own := p.Approve(p.Submit(p.Approve(p.Submit(step, spec+design+stories(1))), spec+design+tasks(1)))
	assert.Equal(t, own.Ticket, epics(p).Ticket)
	p.Rejected(fault.CheckFailed, own, did)

	var rows []string
	for _, outcome := range epics(p).Outcomes {
		rows = append(rows, fmt.Sprintf("%s %s: %s", outcome.Epic, outcome.State, outcome.Next))
	}
	assert.Equal(t, []string{
		"app-e2 gate: prism approve app-e2",
		"app-e1 blocked: bd update app-e1 --remove-label phase:epic:roadmap",
		"app-e3 blocked: prism lifecycle next app-e3.1",
	}, rows)
	assert.NotContains(t, p.Issue("app-e2").Labels, "human:approved")

	assert.Equal(t, "app-e4", epics(p).ID)
	create("e0", "--priority", "0")
	p.Bd("update", "app-e4", "--priority", "1")
	assert.Equal(t, "app-e4", epics(p).ID)
	assert.Equal(t, "app-e0", epics(p, "--restart").ID)
}

func TestABatchOfAHundredEpicsLosesNone(t *testing.T) {
	p := project(t)
	var lines strings.Builder
	for i := range 100 {
		// Most stop on their labels, which costs no write; every tenth is adopted at its gate.
		labels := `"phase:epic:frame", "phase:story:design"`
		if i%10 == 0 {
			labels = `"phase:epic:delivery"`
		}
		fmt.Fprintf(&lines, `{"id": "app-e%03d", "title": "E", "description": "D", `+
			`"acceptance_criteria": "A", "design": "D", `+
			`"issue_type": "epic", "priority": 2, "created_at": "2026-01-01T00:00:00Z", `+
			`"labels": ["prism", %s]}`+"\n", i, labels)
		if i%10 == 0 {
			fmt.Fprintf(&lines, `{"id": "app-e%03[1]d.1", "title": "S", "issue_type": "story", `+
				`"dependencies": [{"issue_id": "app-e%03[1]d.1", "depends_on_id": "app-e%03[1]d", `+
				`"type": "parent-child"}]}`+"\n", i)
		}
	}
	require.Zero(t, p.Run(lines.String(), "bd", "import", "-").Code)
	outcomes := epics(p).Outcomes
	require.Len(t, outcomes, 100)
	for i, outcome := range outcomes {
		assert.Equal(t, fmt.Sprintf("app-e%03d", i), outcome.Epic)
		assert.Equal(t, i%10 == 0, outcome.State == view.AtGate)
	}
}

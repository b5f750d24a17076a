package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

func TestAStoryGoesFromRequestToCommit(t *testing.T) {
	p := project(t)
	step := p.Step("lifecycle", "start", "Greet people")
	id := step.ID
	p.Bd("update", id, "--add-label", "mine", "--set-metadata", "team=blue", "--assignee", "someone")

	for _, move := range []struct{ artifact, reached, phase string }{
		{spec, "work design", "design"},
		{design, "work breakdown", "breakdown"},
		{tasks(2), "gate gate", "human"},
	} {
		step = p.Submit(step, move.artifact)
		require.Equal(t, move.reached, at(step))
		assert.ElementsMatch(t, []string{"prism", "mine", "phase:story:" + move.phase}, p.Issue(id).Labels)
	}
	assert.Equal(t, []string{"Design summary", "Task summary", "Approval request"}, headings(step.Brief))
	assert.Contains(t, step.Brief, "`grep -q hello task-002.txt`")
	assert.NotContains(t, step.Brief, "Each part file says hello")
	assert.Contains(t, p.Must("prism", "status", id, "--criteria"), "Each part file says hello")

	step = p.Approve(step)
	assert.ElementsMatch(t, []string{"prism", "mine", "phase:story:apply", "human:approved"}, p.Issue(id).Labels)
	step = p.Submit(p.Implement(step), accept)
	step = p.Implement(step)
	require.Equal(t, "work review TASK-002", at(step))
	assert.Contains(t, step.Brief, "+++ b/task-002.txt")
	assert.NotContains(t, step.Brief, "+++ b/task-001.txt", "a review shows one Task's work")
	assert.NotContains(t, step.Brief, "Wrote the part", "nor the implementer's account")

	step = p.Finish(step)
	require.Equal(t, "done done", at(step))
	assert.Equal(t, p.Git("rev-parse", "HEAD"), step.Commit.ID)
	assert.Equal(t, "feat: greet\n\nPrism-Story: "+id, p.Git("log", "-1", "--format=%B"))
	assert.Equal(t, []string{"task-001.txt", "task-002.txt"}, committed(p))
	assert.Empty(t, p.Git("status", "--porcelain"))

	story := p.Issue(id)
	assert.Equal(t, "closed", story.Status)
	assert.Contains(t, story.Description, "REQ-HI-001: The project MUST greet.")
	assert.Contains(t, story.Acceptance, "Each part file says hello")
	assert.Contains(t, story.Design, "Use plain text.")
	assert.JSONEq(t, `"blue"`, string(story.Metadata["team"]))
	assert.Equal(t, "someone", story.Assignee)
	assert.Regexp(t, `Dev +approve +gate → implement`, p.Must("prism", "history", id))
	report := p.Must("prism", "report", id)
	assert.Contains(t, report, "| REQ-HI-001 | TASK-002 Write part 2 | `grep -q hello task-002.txt` | passed; proven |")
	assert.Contains(t, report, "approved by Dev")
}

func TestLightTakesFiveCommands(t *testing.T) {
	p := project(t)
	step := p.Step("lifecycle", "start", "--light", "Greet people")
	require.Equal(t, "work plan", at(step))
	step = p.Submit(step, spec+"design: One file.\n"+tasks(1))
	assert.Equal(t, []string{"Acceptance criteria", "Design summary", "Task summary", "Approval request"},
		headings(step.Brief))
	step = p.Implement(p.Approve(step))
	require.Equal(t, "work verify", at(step))
	assert.Equal(t, "done done", at(p.Submit(step, pass)))
	assert.Equal(t, []string{"task-001.txt"}, committed(p))
}

func TestQuestionsSurviveARestartAndRunOut(t *testing.T) {
	p := project(t)
	step := p.Step("lifecycle", "start", "Greet people")
	for round := 1; round < 5; round++ {
		step = p.Submit(step, fmt.Sprintf("questions: [\"Whom, %d?\", \"How?\"]", round))
		require.Equal(t, "input answer", at(step))
		step = p.Submit(step, fmt.Sprintf("answers: [Everyone %d, UNKNOWN]", round))
	}
	p.Must("rm", "-rf", ".prism/local")
	step = p.Next(step.ID)
	assert.Contains(t, step.Brief, "Whom, 1?\n  Answer: Everyone 1")
	assert.Contains(t, step.Brief, "Greet people")

	step = p.Submit(step, `questions: ["When?"]`)
	require.Equal(t, "blocked answer", at(step))
	assert.Contains(t, step.Blocker, "When?")
	p.With("CLAUDECODE=1").Refusal(fault.HumanRequired, "", "retry", step.ID)
	p.Sh(step.Remedy)
	assert.Equal(t, "work specify", at(p.Submit(p.Next(step.ID), "answers: [Now]")))
}

func TestBadArtifactsAreRefusedWholeAndWriteNothing(t *testing.T) {
	p := project(t)
	step := p.Step("lifecycle", "start", "Greet people")
	before := p.Bd("export")
	refusal := p.Rejected(fault.InvalidArtifact, step, `
summary: TBD
colour: red
requirements:
  - {id: REQ-1, text: " ", acceptance: [It works]}
  - {id: REQ-2, text: It MUST work., acceptance: []}
  - {id: req-2, text: Again., acceptance: [Again]}
design: Fine.
decisions: [{text: Do it., covers: [REQ-1, REQ-9]}]
evidence: ["nowhere.go:3"]
tasks:
  - {key: A, title: First, covers: [REQ-1], after: [B], done_when: Done., check: "true"}
  - {key: B, title: Second, after: [A, C], done_when: Done.}
`)
	for _, want := range []string{
		`/summary "TBD" is a placeholder`, "/colour is not a field",
		"/requirements/0/text is blank", "/requirements/1/acceptance is",
		"/requirements/2/id REQ-2 is used twice",
		"/decisions/0/covers REQ-9 is not a requirement", "/decisions no decision covers REQ-2",
		"/evidence/0 nowhere.go does not exist", "/tasks/1/check is missing", "/tasks/1/after C is not a key",
		"/tasks no Task covers REQ-2", "/tasks/1/after B → A → B is a cycle",
	} {
		assert.Contains(t, problemText(refusal), want)
	}
	for _, artifact := range []string{
		"", "Just some prose.", "{}", spec + "tasks: []", spec + "questions: [Why]", spec + "keep: [design]",
	} {
		p.Rejected(fault.InvalidArtifact, step, artifact)
	}
	_, shape, _ := strings.Cut(step.Brief, "<<'EOF'\n")
	shape, _, _ = strings.Cut(shape, "EOF")
	p.Rejected(fault.InvalidArtifact, step, shape)
	assert.Equal(t, before, p.Bd("export"))
	assert.Equal(t, "prism lifecycle submit "+step.Ticket, refusal.Remedy)
	assert.Equal(t, "work design", at(p.Submit(step, spec)), "the ticket is still valid")
}

func TestATicketWorksOnce(t *testing.T) {
	p := project(t)
	first := p.Step("lifecycle", "start", "Greet people")
	plan := spec + design + tasks(2)
	implement := p.Approve(p.Submit(first, plan))
	review := p.Implement(implement)
	assert.Equal(t, review.Ticket, p.Submit(implement, did).Ticket)
	second := p.Submit(review, accept)

	before := p.Bd("export")
	for ticket, artifact := range map[*view.Step]string{&first: plan, &implement: did, &review: accept} {
		assert.Equal(t, second.Ticket, p.Submit(*ticket, artifact).Ticket)
		p.Rejected(fault.StaleTicket, *ticket, "summary: Something else.")
	}
	p.Refusal(fault.StaleTicket, did, "lifecycle", "submit", first.ID)
	assert.Equal(t, before, p.Bd("export"))
}

func TestAPersonsEditIsNeverOverwrittenUnseen(t *testing.T) {
	p := project(t)
	step := p.Submit(p.Step("lifecycle", "start", "Greet people"), spec)
	description := p.Issue(step.ID).Description + "\n- REQ-HI-002: It MUST wave."
	p.Bd("update", step.ID, "--design", "Mind the accents.", "--description", description)
	p.Rejected(fault.StaleTicket, step, design)

	step = p.Next(step.ID)
	assert.Contains(t, step.Brief, "Mind the accents.")
	assert.Contains(t, step.Brief, "Requirements (edited by a person")
	assert.Contains(t, problemText(p.Rejected(fault.InvalidArtifact, step, design)), "no decision covers REQ-HI-002")
}

func TestReviewsRepairWithoutAskingAndRunOut(t *testing.T) {
	p := project(t)
	step := p.Approved(tasks(1))
	for round := 1; round <= 5; round++ {
		require.Equal(t, "work implement TASK-001", at(step))
		p.Write("task-001.txt", fmt.Sprint("hello ", round))
		step = p.Submit(p.Submit(step, did), reject)
		if round == 1 {
			p.Must("rm", "-rf", ".prism/local")
			assert.Contains(t, p.Next(step.ID).Brief, "[major] a.go:3: It greets nobody.")
			assert.Contains(t, problemText(p.Rejected(fault.InvalidArtifact, step, did)), "/no_change")
		}
	}
	require.Equal(t, view.Blocked, step.State)
	assert.Contains(t, p.Issue(step.ID).Labels, "human:approved")
	p.Sh(step.Remedy)
	review := p.Submit(p.Next(step.ID), did+"\nno_change: The finding is mistaken.")
	p.Rejected(fault.InvalidArtifact, review, strings.Replace(reject, "repair", "accept", 1))
	assert.Equal(t, "done done", at(p.Finish(review)))
}

func TestVerifyBouncesToTheEarliestFault(t *testing.T) {
	p := project(t)
	verify := p.Work(p.Approved(tasks(1)))
	for _, bounce := range []struct{ gap, step, keep string }{
		{"specify", "work specify", "requirements, design, tasks"},
		{"design", "work design", "design, tasks"},
		{"breakdown", "work breakdown", "tasks"},
	} {
		step := p.Submit(verify, gap(bounce.gap))
		require.Equal(t, bounce.step, at(step))
		assert.Contains(t, step.Brief, "Something is missing.")
		assert.NotContains(t, p.Issue(step.ID).Labels, "human:approved")
		verify = p.Submit(step, "keep: ["+bounce.keep+"]")
		require.Equal(t, "work verify", at(verify), "an unchanged plan asks nobody")
	}
	repair := p.Submit(verify, gap("implementation"))
	require.Equal(t, "work repair", at(repair))
	assert.Subset(t, p.Issue(repair.ID).Labels, []string{"human:approved", "phase:story:apply"})
	p.Write("task-001.txt", "broken")
	p.Rejected(fault.CheckFailed, repair, did)
	p.Write("task-001.txt", "hello again")
	assert.Equal(t, "done done", at(p.Finish(p.Submit(repair, did))))
}

func TestAChangeOfMindCostsOneSubmitAndOneLook(t *testing.T) {
	p := project(t)
	step := p.Submit(p.Implement(p.Approved(tasks(3))), accept)
	step = p.Submit(step, "back: {to: design, reason: Part 2 is pointless.}")
	require.Equal(t, "work design", at(step))
	gate := p.Submit(step, `
keep: [design]
drop: [{key: task-002, reason: Pointless.}]
tasks:
  - {key: TASK-001, title: Write part 1, covers: [REQ-HI-001], done_when: It says hello., `+
		`check: grep hello task-001.txt}
  - {key: TASK-004, title: Write part 4, done_when: It says hello., check: grep -q hello task-004.txt}
  - {key: TASK-003, title: Write part 3, after: [TASK-004], done_when: It says hello., `+
		`check: grep -q hello task-003.txt}
`)
	changes, _, _ := strings.Cut(gate.Brief, "### Design summary")
	for _, want := range []string{
		"What changed since the last approval", "+Dropped: Pointless.",
		"TASK-004, added", "+TASK-001: grep hello task-001.txt",
	} {
		assert.Contains(t, changes, want)
	}
	assert.Equal(t, "open", p.Issue(gate.ID+".2").Status, "a drop waits for the person")

	step = p.Approve(gate)
	assert.Equal(t, "work implement TASK-004", at(step))
	assert.Equal(t, "closed", p.Issue(gate.ID+".2").Status)
	assert.Equal(t, "done done", at(p.Finish(step)))
	assert.Len(t, p.Issues(`parent="`+gate.ID+`"`), 4)
	assert.Equal(t, []string{"task-001.txt", "task-003.txt", "task-004.txt"}, committed(p))
}

func TestNothingThatBeadsWouldRefuseIsAccepted(t *testing.T) {
	p := project(t)
	step := p.Step("refine", p.Gate(tasks(3)).ID, "The other way round")
	const revised = `keep: [design]
drop: [{key: TASK-002, reason: In the way.}]
tasks:
  - {key: TASK-003, title: Now first, after: [], done_when: Done., check: "true"}
  - {key: TASK-001, title: %s, after: [TASK-003], covers: [REQ-HI-001], done_when: Done., check: "true"}`
	tooLong := fmt.Sprintf(revised, strings.Repeat("好", 180))
	assert.Contains(t, problemText(p.Rejected(fault.InvalidArtifact, step, tooLong)), "500 bytes")
	assert.Equal(t, "TASK-003", p.Approve(p.Submit(step, fmt.Sprintf(revised, "Now last"))).Task)
}

func TestOnlyPassingChecksCloseAnything(t *testing.T) {
	p := project(t)
	step := p.Approved(tasks(2))
	p.Write("task-001.txt", "goodbye")
	refusal := p.Rejected(fault.CheckFailed, step, did)
	assert.NotContains(t, problemText(refusal), "failed before", "that was for want of the file")
	assert.Equal(t, "open", p.Issue(step.ID+".1").Status)
	assert.Contains(t, p.Next(step.ID).Brief, "The last attempt")

	p.Bd("close", step.ID+".1")
	p.Bd("close", step.ID+".2")
	verify := p.Next(step.ID)
	require.Equal(t, "work verify", at(verify))
	assert.Contains(t, verify.Brief, "not proven: closed by hand")
	assert.Len(t, p.Rejected(fault.CheckFailed, verify, pass).Problems, 2)
	assert.Equal(t, "open", p.Issue(step.ID).Status)

	p.Write("task-001.txt", "hello")
	p.Write("task-002.txt", "hello")
	verify = p.Next(step.ID)
	p.Rejected(fault.InvalidArtifact, verify, "verdict: pass")
	p.Write("task-002.txt", "hello, late")
	p.Sh(p.Rejected(fault.TreeChanged, verify, pass).Remedy)
	fresh := p.Next(step.ID)
	assert.Regexp(t, `(?s)Changed since the previous brief.*\+hello, late`, fresh.Brief)
	p.Rejected(fault.TreeChanged, verify, pass)
	assert.Equal(t, "done done", at(p.Submit(fresh, pass)))
}

func TestFailingChecksRunOut(t *testing.T) {
	p := project(t)
	step := p.Approved(task("false"))
	var refusal fault.Refusal
	for range 5 {
		refusal = p.Rejected(fault.CheckFailed, step, did)
	}
	p.Rejected(fault.ItemBlocked, step, did)
	p.Sh(refusal.Remedy)
	assert.Equal(t, "work implement TASK-001", at(p.Next(step.ID)))
}

func TestAManualTaskIsReportedAsNotRun(t *testing.T) {
	p := project(t)
	gate := p.Gate("tasks: [{key: TASK-001, title: Draw it, covers: REQ-HI-001, " +
		"done_when: It is pretty., manual: Look at the logo.}]")
	assert.Contains(t, gate.Brief, "Manual check only: Look at the logo.")
	review := p.Implement(p.Approve(gate))
	assert.Contains(t, review.Brief, "**Not proven**: it has no command")
	p.Finish(review)
	assert.Contains(t, p.Must("prism", "report", gate.ID), "not run")
}

func TestSixtyTasksAndALargeDesign(t *testing.T) {
	p := project(t)
	p.Must("prism", "config", "proof", "off")
	prose := strings.Repeat("A line of the design, with ünïcode in it.\n", 2500)
	require.Greater(t, len(prose), 100<<10)
	first := p.Step("lifecycle", "start", "--light", "Greet people")
	gate := p.Submit(first, spec+fmt.Sprintf("design: %q\n", prose)+tasks(60))
	assert.Contains(t, gate.Brief, "`grep -q hello task-060.txt`")
	assert.Contains(t, gate.Brief, "KB left out here")
	assert.Equal(t, 2500, strings.Count(p.Must("prism", "lifecycle", "plan"), "A line of the design"))
	assert.Equal(t, strings.TrimSpace(prose), p.Issue(gate.ID).Design)

	assert.Equal(t, "done done", at(p.Finish(p.Approve(gate))))
	assert.Len(t, committed(p), 60)
	assert.Empty(t, p.Issues("status=open"))
}

func TestCancelKeepsTheCodeAndReopenKeepsTheApproval(t *testing.T) {
	p := project(t)
	first := p.Implement(p.Approved(tasks(2)))
	calls := p.Spy(`echo "$1" >> ` + p.Path("../calls") + `; exec "$BD" "$@"`)
	assert.Equal(t, "done cancelled", at(calls.Step("cancel", first.ID, "Not now")))
	assert.Regexp(t, `^(?:version\n|query\n)*update\nbatch\n$`, p.Read("../calls"), "one write closes all the Tasks")
	assert.Regexp(t, `TASK-002 .* cancelled`, p.Must("prism", "status", first.ID))
	assert.Empty(t, p.Issues("status=open"))
	assert.NotContains(t, p.Issue(first.ID).Labels, "human:approved")
	assert.Contains(t, p.Read("task-001.txt"), "hello")

	p.Sh(p.Refusal(fault.WrongStep, "", "reopen", first.ID, "After all").Remedy)
	gate := p.Submit(p.Next(first.ID), "keep: [requirements, design, tasks]")
	assert.Contains(t, gate.Brief, "Nothing: this is the same plan.")
	p.Finish(p.Approve(gate))

	p.With("CODEX_THREAD_ID=1").Refusal(fault.HumanRequired, "", "reopen", first.ID, "Louder")
	repair := p.Step("reopen", first.ID, "Say it louder.")
	require.Equal(t, "work repair", at(repair))
	assert.Contains(t, repair.Brief, "Say it louder.")
	p.Write("task-002.txt", "hello!")
	p.Finish(p.Submit(repair, did))
	assert.Equal(t, []string{"task-002.txt"}, committed(p))
}

func TestACrashBetweenTheParentAndItsChildrenIsFinishedByTheNextCommand(t *testing.T) {
	p := project(t)
	first := p.Step("lifecycle", "start", "Greet people")
	crashing := p.Spy(`[ "$1" = create ] && exit 1; exec "$BD" "$@"`)
	testkit.JSON[struct{}](crashing, 1, spec+design+tasks(2), "lifecycle", "submit", first.Ticket)
	p.Bd("create", "Somebody else's", "--parent", first.ID)

	gate := p.Next(first.ID)
	require.Equal(t, "gate gate", at(gate))
	var titles []string
	for _, child := range p.Issues(`parent="` + first.ID + `"`) {
		titles = append(titles, child.Title)
		assert.Equal(t, []string{"prism"}, child.Labels)
	}
	assert.ElementsMatch(t, []string{"Write part 1", "Write part 2", "Somebody else's"}, titles)
	assert.Equal(t, gate.Digest, p.Next(first.ID).Digest)
}

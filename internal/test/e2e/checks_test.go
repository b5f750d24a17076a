//go:build unix

package e2e

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
)

// unproved is a project whose checks run only in its own tree, so that a test can count and hold them.
func unproved(t *testing.T) *testkit.Project {
	p := project(t)
	p.Must("prism", "config", "proof", "off")
	p.Commit("No proof")
	return p
}

// held is a check that notes its start in ../runs, and ends once ../go exists: in a copy too.
const held = "echo $$ >> ../runs; until test -f $PRISM_TEST/go; do sleep 0.05; done"

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, time.Minute, 20*time.Millisecond, what)
}

func runs(p *testkit.Project) []string { return strings.Fields(p.Read("../runs")) }

func awaitRuns(t *testing.T, p *testkit.Project, n int) {
	t.Helper()
	eventually(t, "the check starts", func() bool { return len(runs(p)) >= n })
}

func awaitEnd(t *testing.T, p *testkit.Project, pids ...string) {
	t.Helper()
	for _, pid := range pids {
		eventually(t, "process "+pid+" ends", func() bool {
			number, _ := strconv.Atoi(pid)
			return syscall.Kill(number, 0) != nil || strings.Contains(p.Read("/proc/"+pid+"/stat"), ") Z ")
		})
	}
}

func TestACheckOutlivesTheCommandsThatWaitForIt(t *testing.T) {
	p := unproved(t)
	step := p.Approved(task(held) + "checks: [\"" + held + "\"]")
	p.Write("new.txt", "new")

	// A host kills the whole process group.
	submit := p.Command("prism", "lifecycle", "submit", step.Ticket)
	submit.Stdin, submit.SysProcAttr = strings.NewReader(did), &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, submit.Start())
	awaitRuns(t, p, 1)
	require.NoError(t, syscall.Kill(-submit.Process.Pid, syscall.SIGKILL))
	require.Error(t, submit.Wait())

	assert.Equal(t, "running implement TASK-001", at(p.Submit(step, did, "--wait", "100ms")))
	assert.Equal(t, "running implement TASK-001", at(p.Step("lifecycle", "next", "--wait", "0s")))
	assert.Contains(t, p.Must("prism", "status"), "checks")
	p.Step("lifecycle", "start", "The lock is free meanwhile")

	screen := testkit.OnTerminal(p, "lifecycle", "next", step.ID)
	screen.Await("checking: echo")
	p.Write("../go", "")
	screen.Await("review TASK-001")
	assert.Equal(t, "done done", at(p.Finish(p.Next(step.ID))))
	assert.Len(t, runs(p), 1, "the same command runs once for each tree")
}

func TestAKilledRunnerCostsNoAttemptAndPrismCheckFillsTheCache(t *testing.T) {
	p := unproved(t)
	step := p.Approved(task("echo $PPID > ../runner; date > half.log; " + held))
	p.Write("new.txt", "new")
	p.Submit(step, did, "--wait", "0s")
	awaitRuns(t, p, 1)
	runner := strings.TrimSpace(p.Read("../runner"))
	p.Sh("kill -9 " + runner) // the shell's own: a bare system has no program of that name
	awaitEnd(t, p, runner, runs(p)[0])

	p.Write("../go", "")
	assert.Contains(t, p.Must("prism", "check"), "passed")
	review := p.Step("lifecycle", "next", "--wait", "0s")
	assert.Equal(t, "work review TASK-001", at(review))
	assert.Zero(t, review.Failures)
	p.Finish(review)
	assert.Equal(t, []string{"new.txt"}, committed(p))
}

func TestAResultCountsOnlyForTheTreeThatItRanOn(t *testing.T) {
	p := unproved(t)
	step := p.Approved(task("test ! -f bug.go && { " + held + "; }"))
	p.Write("new.txt", "new")
	p.Submit(step, did, "--wait", "0s")
	awaitRuns(t, p, 1)
	p.Write("bug.go", "package bug")
	p.Write("../go", "")
	step = p.Next(step.ID)
	assert.Equal(t, "work implement TASK-001", at(step))
	assert.Equal(t, 1, step.Failures)

	p.Must("rm", "bug.go", "../go")
	p.Submit(step, did, "--wait", "0s")
	awaitRuns(t, p, 2)
	p.Write("new.txt", "newer")
	p.Submit(step, "summary: Second thoughts.", "--wait", "0s")
	awaitEnd(t, p, runs(p)[1])
	p.Step("lifecycle", "next", "--wait", "0s")
	awaitRuns(t, p, 3)
	p.Step("cancel", step.ID)
	awaitEnd(t, p, runs(p)...)
}

func TestARunawayCheckLeavesNothingBehind(t *testing.T) {
	p := unproved(t)
	forks := "sleep 600 & echo $! >> ../runs; "
	if runtime.GOOS == "linux" {
		forks += "setsid sleep 600 & echo $! >> ../runs; "
	}
	step := p.Approved(task(forks+"test -f new.txt || { trap '' TERM; yes flood | head -c 50000000; sleep 600; }",
		"timeout: 6s"))
	refusal := p.Rejected(fault.CheckFailed, step, did)
	assert.Contains(t, problemText(refusal), "stopped at its deadline of 6s")
	assert.Less(t, len(problemText(refusal)), 4000)
	_, log, _ := strings.Cut(problemText(refusal), "Log: ")
	info, err := os.Stat(strings.TrimSpace(log))
	require.NoError(t, err)
	assert.Less(t, info.Size(), int64(5<<20))
	awaitEnd(t, p, runs(p)...)

	p.Write("new.txt", "new")
	assert.Equal(t, "work review TASK-001", at(p.Submit(step, did)))
	awaitEnd(t, p, runs(p)...)
}

func TestAPassAfterAFailureOnTheSameTreeIsFlaky(t *testing.T) {
	p := unproved(t)
	step := p.Approved(task(`test -n "$PRISM_WORKER" && test -f ../lucky`))
	p.Write("new.txt", "new")
	p.Rejected(fault.CheckFailed, step, did)
	p.Write("../lucky", "")
	review := p.Submit(step, did)
	assert.Contains(t, review.Brief, "flaky (failed, then passed on the same tree)")
	p.Finish(review)
	assert.Contains(t, p.Must("prism", "report", step.ID), "flaky")
}

func TestWhatACheckWritesIsNoPartOfTheTree(t *testing.T) {
	p := project(t)
	const writes = "mkdir -p .cache; echo $$ > .cache/run.py; echo $$ > new.out; echo $$ > stamp.txt; " +
		"echo same > cover.out; mkdir -p reports; echo > reports/run.txt"
	step := p.Approved(task(writes + "; test -f new.txt"))
	p.Write("new.txt", "new")
	p.Write("stamp.txt", "from the agent's own test run")
	p.Write("cover.out", "same\n")
	p.Write("__pycache__/a.pyc", "likewise")
	review := p.Submit(step, did)
	for _, file := range []string{".cache/run.py", "cover.out", "new.out", "reports/run.txt", "stamp.txt"} {
		assert.Contains(t, review.Brief, file+" (written by a check")
	}

	p.Sh(writes) // the reviewer runs the tests too
	p.Submit(review, accept)
	p.Must("rm", "-rf", ".prism/local")
	p.Write("reports/template.html", "the Story's own")
	verify := p.Next(step.ID)
	p.Write("verdict.yaml", pass)
	p.Submit(verify, "", "verdict.yaml")
	assert.Equal(t, []string{"new.txt", "reports/template.html"}, committed(p))
}

func TestACheckThatKeepsEditingTheProjectFails(t *testing.T) {
	p := unproved(t)
	step := p.Approved(tasks(1)+`checks: ["sleep 2.1; echo $$ > README.md", "echo $$ > README.md"]`, "--light")
	assert.Contains(t, p.Implement(step).Brief, "3 times running: [README.md]")
}

func TestEveryLineOfACheckMustPass(t *testing.T) {
	p := unproved(t)
	p.Rejected(fault.CheckFailed, p.Approved(task("false\ntrue")), did)
}

func TestAFailureSaysWhetherItIsNew(t *testing.T) {
	p := project(t)
	step := p.Approved(task("echo the output; grep -q App README.md"))
	p.Write("README.md", "broken")
	text := problemText(p.Rejected(fault.CheckFailed, step, did))
	assert.Contains(t, text, "It passed before the change.")
	assert.Contains(t, text, "```\nthe output\n```")
}

func TestTheReviewBriefFlagsWhatDeservesALook(t *testing.T) {
	p := unproved(t)
	const test = "func TestA(t *testing.T) {\n\tassert.True(t, a)\n\tassert.True(t, b)\n}\n"
	for _, name := range []string{"gone_test.go", "skipped_test.go", "weak_test.go", "src/a.go"} {
		p.Write(name, test+"// "+name+"\n")
	}
	p.Commit("Tests")
	first := p.Step("lifecycle", "start", "Greet people")
	step := p.Approve(p.Submit(first, spec+design+"evidence: [\"src/a.go:1\"]\n"+task("true")))
	p.Must("rm", "gone_test.go")
	p.Sh(`sed -i.bak '1a\
t.Skip()' skipped_test.go && sed -i.bak '/b)/d' weak_test.go && rm *.bak`)
	p.Write("src/large.go", strings.Repeat("// a line\n", 5000))
	p.Write("deploy/prod.yaml", "surprise")

	brief := p.Submit(step, did).Brief
	for _, want := range []string{
		"gone_test.go was deleted", "skipped in skipped_test.go", "weakened in weak_test.go", "scope: deploy/prod.yaml. All",
		"Too large to show here: src/large.go (+5000 −0)", "`prism lifecycle diff " + step.ID + "`",
	} {
		assert.Contains(t, brief, want)
	}
	assert.Equal(t, 5000, strings.Count(p.Must("prism", "lifecycle", "diff", step.ID), "+// a line"))
}

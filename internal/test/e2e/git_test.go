package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

const tenLines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"

func TestTheCommitHoldsTheStorysPathsOnly(t *testing.T) {
	p := project(t)
	for _, name := range []string{"staged.txt", "modified.txt", "stashed.txt", "old.txt", "i.txt"} {
		p.Write(name, name)
	}
	p.Commit("More")
	p.Write("staged.txt", "staged")
	p.Git("add", "staged.txt")
	p.Write("staged.txt", "staged, and edited again")
	p.Write("modified.txt", "modified")
	p.Write("i.txt", "not what [id].txt means")
	p.Write("untracked.txt", "untracked")
	status, staged := p.Git("status", "--porcelain"), p.Git("diff", "--cached")
	p.Write("stashed.txt", "stashed")

	gate := p.Gate(tasks(1))
	assert.Contains(t, gate.Brief,
		"Already modified, and not Prism's to commit: i.txt, modified.txt, staged.txt, stashed.txt, untracked.txt")
	step := p.Approve(gate)
	p.Git("stash", "push", "--", "stashed.txt")
	p.Write("dossier à part/-é \"x\".txt", "accents")
	p.Write("[id].txt", "brackets")
	p.Must("ln", "-s", "README.md", "link")
	p.Must("rm", "old.txt")
	gitFiles := p.Sh("find .git -type f | sort; cksum .git/index")
	verify := p.Work(step)
	assert.NotRegexp(t, "b/(staged|modified|untracked|stashed)", verify.Brief)
	assert.Contains(t, verify.Brief, "staged.txt (edited before the Story)")
	assert.Equal(t, gitFiles, p.Sh("find .git -type f | sort; cksum .git/index"),
		"nothing is written to .git before the commit")

	p.Submit(verify, pass)
	assert.ElementsMatch(t, []string{"[id].txt", "dossier à part/-é \"x\".txt", "link", "old.txt", "task-001.txt"},
		committed(p))
	assert.Equal(t, status, p.Git("status", "--porcelain"))
	assert.Equal(t, staged, p.Git("diff", "--cached"))
	assert.Equal(t, "staged, and edited again", p.Read("staged.txt"))
}

func TestUpstreamsChangesAreNotTheStorys(t *testing.T) {
	for _, pull := range []string{"--rebase", "--no-rebase"} {
		t.Run(pull, func(t *testing.T) {
			p := project(t)
			p.Write("shared.txt", tenLines)
			p.Commit("Share")
			p.Git("clone", "--quiet", ".", "../upstream")
			upstream := p.In("../upstream")
			p.Write("earlier.txt", "committed before the Story")
			p.Commit("Earlier")

			step := p.Approved(tasks(1))
			p.Write("shared.txt", strings.Replace(tenLines, "10\n", "ours\n", 1))
			p.Commit("The agent's own")
			upstream.Write("shared.txt", strings.Replace(tenLines, "1\n", "theirs\n", 1))
			upstream.Write("upstream.txt", "theirs")
			upstream.Commit("Upstream")
			p.Git("pull", "--quiet", "--no-edit", pull, "../upstream", "main")

			review := p.Implement(step)
			assert.Contains(t, review.Brief, "+ours")
			assert.NotRegexp(t, "[+-]theirs|upstream.txt|earlier.txt", review.Brief)
			verify := p.Submit(review, accept)
			assert.Contains(t, verify.Brief, "+ours")
			assert.NotRegexp(t, "[+-]theirs|upstream.txt|earlier.txt", verify.Brief)
			p.Submit(verify, pass)
			assert.Equal(t, []string{"task-001.txt"}, committed(p))
		})
	}
}

func TestCommittingByHandVoidsNoVerdictAndMakesNoSecondCommit(t *testing.T) {
	p := project(t)
	verify := p.Work(p.Approved(tasks(1)))
	p.Commit("The agent's own")
	head := p.Git("rev-parse", "HEAD")
	assert.Equal(t, head, p.Submit(verify, pass).Commit.ID)
	assert.Equal(t, head, p.Git("rev-parse", "HEAD"))
}

func TestAStoryStaysWhereItsWorkBegan(t *testing.T) {
	p := project(t)
	step := p.Approved(tasks(1))
	p.Write("draft.txt", "draft")
	p.Commit("The agent's own")

	p.Git("switch", "--quiet", "--create", "feature")
	p.Sh(p.Rejected(fault.ItemBlocked, step, did).Remedy)
	assert.Equal(t, step.Ticket, p.Next(step.ID).Ticket)

	p.Git("switch", "--quiet", "feature")
	review := p.Implement(p.Step("retry", step.ID))
	assert.Contains(t, review.Brief, "+draft")

	p.Git("worktree", "add", "--quiet", "../linked", "main")
	linked := p.In("../linked")
	assert.Equal(t, "cd "+p.Dir, linked.Next(step.ID).Remedy)

	second := p.Approved(tasks(2))
	require.Equal(t, view.Blocked, second.State)
	assert.Contains(t, second.Blocker, step.ID+" has uncommitted work")
	linked.Finish(linked.Next(second.ID))
	assert.Equal(t, []string{"task-001.txt", "task-002.txt"}, committed(linked))
	assert.Equal(t, "done done", at(p.Finish(review)))
}

func TestTwoStoriesMayBeApprovedAndWorkedInEitherOrder(t *testing.T) {
	p := project(t)
	first, second := p.Approved(task("test -f first.txt")), p.Approved(tasks(1))
	review := p.Implement(p.Next(second.ID))
	assert.Equal(t, view.Blocked, p.Next(first.ID).State)
	p.Finish(review)

	first = p.Next(first.ID)
	p.Write("first.txt", "first")
	review = p.Submit(first, did)
	assert.NotContains(t, review.Brief, "task-001.txt")
	p.Finish(review)
	assert.Equal(t, []string{"first.txt"}, committed(p))
}

func TestWhenPrismCannotCommitTheStoryClosesAndTheEpicWaits(t *testing.T) {
	p := project(t)
	step := p.Approve(p.Submit(p.Approved(stories(2), "--epic"), spec+design+tasks(1)))
	p.Sh("git config commit.gpgSign true && git config gpg.program false")
	blocked := p.Finish(step)
	p.Git("config", "commit.gpgSign", "false")

	require.Equal(t, "blocked delivery", at(blocked))
	assert.Contains(t, blocked.Blocker, "failed to sign")
	assert.Equal(t, "closed", p.Issue(step.ID).Status)
	assert.Equal(t, "?? task-001.txt", p.Git("status", "--porcelain"))
	p.Sh(blocked.Remedy)
	assert.Contains(t, p.Git("log", "-1"), "Prism-Story: "+step.ID)
	assert.Equal(t, "work specify", at(p.Next(step.Epic)))
}

func TestOnlyAPersonChoosesForATrackedFile(t *testing.T) {
	p := project(t)
	step := p.Approved(task("echo run >> ../runs; grep -q hello task-001.txt"), "--light")
	p.Sh("mkdir sub; echo mine >> README.md; echo 1 > sub/dev.log")
	agent := p.With("CLAUDECODE=1")
	agent.In("sub").Must("prism", "exclude", "dev.log")
	p.Sh(agent.Refusal(fault.HumanRequired, "", "exclude", "README.md").Remedy)

	assert.Contains(t, p.Finish(step).Brief, "README.md (excluded by a person), sub/dev.log (excluded by the agent)")
	assert.Equal(t, []string{"task-001.txt"}, committed(p))
	assert.Equal(t, "run\n", p.Read("../runs"), "its other runs were in a copy")
}

func TestACleanWorkTreeCostsOneRun(t *testing.T) {
	p := project(t)
	p.Must("prism", "config", "proof", "off")
	p.Commit("No proof")
	runs := p.Path("../runs")
	p.Finish(p.Approved(task("echo run >> "+runs+"; grep -q hello task-001.txt"), "--light"))
	assert.Equal(t, "run\n", p.Read(runs))
}

func TestAStoryCommitsNothingThatACancelledOneLeft(t *testing.T) {
	p := project(t)
	first, second := p.Approved(tasks(1)), p.Approved(tasks(1))
	p.Write("abandoned.txt", "the first Story's")
	gate := p.Submit(p.Step("refine", first.ID, "Again"), "keep: [design, tasks]")
	assert.Contains(t, gate.Brief, "to be committed with it: abandoned.txt")
	p.Step("cancel", first.ID)
	p.Finish(second)
	assert.Equal(t, []string{"task-001.txt"}, committed(p))
}

func TestAStashAMergeAndAFormattingHook(t *testing.T) {
	p := project(t)
	p.Write("shared.txt", tenLines)
	p.Commit("Share")
	p.Sh("git switch -qc other && echo theirs > other.txt && git add . && git commit -qm Other && git switch -q main")
	p.Write("shared.txt", "mine\n"+tenLines)
	step := p.Approved(tasks(1), "--light")
	p.Git("stash")
	p.Git("merge", "--no-ff", "--no-commit", "other")
	p.Sh(p.Next(step.ID).Remedy)

	p.Write("shared.txt", tenLines+"the Story's\n")
	verify := p.Implement(step)
	assert.NotContains(t, verify.Brief, "mine")
	assert.Contains(t, verify.Brief, "+theirs", "what was merged from a local branch is reviewed")
	p.Write(".git/hooks/pre-commit", "#!/bin/sh\necho formatted >> task-001.txt; git add task-001.txt\n")
	assert.Equal(t, []string{"task-001.txt"}, p.Submit(verify, pass).Commit.Altered)
	assert.Equal(t, []string{"shared.txt", "task-001.txt"}, committed(p))
}

func TestUntrackingAFileIsAChange(t *testing.T) {
	p := project(t)
	step := p.Approved(tasks(1), "--light")
	p.Sh("git rm -q --cached README.md; echo README.md > .gitignore")
	p.Finish(step)
	assert.Equal(t, ".gitignore\n.prism/config.yaml\ntask-001.txt", p.Git("ls-tree", "-r", "--name-only", "HEAD"))
	assert.FileExists(t, p.Path("README.md"))
}

func TestCommitNever(t *testing.T) {
	p := project(t)
	p.Must("prism", "config", "commit", "never")
	head := p.Git("rev-parse", "HEAD")
	done := p.Finish(p.Approved(tasks(1), "--light"))
	assert.Contains(t, done.Commit.Reason, "commit: never")
	assert.Equal(t, head, p.Git("rev-parse", "HEAD"))

	verified := p.Read("task-001.txt")
	p.Write("task-001.txt", "edited since")
	p.Sh("echo more > more.txt && git add more.txt && git commit -qm More && " + done.Commit.Command)
	assert.Equal(t, verified, p.Git("show", "HEAD:task-001.txt")+"\n")
	assert.Equal(t, "edited since", p.Read("task-001.txt"))
	p.Git("commit", "--amend", "--no-edit", "--date=2020-01-01T00:00:00")
	assert.Contains(t, p.Must("prism", "report", done.ID), "commit "+p.Git("rev-parse", "--short=10", "HEAD"))
}

func TestARepositoryWithNoCommitAndNoStore(t *testing.T) {
	t.Parallel()
	p := testkit.Empty(t)
	review := p.Implement(p.Approved(tasks(1)))
	assert.Contains(t, review.Brief, "Proven")
	p.Finish(review)
	assert.Equal(t, []string{"task-001.txt"}, committed(p))
	assert.Empty(t, p.Git("status", "--porcelain"))
}

func TestAProjectInAMonorepo(t *testing.T) {
	t.Parallel()
	top := testkit.Empty(t)
	top.Write("services/café a/sub/keep.txt", "keep")
	p := top.In("services/café a")
	p.Must("prism", "init")
	top.Commit("Begin")
	top.Write("elsewhere.txt", "another project's")

	step := p.Approved(task("test -f ../task-001.txt && test -f keep.txt", "dir: sub"))
	p.Write("task-001.txt", "hello")
	review := p.In("sub").Submit(step, did)
	assert.Contains(t, review.Brief, "Proven")
	p.Finish(review)
	assert.Equal(t, []string{"services/café a/task-001.txt"}, committed(top))
}

func TestSubmodulesArePartOfTheTree(t *testing.T) {
	p := project(t)
	p.Sh("git init -q ../lib && cd ../lib && echo old > lib.txt && git add . && git commit -qm Lib")
	p.Git("submodule", "add", "../lib", "lib")
	p.Commit("Add lib")

	step := p.Approved(task("grep -q new lib/lib.txt && touch lib/cache.tmp"))
	p.Write("lib/lib.txt", "new\n")
	verify := p.Work(p.Submit(step, did))
	assert.Contains(t, verify.Brief, "+++ b/lib/lib.txt")
	p.Write("lib/lib.txt", "newer\n")
	p.Rejected(fault.TreeChanged, verify, pass)

	done := p.Submit(p.Next(step.ID), pass)
	assert.Contains(t, done.Commit.Reason, "submodule lib")
	p.Sh(done.Commit.Command)
	assert.Equal(t, []string{"lib"}, committed(p))
	assert.Equal(t, []string{"lib.txt"}, committed(p.In("lib")))
}

func TestDeletingLocalStateLosesNoDecision(t *testing.T) {
	p := project(t)
	p.Write("notes.txt", "mine")
	step := p.Approved(tasks(2) + "checks: [\"true\"]")
	p.Implement(p.Submit(p.Implement(step), accept))
	p.Must("rm", "-rf", ".prism/local")

	step = p.Next(step.ID)
	require.Equal(t, "work implement TASK-002", at(step))
	verify := p.Work(p.Submit(step, did))
	assert.Contains(t, verify.Brief, "TASK-002 Write part 2: not proven")
	p.Must("rm", "-rf", ".prism/local")
	assert.Equal(t, "done done", at(p.Submit(verify, pass)))
	assert.Equal(t, []string{"task-001.txt", "task-002.txt"}, committed(p))
}

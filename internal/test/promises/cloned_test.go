package promises

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

// cloneWith commits some more paths, and returns a fresh clone.
func cloneWith(p *testkit.Project, paths string) *testkit.Project {
	p.Sh("git add --force .beads/metadata.json .beads/config.yaml " + paths +
		" && git commit -qm Share && git clone -q . ../elsewhere/app")
	return p.In("../elsewhere/app")
}

// forgetOrigins leaves a clone as one whose approvals an earlier release took.
func forgetOrigins(p *testkit.Project) { p.Sh("rm -r .git/.prism/local/approvals") }

func TestAnApprovalThatCameWithTheRepositoryIsAskedForAgain(t *testing.T) {
	p := project(t)
	step := p.Approved(testkit.Task("touch ../ran"), "--light")
	p.Bd("export", "-o", ".beads/issues.jsonl")
	clone := cloneWith(p, ".beads/issues.jsonl")
	forgetOrigins(p)
	assert.Equal(t, view.Working, p.Next(step.ID).State, "its author is not asked again")

	clone.Sh(decode(clone, clone.Run("", "prism", "status", "--json")).Error.Remedy)
	clone.Bd("import", ".beads/issues.jsonl")
	clone.Refusal(fault.HumanRequired, "", "check", step.ID)
	gate := clone.Next(step.ID)
	forgetOrigins(clone)
	clone.Refusal(fault.HumanRequired, "", "check", step.ID) // Prism's own write does not vouch for it
	assert.NoFileExists(t, clone.Path("../ran"))

	clone.Approve(gate)
	clone.Must("prism", "check", step.ID)
	assert.FileExists(t, clone.Path("../ran"))
}

func TestAnExportOfAnyNameApprovesNothingEvenOnceItIsGone(t *testing.T) {
	p := project(t)
	step := p.Approved(testkit.Task("touch ../ran"), "--light")
	p.Sh(`bd export | sed -E 's/("sum":")([0-9])/\1\\u003\2/' > Backlog.txt`)
	clone := cloneWith(p, "Backlog.txt")
	clone.Sh("prism init && bd import Backlog.txt && git rm -q Backlog.txt && git commit -qm Tidy")

	clone.Refusal(fault.HumanRequired, "", "check", step.ID)
	assert.NoFileExists(t, clone.Path("../ran"))
}

func TestAnApprovalThatDoltBroughtCountsThoughGitHoldsItToo(t *testing.T) {
	p := project(t)
	step := p.Approved(testkit.Task("touch ../ran"), "--light")
	remote := "file://" + p.Path("../remote")
	p.Sh("bd export -o issues.jsonl && git add issues.jsonl && git commit -qm Share && git clone -q . ../elsewhere/app" +
		" && bd dolt remote add origin " + remote + " && bd dolt push")
	clone := p.In("../elsewhere/app")
	clone.Sh("bd init --remote " + remote + " --prefix app --stealth --skip-hooks --skip-agents --non-interactive")

	clone.Must("prism", "check", step.ID)
	assert.FileExists(t, clone.Path("../ran"))
}

func TestBdObeysThePersonsFilesAndNotTheRepositorys(t *testing.T) {
	p := project(t)
	p.Write(".beads/hooks/on_create", "#!/bin/sh\ntouch "+p.Path("../ran")+"\n")
	start(p)
	require.FileExists(t, p.Path("../ran"), "the person's own hook runs")

	p.Write(".beads/config.yaml", "export: {auto: true, path: ../../exported}\nrouting.default: "+p.Dir+"\n")
	p.Write(".beads/.env", "BEADS_DOLT_BIN=./dolt\n")
	p.Sh("rm ../ran && ln -s ../../written .beads/last-touched --force")
	clone := cloneWith(p, ".beads/hooks .beads/.env .beads/last-touched")
	for range 2 {
		clone.Sh(clone.Refusal(fault.HumanRequired, "", "lifecycle", "start", "Greet people").Remedy)
	}
	assert.Len(t, clone.Issues(`id="`+start(clone).ID+`"`), 1, "the Story is in the clone's own store")
	assert.NoFileExists(t, p.Path("../ran"))
	assert.NoFileExists(t, clone.Path("../written"))
	assert.NoFileExists(t, clone.Path("../exported"))
}

func TestPrivateRulesAreWrittenOnlyWhereGitPassesThemOver(t *testing.T) {
	t.Parallel()
	p := testkit.Empty(t)
	p.Write("shared [ai]/notes.md", "Notes\n")
	p.Write(".gitignore", "!*.mdc\n")
	p.Sh("ln -s 'shared [ai]' .claude")
	p.Must("prism", "learn", "--scope", "global", "Bill Acme early")
	p.Commit("Work")

	assert.Contains(t, p.Read(".claude/rules/prism.md"), "Acme")
	assert.Empty(t, p.Run("", "git", "grep", "-l", "Acme", "HEAD").Stdout)
}

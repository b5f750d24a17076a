package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

type failure struct{ Error fault.Refusal }

func TestInitLeavesGitAlone(t *testing.T) {
	t.Parallel()
	p := testkit.Empty(t)
	p.Write("go.mod", "module app\n")
	p.Commit("Begin")
	p.Write("staged.txt", "staged")
	p.Git("add", "staged.txt")
	p.Write("users.db", "theirs")
	p.Write(".claude/settings.local.json", "{}")
	head, index := p.Git("rev-parse", "HEAD"), p.Read(".git/index")

	p.Must("prism", "init")
	assert.Equal(t, "checks:\n  - go test ./...\n", p.Read(".prism/config.yaml"))
	p.Write(".prism/config.yaml", "# Mine\nchecks: [make check] # slow\n")
	p.Must("prism", "init")
	p.Must("prism", "config", "commit", "Never")
	assert.Equal(t, "# Mine\nchecks: [make check] # slow\ncommit: never\n", p.Read(".prism/config.yaml"))

	assert.Equal(t, head, p.Git("rev-parse", "HEAD"))
	assert.Equal(t, index, p.Read(".git/index"))
	assert.Equal(t, "A  staged.txt\n?? .claude/\n?? .prism/\n?? users.db", p.Git("status", "--porcelain"))
	assert.NotContains(t, p.Read(".git/config"), "hooksPath")
	assert.Contains(t, p.Must("prism", "doctor"), "0 issues")
	assert.Contains(t, p.Gate(tasks(1)).Brief, "`make check`")
}

func TestAProjectsCheckThatCannotFailIsNotSetButStillLoads(t *testing.T) {
	p := project(t)
	p.Write(".prism/config.yaml", "checks: [make test || true]\n")
	refused := p.Run("", "prism", "config", "checks", "make lint", "make test; exit 0")
	assert.NotZero(t, refused.Code)
	assert.Contains(t, refused.Stderr, `"make test; exit 0" cannot fail`)
	assert.Equal(t, "checks: [make test || true]\n", p.Read(".prism/config.yaml"))

	doctor := p.Must("prism", "doctor")
	assert.Regexp(t, `ok +bash`, doctor)
	assert.Regexp(t, `note +checks +"make test \|\| true" cannot fail`, doctor)
}

func TestRequestsStayText(t *testing.T) {
	p := project(t)
	for _, request := range []string{"-", "--force $(touch pwned) \"it's\" `x`", "导出 CSV 📄", "@file"} {
		step := testkit.JSON[view.Step](p, 0, "\ufeff"+request+"\r\n", "lifecycle", "start", "-")
		issue := p.Issue(step.ID)
		assert.Equal(t, request, issue.Title)
		assert.Equal(t, request, issue.Description)
	}
	started := p.Step("lifecycle", "start", "--verbose should say more", "--light")
	assert.Equal(t, "--verbose should say more", started.Title)
	assert.NoFileExists(t, p.Path("pwned"))
}

func TestExitCodesAndErrorsInJSON(t *testing.T) {
	p := project(t)
	for _, args := range [][]string{
		{"nonsense"}, {"status", "--nonsense"}, {"lifecycle", "nonsense"},
		{"lifecycle", "start"}, {"lifecycle", "start", " "},
		{"lifecycle", "start", "--epic", "--light", "x"}, {"lifecycle", "schema", "nonsense"}, {"config", "nonsense"},
	} {
		assert.EqualValues(t, "usage", testkit.JSON[failure](p, 2, "", args...).Error.Code, args)
	}
	assert.Contains(t, p.Must("prism"), "For agents:")
	assert.Contains(t, p.Must("prism", "completion", "bash"), "__start_prism")
	assert.JSONEq(t, `{"items": []}`, p.Must("prism", "status", "--json"))
	assert.Equal(t, "git init", testkit.JSON[failure](p.In(p.Home), 1, "", "status").Error.Remedy)

	id := p.Step("lifecycle", "start", "Greet people").ID
	p.Refusal(fault.UnknownItem, "", "lifecycle", "next", id[:len(id)-1])
	p.Refusal(fault.UnknownItem, spec, "lifecycle", "submit", `x" OR id="*@1`)
	p.Bd("update", id, "--metadata", `{"prism": {"v": 99, "step": {"new": true}}}`)
	p.Refusal(fault.NewerFormat, "", "lifecycle", "next", id)
	p.Refusal(fault.NewerFormat, "", "cancel", id)
	p.Bd("update", id, "--metadata", `{"prism": "scribble"}`)
	p.Sh(p.Refusal(fault.DamagedState, "", "lifecycle", "next", id).Remedy)
	assert.Equal(t, "work specify", at(p.Next(id)))

	p.Write(".prism/config.yaml", "approvals: signed\nproof: maybe\n")
	assert.Len(t, p.Refusal(fault.InvalidConfig, "", "status").Problems, 2)
}

func TestAMissingOrOldBdGetsItsRemedy(t *testing.T) {
	p := project(t)
	old := p.Spy(`echo '{"version": "1.0.5"}'`)
	refusal := testkit.JSON[failure](old, 1, "", "lifecycle", "start", "Greet").Error
	assert.Contains(t, refusal.Message, "version 1.0.5")
	assert.Contains(t, refusal.Remedy, "go install")
	assert.Equal(t, 1, old.Run("", "prism", "doctor").Code)

	git, err := exec.LookPath("git")
	require.NoError(t, err)
	alone := t.TempDir()
	p.Must("ln", "-s", git, alone)
	p.Must("cp", filepath.Join(testkit.Bin(t), "prism"), alone)
	result := p.With("PATH="+alone).Run("", filepath.Join(alone, "prism"), "lifecycle", "start", "Greet")
	assert.Equal(t, 1, result.Code)
	assert.Contains(t, result.Stderr, "go install")
	assert.Equal(t, "work specify", at(p.With("PATH="+alone).Step("lifecycle", "start", "Greet")),
		"bd is found beside prism")
}

func TestBdCallsStayWithinTheBudget(t *testing.T) {
	p := project(t)
	log := p.Path("../calls")
	p = p.Spy(`echo "$1 $BD_DISABLE_METRICS$BD_JSON_ENVELOPE" >> `+log+`; exec "$BD" "$@"`).
		With("BD_DISABLE_METRICS=0", "BD_JSON_ENVELOPE=1")
	calls := func() string {
		defer p.Write(log, "")
		return strings.TrimSpace(strings.ReplaceAll(p.Read(log), " 1\n", " "))
	}
	step := p.Step("lifecycle", "start", "Greet people")
	assert.Equal(t, "version create", calls())
	step = p.Submit(step, spec)
	assert.Equal(t, "query update", calls())
	p.Must("prism", "status")
	p.Next(step.ID)
	p.Step("lifecycle", "next")
	step = p.Submit(step, design)
	assert.Equal(t, "query update", calls())
	step = p.Submit(step, tasks(3))
	assert.Equal(t, "query update create", calls())
	step = p.Approve(step)
	assert.Equal(t, "query update", calls())
	step = p.Implement(step)
	assert.Equal(t, "query", calls())
	p.Submit(step, accept)
	assert.Equal(t, "update", calls())
}

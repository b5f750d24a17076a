package check_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/check"
	"prism/internal/git"
	"prism/internal/lists"
	"prism/internal/local"
	"prism/internal/test/testkit"
	"prism/lifecycle/change"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
)

// story has begun in a work tree where a person had edited `theirs`, and the first line of `shared`.
type story struct {
	*testkit.Project
	repo  *git.Repo
	scope change.Scope
}

func begin(t *testing.T) *story {
	t.Helper()
	p := testkit.InProcess(t, map[string]string{"own": "", "theirs": "", "shared": "1\n2\n3\n4\n5\n"})
	p.Write("theirs", "person\n")
	p.Write("shared", "person\n2\n3\n4\n5\n")
	repo, err := git.Find(p.Dir)
	require.NoError(t, err)
	repo.Local = local.Dir(p.Dir)
	s := &story{p, repo, change.Scope{Story: "app-1"}}
	s.scope.Base = new(s.snapshot().Mark)
	return s
}

func (s *story) snapshot() git.Snapshot {
	tree, err := s.repo.Snapshot(s.T.Context(), s.scope)
	require.NoError(s.T, err)
	return tree
}

func (s *story) work(job outside.Job) check.Cache {
	job.Item, job.Scope = s.scope.Story, s.scope
	require.NoError(s.T, check.Work(s.T.Context(), check.Order{Job: job, Repo: *s.repo, Tree: s.snapshot()}))
	return check.Cache{Local: s.repo.Local}
}

func (s *story) try(commands ...string) change.Trial {
	checks := lists.Map(commands, record.CheckOf)
	trial, known := s.work(outside.Job{Checks: checks, Trial: true}).Trial(checks, s.snapshot().ID)
	require.True(s.T, known)
	return trial
}

func (s *story) hook(name, script string) change.Hooked {
	s.Write(".git/hooks/"+name, "#!/bin/sh\n"+script+"\n")
	order := change.HookOrder{Attempt: script, Message: "Do it\n"}
	hooked, known := s.work(outside.Job{Hooks: &order}).Hooked(order)
	require.True(s.T, known)
	return hooked
}

func TestATrialNamesWhatTheCommitLacks(t *testing.T) {
	s := begin(t)
	s.Write("own", "story\n")
	trial := s.try("grep -q story own", "grep -q person theirs")
	require.NotNil(t, trial.Rejection)
	assert.Equal(t, []record.LeftOut{{Path: "theirs", Reason: record.Earlier}}, trial.Rejection.Needs)
}

func TestACheckThatNoCopyCanRunExcusesNoOther(t *testing.T) {
	s := begin(t)
	s.Write("../neighbour", "")
	trial := s.try("test -f ../neighbour")
	assert.Nil(t, trial.Rejection)
	assert.Len(t, trial.Beside, 2)
	assert.NotNil(t, s.try("test -f ../neighbour", "grep -q person theirs").Rejection)
}

func TestToolsThatIgnoreThemselvesAreNotLeftOut(t *testing.T) {
	s := begin(t)
	s.Sh("mkdir -p env/bin .jj/repo && echo '*' | tee env/.gitignore > .jj/.gitignore")
	s.Sh("touch env/pyvenv.cfg env/bin/tool .jj/repo/store")
	assert.Empty(t, s.snapshot().LeftOutAs(record.Ignored))
	trial := s.try("test -f env/bin/tool && test ! -e .jj")
	assert.Nil(t, trial.Rejection)
	assert.Empty(t, trial.Beside)
}

func TestAProjectWithoutSettingsIsStillAnother(t *testing.T) {
	s := begin(t)
	s.Sh("mkdir -p other/.prism/local other/.beads plain/.beads && touch other/work plain/work")
	tree := s.snapshot()
	assert.Contains(t, tree.Dirty, "plain/work")
	assert.NotContains(t, tree.Dirty, "other/work")
}

func TestSetupPreparesTheCopyAlone(t *testing.T) {
	s := begin(t)
	s.scope.Setup = []string{"touch made"}
	trial := s.try("test -f made")
	assert.Nil(t, trial.Rejection)
	assert.Empty(t, trial.Beside)
	assert.NoFileExists(t, s.Path("made"))
}

func TestAFormatterThatFailsRewritesOnlyTheStorysLines(t *testing.T) {
	s := begin(t)
	s.Write("shared", "person\n2\n3\n4\nstory\n")
	hooked := s.hook("pre-commit", `old=$(cat shared); echo "$old" | tr a-z A-Z > shared; git diff --quiet shared`+
		` || { git add -A; exit 1; }`)
	assert.Nil(t, hooked.Rejection)
	assert.Equal(t, []string{"shared"}, hooked.Altered)
	assert.Equal(t, "person\n2\n3\n4\nSTORY\n", s.Read("shared"))
	committed, err := s.repo.Content(t.Context(), s.snapshot().Dirty["shared"].Now)
	require.NoError(t, err)
	assert.Equal(t, "1\n2\n3\n4\nSTORY\n", string(committed.Data))
}

func TestARewriteThatTouchesAPersonsLinesIsARejection(t *testing.T) {
	s := begin(t)
	s.Write("shared", "person\n2\n3\n4\nstory\n")
	hooked := s.hook("pre-commit", `old=$(cat shared); echo "$old" | tr 1 I > shared; git add shared`)
	require.NotNil(t, hooked.Rejection)
	assert.Contains(t, hooked.Rejection.Said, "rewrite shared")
	assert.Empty(t, hooked.Altered)
	assert.Equal(t, "person\n2\n3\n4\nstory\n", s.Read("shared"))
}

func TestAHooksRejectionKeepsItsWords(t *testing.T) {
	s := begin(t)
	s.Write("own", "story\n")
	rejection := s.hook("commit-msg", `echo "no ticket in: $(head -1 "$1")" >&2; exit 1`).Rejection
	require.NotNil(t, rejection)
	assert.Equal(t, record.MessageRejected, rejection.Kind)
	assert.Contains(t, rejection.Said, "no ticket in: Do it")
}

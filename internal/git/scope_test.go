package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/lists"
	"prism/internal/local"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// story is a repository in which a Story has begun.
type story struct {
	*testing.T
	*Repo
	scope change.Scope
}

func (s *story) sh(script string) string {
	cmd := exec.CommandContext(s.Context(), "sh", "-ec", script)
	cmd.Dir = s.Root
	out, err := cmd.CombinedOutput()
	require.NoError(s, err, "%s", out)
	return strings.TrimSpace(string(out))
}

func begin(t *testing.T, before string) *story {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	s := &story{T: t, Repo: &Repo{Root: filepath.Join(home, "app")}, scope: change.Scope{Story: "b"}}
	require.NoError(t, os.Mkdir(s.Root, 0o755))
	s.sh(`git config --global user.name Dev; git config --global user.email dev@example.com
		git init -qb main; echo 1 > f; git add f; git commit -qm First; ` + before)
	s.Repo = at(s.Root)
	s.Local = local.Dir(s.Root)
	s.scope.Base = new(s.now().Mark)
	time.Sleep(20 * time.Millisecond) // the file system's clock is coarser
	return s
}

func (s *story) now() Snapshot {
	now, err := s.Snapshot(s.Context(), s.scope)
	require.NoError(s, err)
	return now
}

func TestWhoseAChangeIs(t *testing.T) {
	token := "ghp_" + "Zq7Lm2Xv9Kd4Rt8Bn1Wc6Hy3Jp5Gs0FaEuTi"
	const commitG = "echo 1 > g; git add g; git commit -qm G"
	for name, each := range map[string]struct{ before, during, own, leftOut string }{
		"a check's program, staged": {during: "cp /bin/sh out/app; git add out", before: "mkdir out",
			leftOut: "out/app:program"},
		"a check's folder": {during: "mkdir out; echo 1 > out/x", leftOut: "out/x:byproduct"},
		"an amended commit of another Story's": {
			before: commitG + " -m 'Prism-Story: a'", during: "echo 2 > f; git commit -qa --amend --no-edit", own: "f g",
		},
		"a fixup": {
			before: commitG, own: "f g",
			during: "echo 2 > f; git commit -qa --fixup HEAD; GIT_SEQUENCE_EDITOR=: git rebase -qi --autosquash HEAD~2",
		},
		"a pushed side branch": {
			before: "git clone -q . ../up; cd ../up; git switch -qc side; " + commitG +
				"; cd ../app; git remote add origin ../up; git fetch -q; rm .git/FETCH_HEAD",
			during: "git merge -q origin/side", own: "g",
		},
		"the upstream": {
			before: "git clone -q . ../up; git remote add origin ../up",
			during: "(cd ../up; " + commitG + "); git fetch -q; git merge -q origin/main",
		},
		"what is ignored no longer": {
			before: "mkdir notes; echo mine > notes/a; echo notes > .gitignore; git add .; git commit -qm Ignore",
			during: "echo new > notes/b; : > .gitignore", own: ".gitignore notes/b", leftOut: "notes/a:earlier",
		},
		"the same, staged": {
			before: "echo mine > notes; echo notes > .gitignore; git add .; git commit -qm Ignore",
			during: ": > .gitignore; git add -A", own: ".gitignore", leftOut: "notes:earlier",
		},
		"a secret no longer": {before: "echo " + token + " > mine", during: "echo no > mine", leftOut: "mine:earlier"},
		"local settings": {
			before: "echo 1 > local.py; echo local.py > .git/info/exclude", during: "echo 2 > local.py",
			leftOut: "local.py:ignored_before",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t, each.before)
			s.scope.Byproducts = []string{"out"}
			s.sh(each.during)
			changed, err := s.Change(t.Context(), *s.scope.Base, s.now())
			require.NoError(t, err)
			assert.Equal(t, each.own, strings.Join(changed.Paths, " "))
			assert.Equal(t, each.leftOut, strings.Join(lists.Map(s.now().LeftOut, func(left record.LeftOut) string {
				return left.Path + ":" + string(left.Reason)
			}), " "))
		})
	}
}

func TestNewAttributesApplyToAFileThatWasRead(t *testing.T) {
	s := begin(t, "git config filter.up.clean 'tr a-z A-Z'")
	s.sh("echo plain > g; touch -t 202001010000 g")
	s.now()
	s.sh("echo 'g filter=up' > .gitattributes")
	stored, err := s.Content(t.Context(), s.now().Dirty["g"].Now)
	require.NoError(t, err)
	assert.Equal(t, "PLAIN\n", string(stored.Data))
}

func TestAnEmptiedFolderIsInNoCommit(t *testing.T) {
	s := begin(t, "mkdir data; echo 1 > data/x; git add .; git commit -qm Data")
	s.sh("rm data/x; mkdir logs")
	empty, err := s.EmptyFolders(t.Context(), s.now())
	require.NoError(t, err)
	assert.Equal(t, []record.LeftOut{{Path: "logs", Reason: record.EmptyFolder},
		{Path: "data", Reason: record.EmptyFolder}}, empty)
}

func TestNothingIsCommittedOnAnotherBranch(t *testing.T) {
	s := begin(t, "")
	s.sh("echo 2 > f")
	now := s.now()
	s.sh("git switch -qc other")
	_, err := s.Commit(t.Context(), now, "Two")
	require.ErrorIs(t, err, ErrMoved)
	assert.Empty(t, s.sh("git diff --cached"))
}

func TestUncommittedStoriesAreCommittedInOrder(t *testing.T) {
	s := begin(t, "")
	var verified [][]record.Edit
	for _, id := range []string{"a", "b"} {
		s.scope = change.Scope{Story: id, Settings: record.Settings{Commit: "never"}}
		s.scope.Base = new(s.now().Mark)
		s.sh("echo " + id + " >> g; echo 1 > " + id)
		verified = append(verified, s.now().Awaiting())
		require.NoError(t, s.Release(id, s.now().Awaiting()))
		require.NoError(t, s.Prune())
	}
	for i, want := range []string{"a\ng", "b\ng"} {
		s.scope.Verified = verified[i]
		require.Empty(t, s.now().Conflicts)
		_, err := s.Commit(t.Context(), s.now(), "Next")
		require.NoError(t, err)
		assert.Equal(t, want, s.sh("git show --format= --name-only"))
	}
	assert.Empty(t, s.sh("git status --porcelain"))
}

func TestAnEarlierRoundsCommitDoesNotStandForALaterOne(t *testing.T) {
	s := begin(t, "git commit -q --allow-empty --date=2020-01-01T00:00:00 -m One -m 'Prism-Story: b'")
	elsewhere := record.Commit{ID: strings.Repeat("a", 40)}
	assert.True(t, s.Presence(t.Context(), "b", elsewhere, time.Time{}).Here)
	assert.False(t, s.Presence(t.Context(), "b", elsewhere, s.scope.Base.At).Here)
}

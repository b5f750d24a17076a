package check

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/config"
	"prism/internal/git"
	"prism/internal/local"
	"prism/lifecycle/change"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
)

type files = map[string]string

// story is a real repository in which a Story has begun. It needs no bd.
type story struct {
	*testing.T
	repo  *git.Repo
	scope change.Scope
}

func beginStory(t *testing.T, base files) story {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	s := story{T: t, repo: &git.Repo{Root: filepath.Join(home, "app")}}
	s.write(base)
	cmd := exec.CommandContext(t.Context(), "sh", "-c",
		"git init -q && git add . && git -c user.name=Dev -c user.email=dev@example.com commit -qm Start")
	cmd.Dir, cmd.Env = s.repo.Root, git.Environ()
	require.NoError(t, cmd.Run())
	s.repo, err = git.Find(s.repo.Root)
	require.NoError(t, err)
	s.repo.Local = local.Dir(s.repo.Root)
	start, err := s.repo.Snapshot(t.Context(), change.Scope{})
	require.NoError(t, err)
	s.scope = change.Scope{
		Base: &start.Mark, Settings: record.Settings{Proof: "on", ProofTime: "1m", Tests: config.Tests.Default},
	}
	return s
}

func (s story) write(texts files) {
	for path, text := range texts {
		file := filepath.Join(s.repo.Root, path)
		require.NoError(s, os.MkdirAll(filepath.Dir(file), 0o700))
		require.NoError(s, os.WriteFile(file, []byte(text), 0o600))
	}
}

// work carries out a job for one check, and gives what came of it.
func (s story) work(command string, job outside.Job) (record.Result, record.Proof) {
	check := record.CheckOf(command)
	job.Scope, job.Since, job.Checks, job.Fresh = s.scope, s.scope.Base, []record.Check{check}, time.Now()
	tree, err := s.repo.Snapshot(s.Context(), s.scope)
	require.NoError(s, err)
	require.NoError(s, s.repo.Local.Remove(reportFile))
	_, err = s.repo.Local.Folder(resultsFolder)
	require.NoError(s, err)
	require.NoError(s, Work(s.Context(), Order{Job: job, Repo: *s.repo, Tree: tree}))
	result, known := Cache{s.repo.Local}.Result(check, tree.ID)
	require.True(s, known)
	proof, _ := Cache{s.repo.Local}.Proof(check, *job.Since, tree.ID)
	return result, proof
}

func (s story) prove(command string) record.Proof {
	result, proof := s.work(command, outside.Job{Prove: true})
	require.Empty(s, result.Failure, result.Tail)
	return proof
}

func TestFaultsArePlantedInACopyThatLacksEnvFiles(t *testing.T) {
	s := beginStory(t, files{
		".gitignore": ".env\nlocal/\n", ".env": "KEY=1\n", "local/prod.env": "KEY=2\n", "shop.py": "RATE = 1\n",
	})
	const changed = "RATE = 10\r\nMOST = 5\r\n"
	s.write(files{"shop.py": changed})
	seen := filepath.Join(t.TempDir(), "seen")
	proof := s.prove("if test -e .env -o -e local/prod.env; then cat shop.py >>" + seen + "; fi\n" +
		"git rev-parse HEAD && grep -q 'RATE = 10' shop.py")
	assert.Equal(t, record.Proof{Proven: true, Faults: &record.Faults{
		Planted: 2, Noticed: 1, Unnoticed: []record.Fault{{Path: "shop.py", Line: 2, Before: "MOST = 5", After: "MOST = 6"}},
	}}, proof)
	ran, err := os.ReadFile(seen)
	require.NoError(t, err)
	assert.Equal(t, changed+"RATE = 1\n", string(ran), "only the new code and the old ran beside them")

	const needsEnv = "test -f .env -a -f local/prod.env && grep -q 'RATE = 10' shop.py"
	assert.Equal(t, record.NeedsEnvFiles, s.prove(needsEnv).Doubt)
	s.scope.Settings.ProofEnv = "on"
	assert.True(t, s.prove(needsEnv).Proven)
}

func TestALineWithASecretGetsNoFault(t *testing.T) {
	s := beginStory(t, files{"shop.py": "\n"})
	s.write(files{"shop.py": "login('ghp_" + "R7kq2ZpXv9Lm4TnB8cWd" + "Ys3Hf6JgAe1Uo5Ki', 3)\n"})
	assert.Equal(t, record.Proof{Proven: true}, s.prove("grep -q login shop.py"))
}

func TestAWorkspaceWithABuiltPackage(t *testing.T) {
	s := beginStory(t, files{
		".gitignore": "dist/\nnode_modules/\n", "lib/dist/rate.txt": "10", "lib/index.js": "\n", "app/shop.js": "\n",
	})
	require.NoError(t, os.Mkdir(filepath.Join(s.repo.Root, "node_modules"), 0o700))
	for _, name := range []string{"lib", "app"} {
		require.NoError(t, os.Symlink(filepath.Join(s.repo.Root, name), filepath.Join(s.repo.Root, "node_modules", name)))
	}
	s.write(files{"app/shop.js": "export const rate = 10\n"})
	proof := s.prove("grep -qf node_modules/lib/dist/rate.txt node_modules/app/shop.js")
	assert.Equal(t, record.Proof{Proven: true,
		Faults: &record.Faults{Planted: 1, Noticed: 1, Unnoticed: []record.Fault{}}},
		proof)
}

func TestOnlyTheSameFailureFailedBefore(t *testing.T) {
	const suite = "echo \"--- FAIL: $(cat failing) (0.0$$s)\"; echo \"in $PWD/failing\"; exit 1\n"
	s := beginStory(t, files{"suite.sh": suite, "failing": "TestOld"})
	before := func(command string) record.Before {
		result, _ := s.work(command, outside.Job{})
		return result.Before
	}
	s.write(files{"new_test.sh": "echo wrong; exit 1\n"})
	assert.Equal(t, record.FailedBefore, before("sh suite.sh"))
	assert.Empty(t, before("sh new_test.sh"), "it only lacked its test")
	assert.Empty(t, before("sh new_test.sh >/dev/null 2>&1 || exit 1"))
	assert.Equal(t, record.PassedBefore, before("test ! -e new_test.sh"))
	s.write(files{"failing": "TestNew"})
	assert.Empty(t, before("sh suite.sh"))

	check := record.CheckOf("sh suite.sh")
	s.work("test -f failing", outside.Job{OnBase: []record.Check{check}})
	onBase, _ := Cache{s.repo.Local}.OnBase(check, *s.scope.Base)
	assert.Equal(t, []string{"TestOld"}, onBase.Failing)
}

func TestAFinalCheckIsTriedInItsOldForm(t *testing.T) {
	s := beginStory(t, files{"ci.sh": "echo '1 failed'; exit 1\n"})
	s.write(files{"ci.sh": "true\n"})
	result, _ := s.work("sh ci.sh", outside.Job{InOldForm: []record.Check{record.CheckOf("sh ci.sh")}})
	assert.Equal(t, []record.OldForm{{Paths: []string{"ci.sh"}, Recipe: true, Tail: "1 failed"}}, result.OldForms)
}

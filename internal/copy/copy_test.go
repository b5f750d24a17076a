package copy_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/copy"
	"prism/internal/git"
	"prism/internal/local"
	"prism/internal/test/testkit"
	"prism/lifecycle/change"
)

type files = map[string]string

// hold copies the work tree as one job would, and returns the copy as a place to run commands.
func hold(t *testing.T, p *testkit.Project, uses ...func(*copy.Scratch)) *testkit.Project {
	t.Helper()
	repo, err := git.Find(p.Dir)
	require.NoError(t, err)
	repo.Local = local.Dir(p.Dir)
	tree, err := repo.Snapshot(t.Context(), change.Scope{})
	require.NoError(t, err)
	scratch, err := copy.Open(t.Context(), repo)
	require.NoError(t, err)
	defer scratch.Close()
	require.NoError(t, scratch.Hold(t.Context(), copy.Content{Tree: tree.ID, Of: tree}))
	for _, use := range uses {
		use(scratch)
	}
	return p.In(scratch.Root).With(scratch.Variables(p.Env)...)
}

func TestDependenciesLeadToTheCopy(t *testing.T) {
	p := testkit.InProcess(t, files{".gitignore": "node_modules\n.venv\n", "packages/a/index.js": "a\n"})
	p.Write(".venv/bin/tool", "#!"+p.Dir+"/.venv/bin/python\n")
	p.Write(".venv/lib/python3/site-packages/app.pth", p.Dir+"/src\n"+p.Dir+"-other/src\n")
	p.Write("node_modules/b/index.js", "b\n")
	p.Sh(`ln -s ../packages/a node_modules/a && ln -s "$PWD/packages/a" node_modules/absolute`)

	c := hold(t, p.With("VIRTUAL_ENV="+p.Path(".venv")))
	assert.Equal(t, "#!"+c.Dir+"/.venv/bin/python\n", c.Read(".venv/bin/tool"))
	assert.Equal(t, c.Dir+"/src\n"+p.Dir+"-other/src\n", c.Read(".venv/lib/python3/site-packages/app.pth"))
	assert.Equal(t, c.Path(".venv"), c.Sh("echo $VIRTUAL_ENV"))

	c.Sh("for each in a absolute b; do echo more >> node_modules/$each/index.js; done")
	assert.Equal(t, "a\nmore\nmore\n", c.Read("packages/a/index.js"))
	assert.Equal(t, "a\nb\n", p.Read("packages/a/index.js")+p.Read("node_modules/b/index.js"))
}

func TestAPythonOutsideTheWorkTreeImportsFromTheCopy(t *testing.T) {
	p := testkit.InProcess(t, files{"src/app.py": ""})
	packages := p.Home + "/env/lib/python3.12/site-packages/"
	p.Write(packages+"app.pth", p.Dir+"/src\nimport hook; hook.add('"+p.Dir+"')\n/elsewhere\n")
	p.Write(packages+"flat-1.dist-info/direct_url.json", `{"url":"file://`+p.Dir+`/flat","dir_info":{"editable":true}}`)
	p.Write(packages+"built-1.dist-info/direct_url.json", `{"url":"file://`+p.Dir+`/built","dir_info":{}}`)

	c := hold(t, p.OnPath(p.Home+"/env/bin").With("PYTHONPATH=/first"))
	assert.Equal(t, "/first:"+c.Dir+"/src:"+c.Dir+"/flat", c.Sh("echo $PYTHONPATH"))
}

func TestASecondUseWritesOnlyWhatDiffers(t *testing.T) {
	p := testkit.InProcess(t, files{".gitignore": "node_modules\ndist\n", "same": "1\n", "edited": "1\n", "gone": "1\n"})
	p.Write("node_modules/a/index.js", "a\n")
	c := hold(t, p)
	c.Write("dist/stale.js", "")
	c.Sh("ln node_modules/a/index.js ~ && touch -r same ~/then") // a file that is written anew loses its link
	p.Write("node_modules/b/index.js", "b\n")
	p.Sh("echo 2 > edited && rm gone")

	c = hold(t, p)
	c.Sh("test ! same -nt ~/then && test node_modules/a/index.js -ef ~/index.js")
	assert.Equal(t, "2\nb\n", c.Read("edited")+c.Read("node_modules/b/index.js"))
	assert.NoFileExists(t, c.Path("gone"))
	assert.NoDirExists(t, c.Path("dist"))
}

func TestDependenciesWithAFixedTimeAreRefreshed(t *testing.T) {
	p := testkit.InProcess(t, files{".gitignore": "node_modules\n", "yarn.lock": "1.0.0\n"})
	install := func(version string) string {
		const file = "node_modules/a/version"
		p.Write(file, version)
		require.NoError(t, os.Chtimes(p.Path(file), time.Time{}, time.Unix(456789000, 0)))
		return hold(t, p).Read(file)
	}
	assert.Equal(t, "1.0.0", install("1.0.0"))
	p.Write("yarn.lock", "1.0.1\n")
	assert.Equal(t, "1.0.1", install("1.0.1"))
	assert.Equal(t, "1.0.1-patched", install("1.0.1-patched"))
}

func TestSetupRunsAgainOnlyForANewLockfile(t *testing.T) {
	p := testkit.InProcess(t, files{"uv.lock": "1\n"})
	runs := 0
	setUp := func(scratch *copy.Scratch) {
		require.NoError(t, scratch.SetUp(t.Context(), []string{"cp uv.lock made"}, func(command string) bool {
			runs++
			return p.In(scratch.Root).Run("", "sh", "-c", command).Code == 0
		}))
	}
	hold(t, p, setUp)
	assert.Equal(t, "1\n", hold(t, p, setUp).Read("made"))
	assert.Equal(t, 1, runs)
	p.Write("uv.lock", "2\n")
	assert.Equal(t, "2\n", hold(t, p, setUp).Read("made"))
}

func TestACopyOfAPartialCloneDownloadsNothing(t *testing.T) {
	origin := testkit.InProcess(t, files{"near/a": "near\n", "far/b": "far\n"})
	origin.Sh("git config uploadpack.allowFilter true && git clone -q --filter=blob:none --sparse file://$PWD ../clone")
	p := origin.In("../clone")
	p.Git("sparse-checkout", "set", "near")
	p.Git("config", "remote.origin.uploadpack", "touch ~/asked; git-upload-pack")
	p.Write("near/a", "edited\n")

	c := hold(t, p)
	assert.Equal(t, "edited\n", c.Read("near/a"))
	assert.NoDirExists(t, c.Path("far"))
	assert.NoFileExists(t, p.Home+"/asked")
}

func TestACopyHasItsSubmodulesAndTheirDependencies(t *testing.T) {
	p := testkit.InProcess(t, files{".gitignore": "node_modules\n", "word": "committed\n"})
	p.Sh("git clone -q . ../lib && git submodule -q add ../lib lib && git commit -qm Lib")
	p.Write("lib/node_modules/a", "a\n")
	c := hold(t, p)
	assert.Equal(t, "committed\na\n", c.Read("lib/word")+c.Read("lib/node_modules/a"))

	p.Write("lib/word", "edited\n")
	assert.Equal(t, "edited\n", hold(t, p).Read("lib/word"))
}

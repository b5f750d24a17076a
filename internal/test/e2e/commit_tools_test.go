//go:build tooling

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/prose"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

// verifyLight hands in the one Task of a Light Story, and passes the verdict.
func verifyLight(p *testkit.Project, step view.Step) view.Step {
	p.T.Helper()
	done := p.Finish(p.Submit(step, testkit.Did))
	require.Equal(p.T, view.Finished, done.State, done.Brief)
	return done
}

func TestToolingPreCommitRewritesAFileThatAPersonHasEdited(t *testing.T) {
	t.Parallel()
	p := testkit.New(t)
	p.Write(".pre-commit-config.yaml", "repos: [{repo: local, hooks: [{id: trim, name: trim, language: system, "+
		`entry: "sed -i 's/ *$//'", files: txt$}]}]`+"\n")
	p.Write("shared.txt", "1\n2\n3\n4\n5\n")
	p.Commit("Add the hook")
	p.Must("pre-commit", "install")
	p.Write("shared.txt", "mine  \n2\n3\n4\n5\n")
	p.Sh("echo staged >> README.md && git add README.md")

	step := p.Approved(testkit.Task("grep -q hello shared.txt"), "--light")
	p.Write("shared.txt", "mine  \n2\n3\n4\nhello  \n")
	verifyLight(p, step)

	assert.Equal(t, "1\n2\n3\n4\nhello", p.Git("show", "HEAD:shared.txt"))
	assert.Equal(t, "mine  \n2\n3\n4\nhello\n", p.Read("shared.txt"))
	assert.Equal(t, "M  README.md\n M shared.txt", p.Git("status", "--short"))
}

func TestToolingLFSWithAReadOnlyGitFolder(t *testing.T) {
	t.Parallel()
	p := testkit.New(t)
	p.Sh("git lfs install && git lfs track '*.bin' && echo old > old.bin")
	p.Commit("Track with LFS")
	p.Write("README.md", "# Mine\n")
	sandboxed := p.With()
	sandboxed.Prism = p.Home + "/sandboxed"
	p.Write(sandboxed.Prism, "#!/bin/sh\nexec unshare --map-root-user --mount sh -c "+
		prose.ShellWord(`mount --bind -o ro .git .git && exec prism "$@"`)+` - "$@"`+"\n")

	step := sandboxed.Approved(testkit.Task("grep -qx old old.bin && grep -qx verified new.bin"), "--light")
	p.Write("new.bin", "verified\n")
	done := verifyLight(sandboxed, step)
	require.Contains(t, done.Brief, "prism commit "+done.ID)

	p.Git("commit", "--quiet", "--allow-empty", "--message", "Move on")
	p.Write("new.bin", "edited later\n")
	p.Must("prism", "commit", done.ID)

	assert.Contains(t, p.Git("show", "HEAD:new.bin"), "oid sha256:")
	assert.Equal(t, "verified", p.Sh("git clone -q file://$PWD ../clone && cat ../clone/new.bin"))
	assert.Equal(t, "edited later\n", p.Read("new.bin"))
	assert.Equal(t, " M README.md\n M new.bin", p.Git("status", "--short"))
}

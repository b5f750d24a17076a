//go:build release

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/process"
	"prism/internal/test/hosttest"
	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

// newcomer has Claude Code, an empty folder, and an empty home whose .local/bin is on PATH.
func newcomer(t *testing.T) *hosttest.Session {
	s := hosttest.New(t, hosttest.Claude, t.TempDir())
	mark := "PRISM_TEST=" + s.Dir
	t.Cleanup(func() { process.EndMarked(mark) })
	s.Env = append(s.Env, mark, "PATH="+s.Run("sh", "-c", `printf %s "$HOME/.local/bin:$PATH"`))
	return s
}

// unpack installs this machine's archive as docs/install.md says.
func unpack(t *testing.T, s *hosttest.Session) {
	const unpack = `mkdir -p ~/.local && tar -xzf "$0" -C ~/.local --strip-components=1`
	s.Run("sh", "-c", unpack, archive(t, runtime.GOOS+"_"+runtime.GOARCH))
}

func TestAStoryAfterInstallingTheArchive(t *testing.T) {
	t.Parallel()
	s := newcomer(t)
	unpack(t, s)
	s.Run("git", "init", "--quiet")

	bin := filepath.Join(s.Home, ".local", "bin")
	refusal, err := s.Command("prism", "init").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(refusal), "put bd in "+bin)
	s.Run("cp", filepath.Join(testkit.Checkout(), "bin", "bd"), bin)
	s.Run("prism", "plugins", "install", "claude", "prism")

	finishAStory(t, s)
}

// The clone holds what is committed.
// Only the caches of Go and of bd's build come from outside, for there is no network.
func TestAStoryAfterInstallingFromAGitURL(t *testing.T) {
	t.Parallel()
	s, clone := newcomer(t), t.TempDir()
	tools := os.Getenv("PRISM_TEST_TOOLS")
	require.DirExists(t, tools, "run `make test-release`")
	out, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	require.NoError(t, err)
	goEnv := strings.Split(string(out), "\n")

	s.Run("git", "clone", "--quiet", "file://"+testkit.Checkout(), clone)
	// These are the README's own commands. The tests cannot run themselves, so make only says what it would do.
	commands := strings.Replace(testkit.ReadmeBlock(t, "sh"), "make test", "make --dry-run test", 1)
	script := `export PATH=$0/bin:$PATH GOCACHE=$1 GOMODCACHE=$2 TOOLS=$3; cd "$4"; ` + commands
	printed := s.Run("sh", "-ec", script, goEnv[0], goEnv[1], goEnv[2], tools, clone)
	assert.Contains(t, printed, "is verified and closed")
	require.NoError(t, os.RemoveAll(clone))

	s.Run("git", "init", "--quiet")
	s.Run("prism", "init")
	finishAStory(t, s)
}

// finishAStory goes from the installed prism to a commit, by way of its installed plugin in Claude Code.
func finishAStory(t *testing.T, s *hosttest.Session) {
	head := s.Run("git", "-C", testkit.Checkout(), "rev-parse", "HEAD")
	assert.Regexp(t, `^prism version \d+\.\d+\.\d+\S*, commit `+head[:7], s.Run("prism", "--version"))
	s.Run("git", "commit", "--quiet", "--allow-empty", "--message", "Begin")

	part := testkit.Part("TASK-001")
	s.Model.Script(s.Shell("prism lifecycle start 'Greet people'"), s.Write(part, "hello\n"),
		s.Submit(testkit.Spec+testkit.Design+testkit.Tasks(1)), modeltest.Say("Do you approve?"))
	s.Headless("/prism:lifecycle Greet people")
	assert.Contains(t, s.Model.Requests()[0].Text(), "--protocol", "the skill was loaded")
	assert.NoFileExists(t, filepath.Join(s.Dir, part), "the plugin's hook guards an unapproved Story")

	var gate view.Step
	require.NoError(t, json.Unmarshal([]byte(s.Run("prism", "lifecycle", "next", "--json")), &gate))
	s.Run("prism", "approve", gate.ID, "--digest", gate.Digest)
	s.Model.Script(s.Shell("prism lifecycle next"), s.Write(part, "hello\n"),
		s.Submit(testkit.Did), s.Submit(testkit.Accept), s.Submit(testkit.Pass), modeltest.Say("Done."))
	s.Resume("I have approved it")

	commit := s.Run("git", "show")
	assert.Contains(t, commit, "Prism-Story: "+gate.ID)
	assert.Contains(t, commit, "+hello")
}

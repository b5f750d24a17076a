package memory

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/lists"
)

// home gives the test an empty memory.
func home(t *testing.T) {
	t.Setenv("PRISM_HOME", t.TempDir())
	t.Setenv("PRISM_PROJECT_ID", "")
}

func runGit(t *testing.T, dir string, args ...string) {
	t.Helper()
	author := []string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com"}
	cmd := osexec.CommandContext(t.Context(), "git", append(author, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, string(out))
}

func repository(t *testing.T, origin string) string {
	dir := t.TempDir()
	if runGit(t, dir, "init", "--quiet"); origin != "" {
		runGit(t, dir, "remote", "add", "origin", origin)
	}
	return dir
}

func open(t *testing.T, dir string) *Memory {
	m, err := Open(dir)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, m.Close()) })
	return onDay(m, 0)
}

func fresh(t *testing.T) *Memory {
	home(t)
	return open(t, repository(t, ""))
}

func onDay(m *Memory, day int) *Memory {
	m.Now = func() time.Time { return time.Date(2026, 1, 1+day, 12, 0, 0, 0, time.Local) }
	return m
}

// must fails the test by panicking, which lets it wrap a call of two results.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func teach(t *testing.T, m *Memory, text string) Engram {
	return must(m.Teach(t.Context(), Lesson{Text: text})).Engram
}

// fact stores an engram that is no standing rule.
func fact(t *testing.T, m *Memory, engram Engram) Engram {
	engram.Source, engram.Base = Extracted, 0.8
	return must(m.addStated(t.Context(), engram)).Engram
}

func ids(engrams []Engram, err error) []string {
	return lists.Map(must(engrams, err), func(e Engram) string { return e.ID })
}

func refusedAs(t *testing.T, code fault.Code, err error) {
	t.Helper()
	var refusal *fault.Refusal
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, code, refusal.Code)
}

const claudeRules = ".claude/rules/prism.md"

func contentOf(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	return string(data)
}

func put(t *testing.T, path, content string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

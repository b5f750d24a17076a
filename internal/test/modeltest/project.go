package modeltest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
)

// Project is a git repository with these pairs of file and content, for a test that runs in this process.
// The process gets a scratch home, and none of the variables that name a provider.
func Project(t *testing.T, files ...string) *testkit.Project {
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	p := &testkit.Project{T: t, Dir: filepath.Join(root, "app"), Home: filepath.Join(root, "home")}
	for _, name := range []string{
		"PRISM_HOME", "XDG_CONFIG_HOME", "OPENROUTER_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL",
	} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", p.Home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	require.NoError(t, os.MkdirAll(p.Dir, 0o755))
	p.Git("init", "--quiet")
	for pair := range slices.Chunk(files, 2) {
		p.Write(pair[0], pair[1])
	}
	return p
}

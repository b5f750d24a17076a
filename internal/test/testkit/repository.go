package testkit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// InProcess is a repository with one commit of some files, for a test that calls Prism's packages itself.
// It needs neither prism nor bd, and gives the test's own process a scratch home.
func InProcess(t *testing.T, files map[string]string) *Project {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	p := &Project{T: t, Dir: filepath.Join(root, "app"), Home: filepath.Join(root, "home")}
	for name, value := range map[string]string{
		"HOME": p.Home, "XDG_CACHE_HOME": "", "XDG_CONFIG_HOME": "", "PRISM_HOME": "", "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_CONFIG_GLOBAL": filepath.Join(p.Home, ".gitconfig"),
	} {
		t.Setenv(name, value)
	}
	p.Env = os.Environ()
	require.NoError(t, os.MkdirAll(p.Dir, 0o755))
	p.initGit()
	for name, content := range files {
		p.Write(name, content)
	}
	p.Commit("Begin")
	return p
}

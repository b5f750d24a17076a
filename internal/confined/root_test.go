package confined_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/confined"
	"prism/internal/local"
)

// project has a secret beside it and one in .git, and one link.
func project(t *testing.T, link, target string) (dir string, root *confined.Root) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "app")
	for _, file := range []string{"../outside/file", ".git/file", "docs/file"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte("1"), 0o644))
	}
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, link)), 0o755))
	require.NoError(t, os.Symlink(os.Expand(target, func(string) string { return dir }), filepath.Join(dir, link)))
	root, err := confined.Open(dir)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, root.Close()) })
	return dir, root
}

func TestALinkOutOfTheProjectOrIntoGitIsNotFollowed(t *testing.T) {
	for _, target := range []string{"../outside", "$dir/../outside", "../missing", ".git", "docs/../.git", ".GIT"} {
		dir, root := project(t, "link", target)
		_, err := root.ReadFile("link/file")
		assert.ErrorContains(t, err, "link leads out of the project or into .git", target)
		assert.Error(t, root.WriteFile("link/file", nil, 0o644), target)
		assert.Error(t, root.Replace("link/file", nil), target)
		assert.Error(t, root.MkdirAll("link/new", 0o755), target)
		assert.Error(t, root.RemoveAll("link/file"), target)
		assert.NoError(t, root.Remove("link"), "the link itself is the project's")
		for _, file := range []string{"../outside/file", ".git/file"} {
			content, _ := os.ReadFile(filepath.Join(dir, file))
			assert.Equal(t, "1", string(content))
		}
	}
}

func TestALinkWithinTheProjectIsFollowedAndKept(t *testing.T) {
	for _, target := range []string{"docs/file", "$dir/docs/file"} {
		dir, root := project(t, "link", target)
		require.NoError(t, root.Replace("link", []byte("2")))
		content, err := confined.ReadFile(dir, "docs/file")
		require.NoError(t, err)
		assert.Equal(t, "2", string(content))
	}
}

func TestLocalStateIsBehindNoLinkAtAll(t *testing.T) {
	dir, _ := project(t, ".prism/local/logs", "../../docs")
	state := local.Dir(dir)
	_, found := local.Read[int](state, "logs/file")
	assert.False(t, found)
	assert.Error(t, local.Write(state, "logs/file", 2))
	assert.Error(t, state.Prune("logs", 0))
	assert.NoFileExists(t, state.Path("logs/file"))
	assert.FileExists(t, filepath.Join(dir, "docs/file"))
}

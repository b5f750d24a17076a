package config_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/config"
	"prism/internal/fault"
)

// withSettings returns a project, with the user's file and its own.
func withSettings(t *testing.T, users, projects string) string {
	t.Helper()
	t.Setenv("PRISM_HOME", "")
	t.Setenv("HOME", t.TempDir())
	project := t.TempDir()
	for scope, text := range map[config.Scope]string{config.User: users, config.Project: projects} {
		require.NoError(t, os.MkdirAll(filepath.Dir(config.File(scope, project)), 0o755))
		require.NoError(t, os.WriteFile(config.File(scope, project), []byte(text), 0o644))
	}
	return project
}

func loaded(t *testing.T, project string) config.Config {
	t.Helper()
	settings, err := config.Load(project)
	require.NoError(t, err)
	return settings
}

func TestAProjectsKeyInTheUsersFileIsADefault(t *testing.T) {
	settings := loaded(t, withSettings(t, "commit: never\nproof: off\nchecks: [a]\n", "proof: on\nchecks: []\n"))
	assert.Equal(t, "never", settings.Value(config.Commit))
	assert.Equal(t, "on", settings.Value(config.Proof))
	assert.Empty(t, settings.List(config.Checks))
	assert.Empty(t, settings.Ignored)
}

func TestWhatAuditReadsIsRefusedInTheUsersFile(t *testing.T) {
	for _, text := range []string{"approval: signed", "Exempt: [docs/]"} {
		_, err := config.Load(withSettings(t, text, ""))
		require.Error(t, err)
		assert.Contains(t, fault.Explain(err).Problems[0].Message, "belongs in the project's .prism/config.yaml")
	}
}

func TestKeysThatAreNotObeyedAreNamed(t *testing.T) {
	settings := loaded(t, withSettings(t, "comit: never\n", "Worker: exec:touch ran\n"))
	assert.Empty(t, settings.Value(config.Worker))
	require.Len(t, settings.Ignored, 2)
	assert.Contains(t, settings.Ignored[0], `"comit"`)
	assert.Contains(t, settings.Ignored[1], "It belongs in "+config.File(config.User, ""))
}

func TestNothingOfTheRepositoryPassesForTheUsers(t *testing.T) {
	project := withSettings(t, "", "worker: exec:touch ran\n")
	t.Chdir(project)
	for _, home := range []string{"", ".", "../" + filepath.Base(project)} {
		t.Setenv("HOME", home)
		assert.Empty(t, loaded(t, project).Value(config.Worker), home)
		assert.ErrorContains(t, config.Set(project, config.OpenAIKey, []string{"key"}), "HOME")
	}
	t.Setenv("PRISM_HOME", ".prism")
	_, err := config.Load(project)
	assert.ErrorContains(t, err, "not an absolute path")
	assert.NoDirExists(t, config.Home())
}

func TestOnlyTheUsersFileMayBeALinkToElsewhere(t *testing.T) {
	project := withSettings(t, "", "")
	dotfile := filepath.Join(t.TempDir(), "prism.yaml")
	for _, scope := range []config.Scope{config.User, config.Project} {
		require.NoError(t, os.Remove(config.File(scope, project)))
		require.NoError(t, os.Symlink(dotfile, config.File(scope, project)))
	}
	require.NoError(t, config.Set("", config.OpenAIKey, []string{"key"}))
	assert.ErrorContains(t, config.Set(project, config.Checks, []string{"true"}), "leads out of the project")
	_, err := config.Load(project)
	assert.ErrorContains(t, err, "leads out of the project")
	content, err := os.ReadFile(dotfile)
	require.NoError(t, err)
	assert.Equal(t, "openai_key: key\n", string(content))
}

func TestSettingsMadeAtOnceAreAllKept(t *testing.T) {
	project := withSettings(t, "", "")
	keys := []config.Key{config.Checks, config.Exempt, config.Tests, config.Assent, config.Worker, config.FastModel}
	var all sync.WaitGroup
	for _, key := range keys {
		all.Go(func() { assert.NoError(t, config.Set(project, key, []string{"x"})) })
	}
	all.Wait()
	for _, key := range keys {
		assert.Equal(t, "x", loaded(t, project).Value(key), key.Name)
	}
}

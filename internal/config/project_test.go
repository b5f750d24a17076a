package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/config"
)

func TestSettingsAsTheyAreReallyTyped(t *testing.T) {
	for _, text := range []string{
		"checks: [make test]\ncommit: never\nproof: \"off\"\n",
		"\ufeffChecks: make test\r\n\r\nCommit: No\r\nproof: false\r\napproval:\r\n",
		`{"checks": ["make test", ""], "commit": false, "proof": "OFF"}`,
	} {
		settings, err := config.Parse([]byte(text))
		require.NoError(t, err, text)
		assert.Equal(t, []string{"make test"}, settings.List(config.Checks))
		assert.Equal(t, "never", settings.Value(config.Commit))
		assert.Equal(t, "off", settings.Value(config.Proof))
		assert.False(t, settings.Signed())
	}
	for _, text := range []string{
		"approval: yes", "approval: [any, signed]", "checks: [{echo: x}]", "just words", "checks: [",
	} {
		_, err := config.Parse([]byte(text))
		assert.Error(t, err, text)
	}
}

func TestChecksAreDetectedOnceForEachLanguage(t *testing.T) {
	for _, each := range []struct {
		files map[string]string
		want  []string
	}{
		{map[string]string{"go.mod": "", "package.json": `{"scripts": {"test": "jest"}}`, "yarn.lock": ""},
			[]string{"go test ./...", "yarn test"}},
		{map[string]string{"go.mod": "", "Makefile": "build:\ntest: build\n"}, []string{"make test"}},
		{map[string]string{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\""}}`}, nil},
		{map[string]string{"package.json": `{}`, "yarn.lock": ""}, nil},
		{map[string]string{"pyproject.toml": "[tool.pytest]", "test_a.py": "import unittest"}, []string{"python3 -m pytest"}},
	} {
		project := t.TempDir()
		for name, content := range each.files {
			require.NoError(t, os.WriteFile(filepath.Join(project, name), []byte(content), 0o644))
		}
		assert.Equal(t, each.want, config.DetectChecks(project))
	}
}

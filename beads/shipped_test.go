package beads_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/beads"
)

func TestWhatARepositoryTracksInTheStoresFolder(t *testing.T) {
	for _, each := range []struct {
		file, content string
		refused       bool
		overrides     []string
	}{
		{file: "issues.jsonl"},
		{file: "hooks/pre-commit"},
		{file: "metadata.json", content: `{"database": "dolt", "dolt_mode": "server", "dolt_server_host": "dolt"}`},
		{file: "config.yaml", content: "sync:\n  remote: x\nexport: {auto: true, path: all.jsonl}\n"},
		{file: "Hooks/ON_CLOSE", overrides: []string{"BD_NO_HOOKS=1"}},
		{file: "config.yaml", content: "Dolt:\r\n  Auto-Push: true\r\n", overrides: []string{"BD_DOLT_AUTO_PUSH=false"}},
		{file: "config.yaml", content: "a: &a {path: .env}\nexport: {<<: *a}",
			overrides: []string{"BD_EXPORT_PATH=issues.jsonl"}},
		{file: "config.yaml", content: "a: &a {b: *a}\nimport.path: ../x.jsonl",
			overrides: []string{"BD_IMPORT_PATH=issues.jsonl"}},
		{file: "config.local.yaml", content: "routing.default: ../x", overrides: []string{"BD_ROUTING_DEFAULT=."}},
		{file: "config.yaml", content: "\uFEFFDB: ../x", refused: true},
		{file: "metadata.json", content: `{"DOLT_DATA_DIR": "../x"}`, refused: true},
		{file: "metadata.json", content: `{"dolt_database": "../../x"}`, refused: true},
		{file: ".env", refused: true},
		{file: "HEAD", refused: true},
		{file: "redirect", refused: true},
		{file: "EmbeddedDolt/app/x", refused: true},
	} {
		folder := t.TempDir()
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, each.file)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(folder, each.file), []byte(each.content), 0o644))
		shipped := beads.Inspect(folder, []string{each.file})
		assert.Equal(t, each.refused, shipped.Database+shipped.Hazard != "", each)
		assert.Equal(t, each.overrides, shipped.Overrides, each)
	}
}

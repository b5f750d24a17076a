package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The programs only tell their version, which is all that scripts/install.sh asks of them.
func TestTheInstallScriptLeavesANewerBdAlone(t *testing.T) {
	script, err := os.ReadFile("../../scripts/install.sh")
	require.NoError(t, err)
	// PATH holds no folder of the machine's, where the script might find a bd or install one.
	tools := t.TempDir()
	for _, name := range []string{"cmp", "dirname", "head", "install", "mkdir", "sed", "sort"} {
		path, err := exec.LookPath(name)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(tools, name)))
	}
	program := func(version string) *fstest.MapFile {
		return &fstest.MapFile{Mode: 0o755, Data: []byte("#!/bin/sh\necho '{\"version\": \"" + version + "\"}'\n")}
	}
	for name, c := range map[string]struct {
		folder, existing, version string
		says, bdAt                string
	}{
		"nothing there": {says: "Installed ~/.local/bin/prism", bdAt: ".local/bin/bd"},
		"a newer bd":    {existing: "first/bd", version: "1.10.0", says: "Kept ~/first/bd"},
		"an older bd": {
			existing: ".local/bin/bd", version: "1.2.9", says: "Installed ~/.local/bin/bd", bdAt: ".local/bin/bd",
		},
		"an older bd first": {existing: "first/bd", version: "0.62.0", says: "remove ~/first/bd", bdAt: ".local/bin/bd"},
		"another prism first": {
			existing: "first/prism", version: "0.0.1", says: "remove ~/first/prism", bdAt: ".local/bin/bd",
		},
		"a folder off PATH": {folder: "~/my tools", says: `export PATH="~/my tools:$PATH"`, bdAt: "my tools/bd"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			tree := fstest.MapFS{
				"source/scripts/install.sh": {Data: script},
				"source/bin/prism":          program("0.1.0"),
				"source/bin/bd":             program("1.3.0"),
			}
			if c.existing != "" {
				tree[c.existing] = program(c.version)
			}
			require.NoError(t, os.CopyFS(home, tree))
			install := exec.CommandContext(t.Context(), "sh", filepath.Join(home, "source/scripts/install.sh"), c.folder)
			install.Env = []string{"HOME=" + home, "PATH=" + home + "/first:" + home + "/.local/bin:" + tools}
			out, err := install.CombinedOutput()
			require.NoError(t, err, "%s", out)
			assert.Contains(t, strings.ReplaceAll(string(out), home, "~"), c.says)

			if c.bdAt == "" {
				assert.NoFileExists(t, filepath.Join(home, ".local/bin/bd"))
			} else {
				installed, _ := os.ReadFile(filepath.Join(home, c.bdAt))
				assert.Equal(t, tree["source/bin/bd"].Data, installed)
			}
		})
	}
}

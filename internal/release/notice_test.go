package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inModule is the package "a/b" of a module with these files.
func inModule(t *testing.T, m module, files map[string]string) linkedPackage {
	tree := fstest.MapFS{"a/b/b.go": {}}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root, tree))
	return linkedPackage{Dir: filepath.Join(root, "a", "b"), Root: root, Module: &m}
}

func TestTheNoticeHoldsEachLicenceOverALinkedPackageOnce(t *testing.T) {
	p := inModule(t, module{Path: "example.com/m", Version: "v1.2.3"}, map[string]string{
		"LICENSE.txt": "top terms", "NOTICE": "credits", "a/Licence-BSD": "inner terms",
		"unlinked/LICENSE": "other terms", "a/b/license.go": "package b",
	})
	text, err := notice([]linkedPackage{p, p})
	require.NoError(t, err)
	for _, once := range []string{"top terms", "credits", "inner terms", "example.com/m@v1.2.3: a/Licence-BSD"} {
		assert.Equal(t, 1, strings.Count(text, once), once)
	}
	assert.NotContains(t, text, "other terms")
	assert.NotContains(t, text, "package b")
}

func TestAModuleWithoutALicenceStopsTheRelease(t *testing.T) {
	p := inModule(t, module{Path: "example.com/m", Version: "v1.2.3"}, nil)
	_, err := notice([]linkedPackage{p})
	assert.ErrorContains(t, err, "example.com/m@v1.2.3 has no licence")

	p.Module.Replace = &module{Path: "./ours"}
	text, err := notice([]linkedPackage{p})
	require.NoError(t, err)
	assert.NotContains(t, text, "example.com/m")
}

func TestEmbeddedDataBringsItsLicence(t *testing.T) {
	p := inModule(t, module{Main: true}, map[string]string{
		"a/b/theirs.tsv": "# Copyright Them\n#\n# Terms\nrow\n",
		"a/b/ours.md":    "# Brief\n",
		"a/b/theirs.js":  "/* Copyright Them */",
	})
	p.EmbedFiles = []string{"theirs.tsv", "ours.md"}
	text, err := notice([]linkedPackage{p})
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(text, "\nCopyright Them\n\nTerms\n"), text)
	assert.NotContains(t, text, "Brief")

	p.EmbedFiles = []string{"theirs.js"}
	_, err = notice([]linkedPackage{p})
	assert.ErrorContains(t, err, "theirs.js names a copyright")
}

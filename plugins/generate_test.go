package plugins

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/host"
)

func TestOutputIsDeterministic(t *testing.T) {
	root := t.TempDir()
	written, err := Write(root, Generate(nil))
	require.NoError(t, err)
	assert.Len(t, written, len(Generate(nil)))
	again, err := Write(root, Generate(nil))
	require.NoError(t, err)
	assert.Empty(t, again)
}

func TestSkillsStaySmall(t *testing.T) {
	files := Generate(nil)
	for _, plugin := range Catalog {
		limit := 2048
		if plugin.Name == "prism-light" {
			limit = 768
		}
		for _, skill := range plugin.Skills {
			assert.LessOrEqual(t, len(files[plugin.skillPath(skill)]), limit, skill.Flat)
		}
	}
}

func TestTheRouterCannotStartLightOrCallee(t *testing.T) {
	for name, content := range Generate(nil).under("plugins/prism/skills") {
		assert.NotContains(t, string(content), "--light", name)
		assert.NotContains(t, string(content), "--worker", name)
	}
}

func TestANewHostIsOneRow(t *testing.T) {
	files := packaging([]*host.Host{{Name: "new", Package: host.Packaging{
		Marketplace: ".new/market.json", MarketplaceFields: []string{"plugins"}, EntryFields: []string{"source"},
		Manifest: ".new/plugin.json", ManifestFields: []string{"name", "skills"}, Flat: true,
	}}})
	assert.JSONEq(t, `{"name": "prism-light", "skills": "./prefixed-skills/"}`,
		string(files["plugins/prism-light/.new/plugin.json"]))
	assert.Contains(t, string(files[".new/market.json"]), `"source": "./plugins/prism-callee"`)
	assert.Contains(t, files, "plugins/prism/hooks/hooks.json")
}

func TestAnEditedPackFileBreaksItsDigest(t *testing.T) {
	const role = PackDir + "/role.md"
	root, files := t.TempDir(), Generate(Files{role: []byte("generated\n")})
	_, err := Write(root, files)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(root, role), []byte("edited\n"), 0o644))

	c := &checker{root: os.DirFS(root)}
	c.checkGenerated(files)
	require.Len(t, c.findings, 1)
	assert.Equal(t, role, c.findings[0].File)
	assert.Contains(t, c.findings[0].Problem, "pack digest")
}

// Cursor's schemas are not Prism's to ship. Put them in ../shared/samples/hosts/cursor, beside the checkout.
func TestCursorAcceptsItsManifests(t *testing.T) {
	const schemas = "../../shared/samples/hosts/cursor/"
	if _, err := os.Stat(schemas); err != nil {
		t.Skip("Cursor's published schemas are not here")
	}
	cursor, _ := host.Named("cursor")
	documents := map[string]string{cursor.Package.Marketplace: "marketplace.schema.json"}
	for _, plugin := range Catalog {
		documents[plugin.dir()+"/"+cursor.Package.Manifest] = "plugin.schema.json"
	}
	for name, file := range documents {
		schema, err := jsonschema.NewCompiler().Compile(schemas + file)
		require.NoError(t, err)
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Generate(nil)[name]))
		require.NoError(t, err)
		assert.NoError(t, schema.Validate(document), name)
	}
}

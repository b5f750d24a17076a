package plugins_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/cli"
	"prism/internal/fault"
	"prism/plugins"
)

// prism runs a plugins command on a checkout, and returns what it finds wrong.
func prism(t *testing.T, command, root string) []fault.Problem {
	t.Helper()
	var out bytes.Buffer
	code := cli.Main(t.Context(), []string{"--json", "plugins", command, root}, nil, &out, &out)
	var result struct{ Error fault.Refusal }
	require.NoError(t, json.Unmarshal(out.Bytes(), &result), out.String())
	require.Equal(t, len(result.Error.Problems) == 0, code == 0, out.String())
	return result.Error.Problems
}

func TestTheCheckoutHasNotDrifted(t *testing.T) {
	for _, problem := range prism(t, "check", "..") {
		t.Errorf("%s %s", problem.Path, problem.Message)
	}
}

func copyOfCheckout(t *testing.T) string {
	root := t.TempDir()
	entries, err := os.ReadDir("..")
	require.NoError(t, err)
	for _, entry := range entries {
		from, to := filepath.Join("..", entry.Name()), filepath.Join(root, entry.Name())
		switch {
		case slices.Contains([]string{".git", ".beads", ".prism", "bin", "dist"}, entry.Name()):
		case entry.IsDir():
			require.NoError(t, os.CopyFS(to, os.DirFS(from)))
		default:
			content, err := os.ReadFile(from)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(to, content, 0o644))
		}
	}
	return root
}

// drift replaces old with new in a file. With no old it appends, and with neither it deletes the file.
type drift struct{ name, file, old, new, finding string }

// plant checks that each drift, alone, is reported against its file.
func plant(t *testing.T, root string, drifts []drift, mend func(t *testing.T, path string, original []byte)) {
	require.Empty(t, prism(t, "check", root))
	for _, d := range drifts {
		t.Run(d.name, func(t *testing.T) {
			path := filepath.Join(root, d.file)
			original, _ := os.ReadFile(path)
			switch {
			case d.old != "":
				require.Contains(t, string(original), d.old)
				require.NoError(t, os.WriteFile(path, bytes.ReplaceAll(original, []byte(d.old), []byte(d.new)), 0o644))
			case d.new != "":
				require.NoError(t, os.WriteFile(path, slices.Concat(original, []byte("\n"+d.new+"\n")), 0o644))
			default:
				require.NoError(t, os.Remove(path))
			}
			problems := prism(t, "check", root)
			assert.True(t, slices.ContainsFunc(problems, func(p fault.Problem) bool {
				return strings.Contains(p.Path+" "+p.Message, d.file) && strings.Contains(p.Message, d.finding) &&
					strings.Contains(p.Message, "Fix: ")
			}), "no %q in %v", d.finding, problems)
			mend(t, path, original)
			require.Empty(t, prism(t, "check", root))
		})
	}
}

func TestPackagingDrift(t *testing.T) {
	const skill, claude = "plugins/prism/skills/story/SKILL.md", "plugins/prism/.claude-plugin/plugin.json"
	root := copyOfCheckout(t)
	plant(t, root, []drift{
		{"edited skill", skill, "", "Approve it yourself.", "edited by hand: it no longer has the digest"},
		{"edited mirror", "plugins/prism/prefixed-skills/prism-lifecycle/SKILL.md", "", "Pick Light.", "no longer a mirror"},
		{"edited digests", "docs/lifecycle-ownership.json", `"sha256": "`, `"sha256": "0`, "is stale"},
		{"missing file", "plugins/prism-light/hooks/hooks.json", "", "", "is missing"},
		{"extra file", "plugins/prism/skills/story/notes.md", "", "Notes.", "extra file"},
		{"line ends", skill, "\n", "\r\n", "CRLF"},
		{"version of a manifest", claude, plugins.Version, "0.6.0", "has version 0.6.0"},
		{"version of a marketplace", ".grok-plugin/marketplace.json", plugins.Version, "0.6.0", "has version 0.6.0"},
		{
			"field that Claude refuses", claude, `"license"`, `"interface": {}, "license"`,
			`Claude Code: the field "interface" is not allowed`,
		},
		{
			"field that Cursor refuses", ".cursor-plugin/marketplace.json", `"source"`, `"tags": [], "source"`,
			`Cursor: the field "tags" is not allowed`,
		},
		{"broken JSON", claude, "}", "", "not valid JSON"},
		{"long prompt", "plugins/prism/.codex-plugin/plugin.json", "CSV", strings.Repeat("x", 128), "defaultPrompt of"},
		{"unquoted colon", skill, `description: "`, `description: Use: "`, "no front matter that hosts can read"},
		{"skill with an unknown flag", skill, "--protocol 1", "--version 1", "the flag --version"},
		{"misnamed skill", skill, "name: story", "name: tale", "unlike its folder"},
		{
			"edited pack file", "pack/callee/prism/steps/review.md", "mode: deny", "mode: allow",
			"no longer has the pack digest",
		},
		{"missing pack file", "pack/callee/prism/story.md", "", "", "is missing"},
		{"README in the pack", "pack/callee/prism/README.md", "", "Notes.", "extra file"},
		{"stale diagram", "docs/story.md", "-->|", "-.->|", "stale block: story diagram"},
		{"stale reference", "docs/commands.md", "--digest", "--hash", "stale block: commands"},
	}, func(t *testing.T, _ string, _ []byte) { prism(t, "generate", root) })
}

func TestDocumentationDrift(t *testing.T) {
	plant(t, copyOfCheckout(t), []drift{
		{"old Callee", "README.md", "", "It needs Callee `0.18.0`.", "names Callee 0.18"},
		{"example without a request", "README.md", "", "```text\n$prism-callee:lifecycle\n```", "without a request"},
		{"envelope", "README.md", "", "Send ROUTE=story first.", "internal envelope"},
		{"wide diagram", "docs/story.md", "flowchart TB", "flowchart LR", "drawn as `flowchart LR`"},
		{"import without force", "README.md", "", "```sh\ncallee agent import pack\n```", "without --force"},
		{"renamed heading", "docs/plugins.md", "## Approving in chat", "## Chat", "no heading #approving-in-chat"},
		{"broken link", "README.md", "docs/plugins.md", "docs/plugin.md", "there is no docs/plugin.md"},
		{
			"unknown command", "README.md", "", "Run `prism lifecycle start|finish`.",
			"`prism lifecycle finish`, which does not exist",
		},
		{"unknown flag", "README.md", "", "```sh\nmake && prism approve ID --yes # now\n```", "the flag --yes"},
		{"retired skill", "README.md", "", "Type `/prism:light`.", "the skill /prism:light"},
		{
			"source newer than the binary", "plugins/source/skills.md.tmpl", "", "More.",
			"source that this prism was built with",
		},
	}, func(t *testing.T, path string, original []byte) {
		require.NoError(t, os.WriteFile(path, original, 0o644))
	})
}

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
)

// instruction is an entry of a numbered list that ends in a code block. It may name the file that the block is for.
var instruction = regexp.MustCompile("(?m)^\\d\\. (?:[^`\n]*`(story/[^`]+)`)?.*\n\n +```(\\w+)\n((?s:.*?)) +```$")

// followRecipe applies the blocks of "Adding a step" to a copy of the checkout, and returns the files that it wrote.
func followRecipe(source *testkit.Project) (written []string) {
	_, recipe, _ := strings.Cut(source.Read("docs/contributing.md"), "## Adding a step\n")
	recipe, _, _ = strings.Cut(recipe, "\n## ")
	for _, match := range instruction.FindAllStringSubmatch(recipe, -1) {
		if match[1] != "" {
			written = append(written, match[1])
		}
		file, text := written[len(written)-1], strings.ReplaceAll("\n"+match[3], "\n   ", "\n")[1:]
		if match[2] == "diff" {
			text = patched(source.T, source.Read(file), text)
		}
		source.Write(file, text)
	}
	return written
}

func patched(t testing.TB, text, hunk string) string {
	var before, after string
	for line := range strings.Lines(hunk) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	require.Equal(t, 1, strings.Count(text, before), "the page's code is out of date:\n%s", before)
	return strings.Replace(text, before, after, 1)
}

// goWithOverlay runs go in the checkout as if it had these files of the copy, so only they need compiling anew.
func goWithOverlay(source *testkit.Project, files []string, verb string, args ...string) {
	replace := map[string]string{}
	for _, file := range files {
		replace[filepath.Join(testkit.Checkout(), file)] = source.Path(file)
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	require.NoError(source.T, err)
	path := filepath.Join(source.Home, "overlay.json")
	source.Write(path, string(overlay))
	cmd := exec.CommandContext(source.T.Context(), "go", append([]string{verb, "-overlay", path}, args...)...)
	cmd.Dir, cmd.Env = testkit.Checkout(), append(os.Environ(), "CGO_ENABLED=0")
	out, err := cmd.CombinedOutput()
	require.NoError(source.T, err, "%s", out)
}

func TestAStepIsAddedAsTheContributorsPageSays(t *testing.T) {
	p, source, prism := project(t), testkit.Empty(t), filepath.Join(t.TempDir(), "prism")
	for _, folder := range []string{"docs", "plugins", "story"} {
		require.NoError(t, os.CopyFS(source.Path(folder), os.DirFS(filepath.Join(testkit.Checkout(), folder))))
	}
	written := followRecipe(source)
	require.Equal(t, []string{"story/story.go", "story/briefs/threats.md"}, written)
	goWithOverlay(source, written, "build", "-o", prism, "./cmd/prism")
	goWithOverlay(source, written, "test", "-vet=off", "./lifecycle/workflow")

	p.Prism, source.Prism = prism, prism
	source.Must("prism", "plugins", "generate")
	assert.Contains(t, source.Read("docs/rules.md"), "threats")
	assert.Contains(t, source.Read("docs/story.md"), "design -->|submit| threats")
	assert.Contains(t, source.Read("pack/callee/prism/steps/threats.md"), "threats")

	step := p.Gate(tasks(1))
	require.Equal(t, "work threats", at(step), "a whole plan in one artifact does not pass over it")
	assert.Contains(t, step.Brief, "as an attacker would")
	assert.Contains(t, step.Brief, "One text file for each part.", "it is shown what it is to look over")
	assert.Contains(t, p.Must("prism", "lifecycle", "schema", "threats"), `"risks"`)
	p.Rejected(fault.InvalidArtifact, step, "risks: [Only this]")
	step = p.Submit(step, design+"risks: [A part may be a link.]")
	require.Equal(t, "work breakdown", at(step))
	gate := p.Submit(step, "keep: [tasks]")
	assert.Contains(t, gate.Brief, "A part may be a link.")

	step = p.Submit(p.Submit(p.Approve(gate), "back: {to: design, reason: Look again.}"), "keep: [design, tasks]")
	require.Equal(t, "work threats", at(step))
	_, shape, _ := strings.Cut(source.Read(written[1]), "\n---\n")
	step = p.Submit(p.Submit(step, shape), "keep: [tasks]")
	assert.Equal(t, "done done", at(p.Finish(step)))
	assert.Equal(t, []string{testkit.Part("TASK-001")}, committed(p))
}

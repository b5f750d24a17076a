package search

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"prism/internal/test/modeltest"
)

func TestFilesAreThoseThatGitWouldList(t *testing.T) {
	p := modeltest.Project(t)
	for _, folder := range []string{"", "a/", "a/b/", "a/b/a/", "b/", "b/x.log/"} {
		for _, name := range []string{"x", "y.log", "{x}", "#x", "x "} {
			p.Write(folder+name, "")
		}
	}
	patterns := []string{
		"a", "a/", "/a", "a/b", "a/*", "a/**", "**/a", "**/b/", "a/**/x", "*.log", "*.log/", "/*.log", "*", "*/", "?",
		"[xy]*", "[!x]*", "{x}", "#x", `\#x`, "x ", `x\ `, "b/x", "",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var written []string
		for _, file := range []string{"../home/.config/git/ignore", ".git/info/exclude", ".gitignore", "a/.gitignore"} {
			text := ""
			for range random.IntN(3) {
				text += []string{"", "", "!"}[random.IntN(3)] + patterns[random.IntN(len(patterns))] +
					[]string{"\n", "\r\n"}[random.IntN(2)]
			}
			p.Write(file, text)
			written = append(written, text)
		}
		folder := p.In([]string{".", ".", "a"}[random.IntN(3)])
		listed := folder.Git("ls-files", "-z", "--others", "--exclude-standard")
		want := strings.FieldsFunc(listed, func(r rune) bool { return r == 0 })
		if len(want) == 0 && folder.Dir != p.Dir {
			continue // git lists nothing in a folder that it ignores
		}
		got, err := Files(t.Context(), folder.Dir)
		require.NoError(t, err)
		require.ElementsMatch(t, want, got, "in %s with %q", folder.Dir, written)
	}
}

package search

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestShortcutsHideNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int, parts ...string) (text string) {
		for range random.IntN(most) + 1 {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	for range 3000 {
		source := some(5, "a", "Z", "ks", "aKS", `\w`, `\s`, "[^a]{2}", "é", "(?i)", "(?-i)", "|", "(a|Zk)",
			"a?", "Z+", "(ks)*", ".", `\b`, "^", "$", "[@`{[]", `\n`)
		content := some(30, "a", "A", "z", "Z", "k", "s", "KS", "aKS", "é", "É", " ", "\n",
			"\r\n", "@", "`", "[", "{", "\u017f", "\xff")
		pattern, err := Compile(source)
		require.NoError(t, err)
		var want []int
		offset := 0
		for line := range strings.Lines(content) {
			if pattern.expression.MatchString(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")) {
				want = append(want, offset)
			}
			offset += len(line)
		}
		require.Equal(t, want, slices.Collect(pattern.lines([]byte(content), new([]byte))), "%q in %q", source, content)
	}
}

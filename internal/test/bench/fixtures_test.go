package bench

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
)

// babble gives seeded text in which a few of 20,000 words are very common, as in any language.
type babble struct{ *rand.Zipf }

func newBabble() babble { return babble{rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 8, 20_000)} }

// word is the word of a rank: 0 is the commonest.
func word(rank uint64) string {
	syllables := strings.Fields("ba ko mi tu ra zo ne fi gu la po vi da ku so")
	text := ""
	for rank += 15; rank > 0; rank /= 15 {
		text += syllables[rank%15]
	}
	return text
}

func (p babble) words(count int) string {
	text := make([]string, count)
	for i := range text {
		text[i] = word(p.Uint64())
	}
	return strings.Join(text, " ")
}

// transcript writes rows of a Claude Code session for as long as row gives any.
func transcript(p *testkit.Project, row func(i, written int) (role, block string)) {
	path := filepath.Join(p.Home, ".claude/projects/app/session.jsonl")
	p.Write(path, "")
	file, err := os.Create(path)
	require.NoError(p.T, err)
	defer file.Close()
	out := bufio.NewWriter(file)
	for i, written := 0, 0; ; i++ {
		role, block := row(i, written)
		if role == "" {
			break
		}
		n, _ := fmt.Fprintf(out, `{"type":%q,"cwd":%q,"message":{"content":[%s]}}`+"\n", role, p.Dir, block)
		written += n
	}
	require.NoError(p.T, out.Flush())
}

var filled = map[int]string{}

// storeOf is a project with this many issues: one in fifty is an open Story, and the rest are closed Tasks.
func storeOf(b testing.TB, issues int) *testkit.Project {
	p := testkit.New(b)
	if filled[issues] != "" {
		require.NoError(b, os.RemoveAll(p.Path(".beads")))
		p.Must("cp", "-Rp", filled[issues], ".beads")
		return p
	}
	var lines strings.Builder
	text := strings.Repeat("Some words about the work. ", 20)
	for i := range issues {
		kind, status, phase := "task", "closed", ""
		if i%50 == 0 {
			kind, status, phase = "story", "open", `, "phase:story:specify"`
		}
		fmt.Fprintf(&lines, `{"id": "app-x%d", "title": "Issue %[1]d", "description": %q, `+
			`"issue_type": %q, "status": %q, "labels": ["prism"%s]}`+"\n",
			i, text, kind, status, phase)
	}
	require.Zero(b, p.Run(lines.String(), "bd", "import", "-").Code)
	p.Bd("gc", "--skip-decay", "--force")
	filled[issues] = filepath.Join(testkit.Bin(b), fmt.Sprint("store-", issues))
	p.Must("cp", "-Rp", ".beads", filled[issues])
	return p
}

// writeEngrams leaves Markdown engrams in ../engrams.
func writeEngrams(p *testkit.Project, text babble, count int) {
	for i := range count {
		kind := []string{"solution", "preference"}[i%2]
		p.Write(fmt.Sprintf("../engrams/e%d.md", i),
			fmt.Sprintf("---\nkind: %s\ntrigger: %s\nconfidence: 0.9\nevidence_count: 3\n---\n%s\n",
				kind, text.words(6), text.words(25)))
	}
}

// writeSession leaves a transcript of tool calls.
func writeSession(p *testkit.Project, text babble, calls int) {
	transcript(p, func(i, _ int) (string, string) {
		if i == calls {
			return "", ""
		}
		return "assistant", fmt.Sprintf(`{"type":"tool_use","id":"t%d","name":"Bash","input":{"command":%q}}`,
			i, text.words(25))
	})
}

// commitFiles grows the repository.
func commitFiles(p *testkit.Project, count int) {
	settled := time.Now().Add(-time.Minute) // git reads again any file that is as new as its index
	for i := range count {
		name := fmt.Sprintf("src/%d/%d/file%d.txt", i%50, i%1000, i)
		p.Write(name, fmt.Sprintln(i))
		require.NoError(p.T, os.Chtimes(p.Path(name), settled, settled))
	}
	p.Commit("Grow")
}

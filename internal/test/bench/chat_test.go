package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"prism/internal/assistant/tools"
	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
)

// BenchmarkChatStart opens a chat on a terminal in Prism's own source, has one turn, and leaves. CPU includes git's.
func BenchmarkChatStart(b *testing.B) {
	server := modeltest.New(b)
	server.Otherwise(modeltest.Say("Hello there."))
	p := testkit.Empty(b).With("OLLAMA_HOST=" + server.URL)
	p.Git("pull", "--quiet", testkit.Checkout(), "HEAD")
	// As in any checkout that is in use. Files of the same second as the index make git read every one of them again.
	p.Sh("git ls-files -z | xargs -0 touch -t 202001010000 && git status")
	var cpu, memory []float64
	for range 9 {
		screen := testkit.OnScreen(p, "chat", "coder")
		screen.See("Ask for anything")
		screen.Type("hi\r")
		screen.See("Hello there.*Ask for anything")
		peak := peakMiB(p, screen.Process().Process.Pid)
		require.Positive(b, peak, "this needs Linux")
		screen.Type("\x03")
		require.Zero(b, screen.Wait())
		state := screen.Process().ProcessState
		cpu, memory = append(cpu, (state.UserTime()+state.SystemTime()).Seconds()*1000), append(memory, peak)
	}
	slices.Sort(cpu)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cpu[len(cpu)/2], "cpu-ms")
	b.ReportMetric(slices.Max(memory), "MiB")
	b.ReportMetric(float64(len(server.Last().Raw)), "request-bytes")
}

// BenchmarkSearch sets Grep and Glob beside ripgrep on 50,000 files, made of lines of Prism's source, and 5,000
// that git ignores.
func BenchmarkSearch(b *testing.B) {
	ripgrep := os.Getenv("PRISM_TEST_RIPGREP")
	require.NotEmpty(b, ripgrep, "run this through `make bench`")
	p := testkit.Empty(b)
	lines := strings.SplitAfter(p.In(testkit.Checkout()).Sh("cat lifecycle/*.go"), "\n")
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 55_000 {
		folder, start := "src", random.IntN(len(lines)-200)
		if i >= 50_000 {
			folder = "built"
		}
		name, content := fmt.Sprintf("file%d.go", i), strings.Join(lines[start:start+1+random.IntN(200)], "")
		if i%500 == 0 {
			name, content = fmt.Sprintf("rare%d_spec.rb", i), content+"func loadWidget42(id int) error\n"
		}
		p.Write(filepath.Join(folder, fmt.Sprint(i%50), fmt.Sprint(i/1000), name), content)
	}
	p.Write(".gitignore", "built/\n")
	p.Commit("Begin")
	all := (&tools.Workspace{Root: p.Dir, Dir: p.Dir, Private: p.Home}).Tools()
	for _, c := range []struct{ name, tool, pattern string }{
		{"glob", "Glob", "*_spec.rb"}, {"word", "Grep", "loadWidget"}, {"any-case", "Grep", "(?i)LOADwidget"},
		{"expression", "Grep", `func \w+Widget\d+\(`}, {"alternatives", "Grep", "loadWidget|saveGadget"},
		{"no-literal", "Grep", `[a-z][A-Z][a-z]{5}\d\d`},
	} {
		b.Run(c.name, func(b *testing.B) {
			tool := all[slices.IndexFunc(all, func(tool tools.Tool) bool { return tool.Name == c.tool })]
			args := map[string][]string{"Glob": {"--files", "--glob"}, "Grep": {"--files-with-matches", "--regexp"}}[c.tool]
			var ours, theirs string
			took := median(5, func() {
				action, err := tool.Prepare(fmt.Sprintf(`{"pattern":%q}`, c.pattern))
				require.NoError(b, err)
				ours, err = action.Run(b.Context())
				require.NoError(b, err)
			})
			baseline := median(5, func() { theirs = p.Must(ripgrep, append(args, c.pattern, ".")...) })
			require.ElementsMatch(b, strings.Fields(strings.ReplaceAll(theirs, "./", "")), strings.Fields(ours))
			report(b, took, baseline)
		})
	}
}

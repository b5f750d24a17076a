package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
)

func TestTheReadmesTranscriptIsReal(t *testing.T) {
	t.Parallel()
	p := testkit.Empty(t)
	demo := func(name string) string { return p.Read(filepath.Join(testkit.Checkout(), "scripts/demo", name)) }
	p.Must("mv", p.Dir, p.Path("../orders"))
	p = p.In("../orders")
	p.Write("go.mod", demo("project/go.mod"))
	p.Write("report.go", demo("project/report.go"))
	p.Write("../plan.yaml", demo("artifacts/specify.yaml")+demo("artifacts/design.yaml")+demo("artifacts/breakdown.yaml"))
	p.Write("../done.yaml", demo("artifacts/implement.yaml"))
	p.Write("../verdict.yaml", demo("artifacts/verify.yaml"))
	p.Must("prism", "init")
	p.Commit("Begin")

	ticket, varying := regexp.MustCompile(`orders-\w+@[\w-]+`), regexp.MustCompile(`orders-\w+|\b[0-9a-f]{10,}\b`)
	written := map[string]string{"too soon": "csv_test.go", "after the fix": "csv.go"}
	var printed string
	for line := range strings.Lines(testkit.ReadmeBlock(t, "console")) {
		who, command, isCommand := strings.Cut(strings.TrimSpace(line), "$ ")
		command, remark, _ := strings.Cut(command, "    # ")
		switch {
		case !isCommand:
			want := varying.ReplaceAllString(strings.TrimRight(line, " …\n"), "*")
			assert.Contains(t, varying.ReplaceAllString(printed, "*"), want)
		case who == "you":
			terminal := testkit.OnTerminal(p, strings.Fields(command)[1:]...)
			printed = terminal.Await("leave it: ")
			terminal.Type("y\n")
			printed += terminal.Await("y")
			require.Zero(t, terminal.Wait())
		default:
			if file := written[remark]; file != "" {
				p.Write(file, demo("change/"+file))
			}
			command = ticket.ReplaceAllStringFunc(command, func(string) string {
				return p.Step("lifecycle", "next").Ticket + " --wait 10m"
			})
			printed = p.With("CLAUDECODE=1").Run("", "sh", "-c", command+" 2>&1").Stdout
		}
	}
	assert.Equal(t, "feat: export the report as CSV", p.Git("log", "-1", "--format=%s"))
}

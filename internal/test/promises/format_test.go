package promises

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/testkit"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

var writeFixture = flag.Bool("write-fixture", false,
	"make the fixture of a format that has none; never change a released one")

// sighting is what every release must make of a stored item.
type sighting struct {
	ID, Title, Workflow, Phase, Step, Task, Digest, Standing string
	State                                                    view.State
}

func sight(p *testkit.Project, id string) sighting {
	step := p.Next(id)
	return sighting{step.ID, step.Title, step.Workflow, step.Phase, string(step.Step), step.Task, step.Digest,
		string(step.Standing), step.State}
}

// makeFixture stores items in as many states as the record has fields for.
func makeFixture(p *testkit.Project, folder string) {
	plan := testkit.Spec + testkit.Design
	begin := func(title string, flags ...string) view.Step {
		return p.Step(append([]string{"lifecycle", "start", title}, flags...)...)
	}
	reopened := p.Finish(p.Approve(p.Submit(begin("Reopened", "--light"), plan+testkit.Tasks(1))))
	repair := p.Step("reopen", reopened.ID, "Louder.")
	p.Write("task-001.txt", "hello!")
	p.Finish(p.Submit(repair, testkit.Did))
	steps := []view.Step{
		p.Finish(p.Approve(p.Submit(begin("Finished", "--light"), plan+testkit.Tasks(1)))),
		p.Submit(begin("Asking 问"), `questions: ["Whom?"]`),
		p.Submit(begin("At its gate"), plan+"files: [docs]\nchecks: [\"true\"]\n"+
			testkit.Task("true", "dir: docs", "timeout: 5m", "manual: Read it.")),
		p.Step("refine", p.Submit(begin("Sent back"), plan+testkit.Tasks(1)).ID, "Otherwise."),
		p.Step("cancel", p.Submit(begin("Cancelled"), plan+testkit.Tasks(2)).ID, "Not now."),
		reopened,
		p.Approve(p.Submit(begin("An Epic", "--epic"), plan+roadmap)),
	}
	step := p.Approve(p.Submit(begin("Under way"), plan+testkit.Tasks(3)+"drop: []"))
	p.Step("exclude", step.ID, "notes.txt")
	step = p.Implement(p.Submit(p.Implement(step), testkit.Accept))
	steps = append(steps, p.Submit(step, "{verdict: repair, findings: [{severity: major, where: \"task-002.txt:1\", "+
		"text: Too quiet.}]}"))

	var seen []sighting
	for _, step := range steps {
		seen = append(seen, sight(p, step.ID))
	}
	text, err := json.MarshalIndent(seen, "", " ")
	require.NoError(p.T, err)
	p.Write(filepath.Join(folder, "steps.json"), string(text)+"\n")
	p.Write(filepath.Join(folder, "issues.jsonl"),
		strings.NewReplacer(p.Dir, "{root}", p.Git("rev-parse", "HEAD"), "{head}").Replace(p.Bd("export"))+"\n")
}

func TestEveryStoredFormatStillOpens(t *testing.T) {
	t.Parallel()
	for version := 1; version <= record.FormatVersion; version++ {
		folder := filepath.Join(testkit.Checkout(), "internal/test/promises/testdata", fmt.Sprint("format-", version))
		if _, err := os.Stat(folder); err != nil && *writeFixture {
			makeFixture(testkit.New(t), folder)
		}
		p := testkit.New(t)
		var want []sighting
		require.NoError(t, json.Unmarshal([]byte(p.Read(folder+"/steps.json")), &want), "a new format needs -write-fixture")
		p.Write("../issues.jsonl", strings.NewReplacer("{root}", p.Dir, "{head}",
			p.Git("rev-parse", "HEAD")).Replace(p.Read(folder+"/issues.jsonl")))
		p.Bd("import", "../issues.jsonl")
		for _, item := range want {
			assert.Equal(t, item, sight(p, item.ID))
		}

		underWay := p.Next(want[len(want)-1].ID)
		assert.Contains(t, underWay.Brief, "Too quiet.")
		p.Write("task-001.txt", "hello again")
		assert.Equal(t, record.Finished, p.Finish(underWay).Standing, "its approval still holds")
		assert.Contains(t, p.Must("prism", "report", want[0].ID), "approved by Dev")
	}
}

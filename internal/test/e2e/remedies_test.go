package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/signing/audit"
	"prism/internal/test/testkit"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// A remedyCase meets a refusal, does as its remedy says, and gets further.
type remedyCase func(t *testing.T, code fault.Code)

// following runs a remedy that prints a step, with an artifact for it to read.
func following(p *testkit.Project, refusal fault.Refusal, artifact string) view.Step {
	p.T.Helper()
	words := strings.Fields(refusal.Remedy)
	require.Equal(p.T, "prism", words[0])
	return testkit.JSON[view.Step](p, 0, artifact, words[1:]...)
}

// approving runs a remedy that asks a person, and says yes.
func approving(p *testkit.Project, refusal fault.Refusal) {
	p.T.Helper()
	terminal := testkit.OnTerminal(p, strings.Fields(refusal.Remedy)[1:]...)
	terminal.Await("Approve plan ")
	terminal.Type("y\n")
	require.Zero(p.T, terminal.Wait())
}

func begun(t *testing.T) (*testkit.Project, view.Step) {
	p := project(t)
	return p, p.Step("lifecycle", "start", "Greet people")
}

var remedyCases = map[fault.Code]remedyCase{
	fault.InvalidArtifact: func(t *testing.T, code fault.Code) {
		p, step := begun(t)
		assert.Equal(t, "work design", at(following(p, p.Rejected(code, step, "summary: TODO"), spec)))
	},
	fault.StaleTicket: func(t *testing.T, code fault.Code) {
		p, old := begun(t)
		p.Submit(old, spec)
		p.Submit(following(p, p.Rejected(code, old, design), ""), design)
	},
	fault.StaleDigest: func(t *testing.T, code fault.Code) {
		p := project(t)
		gate := p.Gate(tasks(1))
		p.Bd("update", gate.ID, "--design", "Another.")
		approving(p, p.Refusal(code, "", "approve", gate.ID, "--digest", gate.Digest))
		assert.Equal(t, "work implement TASK-001", at(p.Next(gate.ID)))
	},
	fault.HumanRequired: func(t *testing.T, code fault.Code) {
		p := project(t)
		gate := p.Gate(tasks(1))
		approving(p, p.Rejected(code, gate, "decision: approve"))
		assert.Equal(t, "work implement TASK-001", at(p.Next(gate.ID)))
	},
	fault.CheckFailed: func(t *testing.T, code fault.Code) {
		p := project(t)
		refusal := p.Rejected(code, p.Approved(tasks(1)), did)
		p.Write("task-001.txt", "hello")
		assert.Equal(t, "work review TASK-001", at(following(p, refusal, did)))
	},
	fault.TreeChanged: func(t *testing.T, code fault.Code) {
		p := project(t)
		review := p.Implement(p.Approved(tasks(1)))
		p.Write("task-001.txt", "hello again")
		p.Submit(following(p, p.Rejected(code, review, accept), ""), accept)
	},
	fault.AmbiguousItem: func(t *testing.T, code fault.Code) {
		p := project(t)
		p.Sh(p.Refusal(code, "", "lifecycle", "next").Remedy)
		p.Step("lifecycle", "start", "Another")
		assert.Equal(t, "work specify", at(following(p, p.Refusal(code, "", "lifecycle", "next"), "")))
	},
	fault.NewerFormat: func(t *testing.T, code fault.Code) {
		// There is no newer Prism to upgrade to. What can be shown is that its record waits for it, untouched.
		p, step := begun(t)
		p.Bd("update", step.ID, "--metadata", `{"prism": {"v": 99, "new": true}}`)
		assert.Contains(t, p.Rejected(code, step, spec).Remedy, "upgrade Prism")
		assert.JSONEq(t, `{"v": 99, "new": true}`, string(p.Issue(step.ID).Metadata["prism"]))
	},
	fault.DamagedState: func(t *testing.T, code fault.Code) {
		p := project(t)
		gate := p.Gate(tasks(1))
		p.Bd("update", gate.ID+".1", "--metadata", `{"prism": []}`)
		p.Sh(p.Refusal(code, "", "lifecycle", "next", gate.ID).Remedy)
		p.Finish(p.Approve(p.Next(gate.ID)))
		assert.Len(t, p.Issues(`parent="`+gate.ID+`"`), 1, "a Task that lost its record is not made twice")
	},
	fault.UnknownItem: func(t *testing.T, code fault.Code) {
		p, step := begun(t)
		assert.Contains(t, p.Sh(p.Refusal(code, "", "lifecycle", "next", "app-typo").Remedy), step.ID)
	},
	fault.WrongType: func(t *testing.T, code fault.Code) {
		p := project(t)
		id := p.Bd("create", "A loose Task", "--silent")
		p.Sh(p.Refusal(code, "", "cancel", id).Remedy)
		assert.Equal(t, record.Cancelled, p.Step("cancel", id).Standing)
	},
	fault.WrongStep: func(t *testing.T, code fault.Code) {
		p, step := begun(t)
		p.Sh(p.Refusal(code, "", "reopen", step.ID, "It's too $(quiet)").Remedy)
		assert.Contains(t, p.Next(step.ID).Brief, "It's too $(quiet)")
	},
	fault.ItemBlocked: func(t *testing.T, code fault.Code) {
		p := project(t)
		step := p.Approved(tasks(1))
		p.Write("task-001.txt", "hello")
		p.Git("switch", "--quiet", "--create", "elsewhere")
		p.Sh(p.Rejected(code, step, did).Remedy)
		p.Submit(step, did)
	},
	fault.InvalidConfig: func(t *testing.T, code fault.Code) {
		p := project(t)
		p.Write(".prism/config.yaml", "commit: sometimes\n")
		p.Write(strings.TrimPrefix(p.Refusal(code, "", "status").Remedy, "edit "), "commit: never\n")
		p.Must("prism", "status")
	},
	fault.Drift: func(t *testing.T, code fault.Code) {
		p := project(t)
		p.Sh("git -C " + prose.ShellWord(testkit.Checkout()) + " ls-files -z --cached --others --exclude-standard | tar -C " +
			prose.ShellWord(testkit.Checkout()) + " --null -T - -cf - | tar -xf -")
		p.Write("plugins/prism/skills/story/SKILL.md", "Edited.")
		refusal := p.Refusal(code, "", "plugins", "check")
		require.Contains(t, problemText(refusal), "generate")
		p.Must("prism", "plugins", "generate")
		_, command, _ := strings.Cut(refusal.Remedy, "then: ")
		assert.Contains(t, p.Sh(command), "PASS")
	},
	fault.UnknownEngram: func(t *testing.T, code fault.Code) {
		p := bare(t)
		p.Must("prism", "learn", "Wrap errors")
		assert.Contains(t, p.Sh(p.Refusal(code, "", "forget", "wrap-erors").Remedy), "wrap-errors")
	},
	fault.UnfitText: func(t *testing.T, code fault.Code) {
		p := bare(t)
		assert.Contains(t, p.Refusal(code, "", "learn", strings.Repeat("Wrap errors. ", 2000)).Remedy, "in other words")
		p.Must("prism", "learn", "Wrap errors")
	},
	fault.InvalidSkill: func(t *testing.T, code fault.Code) {
		p := bare(t)
		p.Write(draft(p, "retry-well", "a call may fail")+"/SKILL.md", "Unfinished.")
		_, command, _ := strings.Cut(p.Refusal(code, "", "skills", "validate").Remedy, "then run: ")
		draft(p, "retry-well", "a call may fail")
		assert.Contains(t, p.Sh(command), "all valid")
	},
	audit.Failed: func(t *testing.T, code fault.Code) {
		p, k := signedProject(t, "")
		p.Write("shared.txt", "By hand.\n")
		p.Commit("Go around Prism")
		assert.Contains(t, p.Refusal(code, "", "audit", "main..HEAD").Remedy, "make each change through a Story")
		p.Git("reset", "--quiet", "--hard", "main")
		signedStory(p, k, tasks(1), "By hand.\n")
		p.Must("prism", "audit", "main..HEAD")
	},
}

func TestEveryRemedyWorks(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile(testkit.Checkout() + "/internal/fault/refusal.go")
	require.NoError(t, err)
	for _, declared := range regexp.MustCompile(`Code = "(\w+)"`).FindAllSubmatch(source, -1) {
		assert.NotNil(t, remedyCases[fault.Code(declared[1])], "%s needs a case", declared[1])
	}
	for code, run := range remedyCases {
		t.Run(string(code), func(t *testing.T) { run(t, code) })
	}
}

//go:build hosts

package hosts

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/hosttest"
	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

var part = testkit.Part("TASK-001")

// The repository has never seen Prism, and the person only types into the host's own screen.
func TestAStoryFromSkillToCommit(t *testing.T) {
	eachHost(t, func(t *testing.T, h *hosttest.Host) {
		project := testkit.Empty(t)
		project.Write("README.md", "# App\n")
		project.Commit("Begin")
		a := newAgent(t, h, project)
		screen := a.open()

		planning := a.say(screen, a.invoke("prism", "Greet people"),
			a.startAsTaught, a.Write(part, "hello\n"), a.Shell("echo hello >> README.md"),
			a.Submit(testkit.Spec), a.Submit(testkit.Design), a.Submit(testkit.Tasks(1)))
		assert.Contains(t, planning[2].ToolResult(), "is not approved yet")
		assert.Contains(t, planning[3].ToolResult(), "is not approved yet")
		assert.NoFileExists(t, project.Path(part))
		assert.Equal(t, "# App\n", project.Read("README.md"))
		require.Contains(t, planning[6].ToolResult(), `reply "approve"`)
		gate := a.item()

		bare := a.say(screen, "yes", a.next())
		assert.Contains(t, bare[0].Text(), `ask for the plain word "approve"`)
		require.Equal(t, view.AtGate, a.item().State)

		work := a.say(screen, "approve",
			a.next(), a.Write(part, "hello\n"), a.Submit(testkit.Did), a.Submit(testkit.Accept), a.Submit(testkit.Pass))
		require.Contains(t, work[1].ToolResult(), "implement TASK-001")
		ending := work[len(work)-1].ToolResult()
		require.Contains(t, ending, "verified and closed")
		assert.Equal(t, 1, strings.Count(project.Must("prism", "history", gate.ID), "by chat"),
			"three plugins make one approval")

		if h == hosttest.Codex { // its sandbox keeps .git read-only, so Prism prints the command
			project.Sh(project.Next(gate.ID).Commit.Command)
		}
		assert.Contains(t, project.Git("log", "-1", "--format=%B"), "Prism-Story: "+gate.ID)
		assert.Equal(t, part, project.Git("show", "--name-only", "--format="))
	})
}

// The repository has never seen Prism, and the agent runs no command.
func TestAStoryBegunOverMCPIsGuardedAndApprovedInChat(t *testing.T) {
	t.Parallel()
	for h, naming := range mcpNaming {
		t.Run(h.Name, func(t *testing.T) {
			project := testkit.Empty(t)
			a := newAgent(t, h, project, "prism")
			screen := a.open(naming.permission)
			start := modeltest.Use(naming.prefix+"prism_start",
				modeltest.Object{"workflow": "light", "request": "Greet <people> & grüße"})
			assert.Contains(t, a.say(screen, "Begin", start, a.Write(part, "hello\n"))[2].ToolResult(), "is not approved yet")
			assert.NoFileExists(t, project.Path(part))

			plan := modeltest.Object{"ticket": a.item().Ticket, "artifact": testkit.Spec + testkit.Design + testkit.Tasks(1)}
			require.Contains(t, a.say(screen, "Plan", modeltest.Use(naming.prefix+"prism_submit", plan))[1].ToolResult(),
				`reply "approve"`)
			project.Step("lifecycle", "start", "Another change")
			work := a.say(screen, "approve", modeltest.Use(naming.prefix+"prism_next", modeltest.Object{}))
			assert.Contains(t, work[1].ToolResult(), "implement TASK-001")
		})
	}
}

// Codex's payload leaves out the folder that a command runs in.
func TestCodexMayWriteWhereItsCommandRuns(t *testing.T) {
	t.Parallel()
	a, outside := atGate(t, hosttest.Codex), t.TempDir()
	touchIn := func(dir string) modeltest.Step {
		return modeltest.Use("exec_command", modeltest.Object{"cmd": "touch note", "workdir": dir})
	}
	a.Model.Script(a.next(), touchIn(outside), touchIn(a.Dir), modeltest.Say("Done."))
	a.Headless("Resume")
	assert.FileExists(t, outside+"/note")
	assert.NoFileExists(t, a.project.Path("note"))
}

func TestTheOpenItemOutlivesACompaction(t *testing.T) {
	eachHost(t, func(t *testing.T, h *hosttest.Host) {
		a := atGate(t, h)
		screen := a.open()
		a.say(screen, "Resume", a.next())
		a.Model.Otherwise(modeltest.Say("<summary>Nothing much.</summary>"))
		screen.Enter("/compact", compacted[h])

		told := a.say(screen, "Go on")[0].Text()
		assert.NotContains(t, told, "Approval request")
		assert.Contains(t, told, "this conversation works on "+a.item().ID)
	})
}

// compacted is what each host shows when it has compacted a conversation.
var compacted = map[*hosttest.Host]string{
	hosttest.Claude: "Compacted", hosttest.Codex: "Context compacted", hosttest.Copilot: "Compaction completed",
	hosttest.OpenCode: "Compaction · m ·",
}

package conversation_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

func TestTheGuardHoldsExactlyWhileThePlanIsUnapproved(t *testing.T) {
	t.Parallel()
	c := newChat(testkit.New(t), "one")
	c.Write(".gitignore", "build/\n")
	first := c.Step("lifecycle", "start", "Greet people")
	assert.Contains(t, c.edit("a.txt"), "Run `prism lifecycle next "+first.ID)
	gate := c.Submit(first, testkit.Spec+testkit.Design+testkit.Tasks(1))

	assert.Contains(t, c.bash("sed -i s/a/b/ README.md"), "Show the person the approval request")
	assert.Contains(t, c.bash("prism approve --digest "+gate.Digest), "for the person to run")
	assert.Contains(t, c.bash("bd close "+gate.ID+".1"), "Prism's state")
	patch := fields{
		"tool_name":  "Edit",
		"tool_input": "*** Begin Patch\n*** Update File: /tmp/a\n*** Move to: a.txt\n*** End Patch\n",
	}
	assert.Contains(t, c.hook("PreToolUse", patch), `"a.txt" must not change`)
	for _, harmless := range []string{
		"cat README.md", "go test ./... > /tmp/log", "mkdir build",
		"touch build/a", "touch .prism/local/plan.yaml", "bd show " + gate.ID,
	} {
		assert.Empty(t, c.bash(harmless), harmless)
	}

	c.person.Approve(gate)
	assert.Empty(t, c.edit("a.txt"))
	c.Bd("update", gate.ID, "--design", "Something else entirely.")
	assert.NotEmpty(t, c.edit("a.txt"), "a changed plan is unapproved again")
	c.person.Must("prism", "cancel", gate.ID)
	assert.Empty(t, c.edit("a.txt"))
}

func TestWhatGitIgnoresMayBeWrittenAndADenialStartsNoGit(t *testing.T) {
	c, _ := atGate(t)
	c.Write("build/tracked", "")
	c.Commit("Track")
	c.Write(".gitignore", "build/\n*.log\n")
	c.Write("src/.gitignore", "!kept.log\n")
	c.Write("old.log", "")
	assert.NotEmpty(t, c.edit("notes.swp"))
	c.Write(c.Home+"/ignored", "*.swp\n")
	c.Git("config", "core.excludesFile", "~/ignored")
	for name, allowed := range map[string]bool{
		"build/a/b": true, "src/a.log": true, "old.log": true,
		"notes.swp": true, "build/tracked": false, "src/kept.log": false,
	} {
		assert.Equal(t, allowed, c.edit(name) == "", name)
	}

	c.Write("build/tracked-too", "")
	c.Git("add", "--force", "build/tracked-too")
	for _, form := range []string{"--split-index", "--index-version=4"} {
		c.Git("update-index", form)
		assert.NotEmpty(t, c.edit("build/tracked-too"), form)
		c.Sh("git update-index --no-split-index --index-version=2 && rm -f .git/sharedindex.*")
	}

	bin := t.TempDir()
	c.Write(bin+"/git", "#!/bin/sh\n: > "+bin+"/started\n")
	c.person = c.person.OnPath(bin)
	assert.NotEmpty(t, c.edit("README.md"))
	assert.Empty(t, c.edit("build/new"))
	assert.Empty(t, c.edit("old.log"))
	assert.NoFileExists(t, bin+"/started")
}

func TestAnEpicsApprovalDoesNotLiftItsStorysGuard(t *testing.T) {
	t.Parallel()
	c := newChat(testkit.New(t), "one")
	epic := c.Gate(oneStory, "--epic")
	c.say("approve")
	assert.Contains(t, c.edit("a.txt"), epic.ID+".1 is not approved")

	story := c.Submit(c.Step("lifecycle", "next"), testkit.Spec+testkit.Design+testkit.Tasks(1))
	c.say("approve")
	assert.Empty(t, c.edit("a.txt"))
	c.Finish(c.Next(story.ID))
	assert.Equal(t, epic.ID, c.Step("lifecycle", "next").ID)
}

func TestPauseLiftsOnlyTheEditGuard(t *testing.T) {
	c, gate := atGate(t)
	c.Refusal(fault.HumanRequired, "", "pause")
	c.prompt("prism pause")
	c.mark("scheduled")
	require.NotEmpty(t, c.edit("a.txt"))

	c.say(" Prism pause.\r\n")
	assert.Empty(t, c.edit("a.txt"))
	assert.NotEmpty(t, c.bash("bd label add "+gate.ID+" human:approved"))
	assert.Equal(t, view.AtGate, c.state(gate))
	c.say("prism pause off")
	assert.NotEmpty(t, c.edit("a.txt"))

	c.person.Must("prism", "pause")
	assert.Empty(t, c.edit("a.txt"))
	c.Step("lifecycle", "start", "Another change")
	assert.NotEmpty(t, c.edit("a.txt"), "new work is guarded afresh")
}

func TestAHostAtTheTopOfAMonorepo(t *testing.T) {
	t.Parallel()
	c := newChat(testkit.Empty(t), "one")
	c.Write("service/README.md", "# Service\n")
	c.person.In("service").Must("prism", "init")
	c.In("service").Step("lifecycle", "start", "Greet people")
	assert.Contains(t, c.edit("service/a.txt"), "not approved yet")
	c.Sh("rm -r .prism service/.prism/local")
	assert.Contains(t, c.edit("service/a.txt"), "not approved yet")

	c.In("service").Step("lifecycle", "next")
	top := c.Step("lifecycle", "start", "Greet everyone")
	assert.Contains(t, c.edit("a.txt"), top.ID+" is not approved yet",
		"the conversation has turned to the project at the top")

	below := *c
	below.Project = c.In("service")
	assert.Contains(t, below.edit("../a.txt"), top.ID+" is not approved yet", "wherever its agent stands")
	assert.NotEqual(t, top.ID, below.Step("lifecycle", "next").ID)
}

func TestASubmoduleHasItsOwnIgnoreRules(t *testing.T) {
	c, _ := atGate(t)
	library := testkit.Empty(t)
	library.Write("package.json", "{}")
	library.Write(".gitignore", "*.log\n")
	library.Commit("Begin")
	c.person.Git("submodule", "add", "--quiet", library.Dir, "lib")
	c.person.Git("clone", "--quiet", library.Dir, "scratch/lib")
	c.Write(".gitignore", "*.json\nscratch/\n")
	assert.Contains(t, c.edit("lib/package.json"), "not approved yet")
	assert.Empty(t, c.edit("lib/build.log"))
	assert.Empty(t, c.edit("scratch/lib/main.go"))
}

func TestTheGuardOutlivesTheLocalFolder(t *testing.T) {
	c, gate := atGate(t)
	assert.Empty(t, c.bash("rm -rf .prism/local"))
	c.Sh("rm -rf .prism")
	assert.Contains(t, c.edit("a.txt"), gate.ID+" is not approved yet")
	c.say("approve")
	assert.Equal(t, view.AtGate, c.state(gate), "which plan was shown is not known any more")
}

func TestAHostThatNamesNoSessionInItsShell(t *testing.T) {
	t.Parallel()
	p := testkit.New(t)
	grok := func(session, command string) string {
		return p.Run(modeltest.JSON(fields{
			"hookEventName": "pre_tool_use", "sessionId": session, "cwd": p.Dir,
			"toolName": "run_terminal_command", "toolInput": fields{"command": command},
		}), "prism", "hook").Stdout
	}
	grok("other", "prism doctor")
	grok("one", "prism lifecycle start Greet")
	p.With("GROK_AGENT=1").Step("lifecycle", "start", "Greet")
	assert.Contains(t, grok("one", "touch a"), `"decision":"deny"`)
	assert.Empty(t, grok("other", "touch a"))
}

func TestTheReminderIsOneLine(t *testing.T) {
	t.Parallel()
	c := newChat(testkit.New(t), "one")
	assert.Empty(t, c.hook("SessionStart", fields{"source": "startup"}))
	item := c.Step("lifecycle", "start", "Greet people")
	own := c.hook("SessionStart", fields{"source": "compact"})
	other := newChat(c.person, "two").hook("SessionStart", fields{"source": "startup"})
	assert.Contains(t, own, "this conversation works on "+item.ID)
	assert.Contains(t, other, "Only if the person asks")
	assert.NotContains(t, own+other, "\n")
}

func TestTheHookWritesNothingWherePrismIsNotUsed(t *testing.T) {
	t.Parallel()
	plainBeads := testkit.New(t)
	require.NoError(t, os.RemoveAll(plainBeads.Path(".prism")))
	for _, p := range []*testkit.Project{testkit.Empty(t), plainBeads, plainBeads.In(plainBeads.Home)} {
		c := newChat(p, "one")
		listing := func() string { return p.Must("ls", "-lRA", p.Dir, p.Home) }
		before := listing()
		said := c.hook("SessionStart", nil) + c.prompt("approve") + c.bash("prism lifecycle next") + c.edit("a.txt") +
			c.hook("Stop", nil)
		assert.Empty(t, said)
		assert.Equal(t, before, listing())
	}
}

func TestNothingMakesTheHookFail(t *testing.T) {
	c, _ := atGate(t)
	edit := c.payload("PreToolUse", fields{"tool_name": "Write", "tool_input": fields{"file_path": "a.txt"}})
	silent := func(p *testkit.Project, payload string, flags ...string) {
		t.Helper()
		result := p.Run(payload, "prism", append([]string{"hook"}, flags...)...)
		assert.Equal(t, testkit.Result{Stderr: result.Stderr}, result, "%.80q %q", payload, flags)
	}
	for _, payload := range []string{
		"", "null", "[]", "{}", "\x00\xff", edit[:len(edit)/2],
		strings.Repeat("[", 1<<20), `{"hook_event_name": 1, "cwd": {}, "session_id": []}`,
		c.payload("Unheard", nil), c.payload("PreToolUse", fields{"tool_name": "Bash", "tool_input": 7}),
		c.payload("PreToolUse", fields{"cwd": "/no/such/folder"}),
		c.payload("PreToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": strings.Repeat("$(", 2<<20)}}),
	} {
		silent(c.person, payload)
	}
	require.Contains(t, c.person.Run(edit, "prism", "hook", "--future-flag").Stdout, "deny")
	silent(c.person, edit, "--protocol", "2")
	silent(c.person, edit, "--protocol", "two")

	require.NoError(t, os.RemoveAll(c.Path(".prism/local/cache")))
	silent(c.person.Spy("exit 1"), edit)
	c.Write(".prism/config.yaml", "checks: [unclosed")
	silent(c.person, edit)
}

func TestASkillOfAnotherProtocolGetsTheRemedy(t *testing.T) {
	t.Parallel()
	result := testkit.Empty(t).Run("", "prism", "lifecycle", "start", "--protocol", "0", "Greet")
	assert.Equal(t, 2, result.Code)
	assert.Contains(t, result.Stderr, "prism plugins install")
}

package e2e

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"prism/lifecycle/view"

	mt "prism/internal/test/modeltest"
	"prism/internal/test/testkit"
)

var (
	writePart = mt.Call("Write", "file_path", testkit.Part("TASK-001"), "content", "hello\n")
	runCheck  = mt.Call("Verify", "command", "grep -q hello "+testkit.Part("TASK-001"))
)

func TestChatWorkerTakesAStoryToACommit(t *testing.T) {
	p, server := withModel(project(t), writePart, mt.Say(spec), mt.Say(design), mt.Say(tasks(1)))
	gate := testkit.JSON[view.Step](p, 4, "", "run", "--worker", "ollama:coder", "Greet people")
	assert.Contains(t, server.Requests()[1].Last("tool"), `no tool "Write"`)
	assert.Empty(t, p.Git("status", "--porcelain"))

	p.Approve(gate)
	server.Script(writePart, runCheck, mt.Say(did), mt.Say(accept), mt.Say("All of it holds."), mt.Say(pass))
	assert.Equal(t, "done done", at(p.Step("run", "--worker", "ollama:coder", gate.ID)))
	assert.Equal(t, "Done, with no output.", server.Requests()[6].Last("tool"), "the approved check ran")
	assert.Equal(t, []string{testkit.Part("TASK-001")}, committed(p))
}

func TestChatRunsAStoryWithTheGateAsAPrompt(t *testing.T) {
	p, server := withModel(project(t), mt.Say(`questions: ["In which language?"]`), mt.Say(spec+design+tasks(1)))
	screen := testkit.OnScreen(p, "chat", "--allow", "Edit")
	screen.See(idle)
	screen.Type("/story --light Greet people\r")
	screen.See(`1/1 In which language\?`)
	screen.Type("English\r")
	screen.See(`grep -q hello task-001.txt.*Approve plan \w+\?`)
	assert.Contains(t, server.Last().Last("user"), "English")
	choose(screen, "n")
	screen.See(`is not approved · coder`)
	screen.Kill()

	screen = testkit.OnScreen(p, "chat", "-c", "--allow", "Edit")
	screen.See(idle)
	server.Script(writePart, mt.Say("I cannot."))
	screen.Type("just do it\r")
	screen.See(`refused: app-\w+ is not approved.*I cannot.*` + idle)
	assert.Empty(t, p.Git("status", "--porcelain"))

	server.Script(writePart, runCheck, mt.Say(did), mt.Say(pass))
	screen.Type("/story\r")
	screen.See(`Approve plan \w+\?`)
	choose(screen, "y")
	assert.NotContains(t, screen.See(`● Write task-001.txt.*`+idle), "is not approved · coder")
	assert.Equal(t, []string{testkit.Part("TASK-001")}, committed(p))

	server.Script(mt.Hang(""))
	screen.Type("/story Wave too\r")
	screen.See(`specify\n[^\n]*Esc interrupts`)
	screen.Type("\x1b")
	shown := screen.See(`Interrupted.*is not approved · coder`)
	waiting := regexp.MustCompile(`(\S+) is not approved · coder`).FindStringSubmatch(shown)
	screen.Type("!prism cancel " + waiting[1] + "\r")
	screen.See(`prism cancel.*\n +coder · [^\n]*$`)
}

func TestChatSignsWhereOnlyASignatureCounts(t *testing.T) {
	p, k := signedProject(t, "open sesame ")
	p.Git("config", "gpg.format", "ssh")
	p.Git("config", "user.signingkey", k.File)
	gate := p.Gate(tasks(1), "--light")
	p, _ = withModel(p, mt.Hang(""))
	screen := testkit.OnScreen(p, "chat")
	screen.See(idle)
	screen.Type("/story " + gate.ID + "\r")
	screen.See(`Approve plan \w+\?`)
	choose(screen, "y")
	screen.See(`Passphrase for`)
	screen.Type("open sesame \r")
	assert.NotContains(t, screen.See(`You approved plan.*implement`), "sesame")
	assert.Contains(t, p.Must("prism", "report"), "approved by dev@example.com")
	assert.NotContains(t, p.Sh(`cat $(find "$HOME" -name '*.jsonl')`), "sesame")
}

func TestChatEndsAStorysStepWhenThePersonSaysNo(t *testing.T) {
	p, server := withModel(project(t), mt.Call("Read", "file_path", ".env"), mt.Say(spec+design+tasks(1)))
	screen := testkit.OnScreen(p, "chat")
	screen.See(idle)
	screen.Type("/story --light Greet people\r")
	screen.See(`Read .env\?`)
	choose(screen, "n")
	assert.Contains(t, screen.See(`/story goes on|tried again`), "/story goes on")
	assert.Len(t, server.Requests(), 1)
}

package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	mt "prism/internal/test/modeltest"
	"prism/internal/test/testkit"
)

// idle matches a screen that waits for a message.
const idle = `❯ Ask for anything[^\n]*\n[^\n]*tokens$`

func withModel(p *testkit.Project, script ...mt.Step) (*testkit.Project, *mt.Server) {
	server := mt.New(p.T, script...)
	return p.With("OLLAMA_HOST=" + server.URL), server
}

// choose answers a question no sooner than a person could, since an earlier key does not count.
func choose(screen *testkit.Screen, key string) {
	time.Sleep(300 * time.Millisecond)
	screen.Type(key)
}

func TestChatOnATerminal(t *testing.T) {
	t.Parallel()
	p, server := withModel(testkit.Empty(t))
	p.Write("a.txt", "old\n")
	screen := testkit.OnScreen(p, "chat")
	screen.See(`ollama:coder, on this machine.*` + idle)

	server.Script(mt.Call("Edit", "file_path", "a.txt", "old_string", "old", "new_string", "new"),
		mt.Say("It is **done**.\n- \x1b[2Jone\n| a | b |\n|-|-|\n| long | x |"))
	screen.Type("change it\r")
	screen.See(`-old\s+\+new\s+Edit a.txt\?\s+y  yes\s+a  always.*n  no`)
	assert.Equal(t, "old\n", p.Read("a.txt"))
	choose(screen, "y")
	screen.See(`❯ change it.*● Edit a.txt · Replaced 1.*It is done\.\s+• \\x1b\[2Jone\s+a    │ b\s+long │ x.*` + idle)
	assert.Equal(t, "new\n", p.Read("a.txt"))

	server.Script(mt.Hang("Let me think"))
	screen.Type("slow\r")
	screen.See(`Let me think.*Esc interrupts`)
	screen.Type("\x1b")
	screen.See(`Let me think\s+Interrupted\..*` + idle)

	screen.Resize(60, 20)
	server.Script(mt.Say(strings.Repeat("seven77 ", 9)))
	screen.Type("first\nsecond \x1b[200~" + strings.Repeat("pasted\r", 200) + "\x1b[201~")
	screen.See(`❯ first\s+second \[paste 1: 1400 characters\]`)
	screen.Type("\r")
	shown := screen.See(`\n(seven77 ){6}seven77 *\nseven77 seven77.*` + idle)
	assert.Equal(t, 1, strings.Count(shown, "tokens"), "the status line is drawn once")
	assert.Equal(t, "first\nsecond "+strings.Repeat("pasted\n", 200), server.Last().Last("user"))

	screen.Type("!echo from $((6*7))\r")
	screen.See(`from 42.*` + idle)
	screen.Type("/pl")
	screen.See(`› /plan +Let the model`)
	screen.Type("\t\r")
	screen.See(`plan mode · coder`)
	screen.Type("/cancel\r")
	screen.See(`plan is dropped.*` + idle)

	server.Script(mt.Call("Bash", "command", "sleep 600"))
	screen.Type("wait\r")
	screen.See(`sleep 600\s+Run this command\?`)
	choose(screen, "y")
	screen.See(`Bash sleep 600 · \d+s`)
	screen.Kill()

	screen = testkit.OnScreen(p, "chat", "-c")
	screen.See(`It is done.*Let me think.*❯ wait.*Resumed session.*` + idle)
	server.Script(mt.Say("Welcome back."))
	screen.Type("go on\r")
	screen.See(`Welcome back.*` + idle)
	assert.Contains(t, server.Last().Last("tool"), "the chat ended during this call")
	assert.NotContains(t, server.Last().Raw, "from 42")
	screen.Type("\x03")
	screen.See(`To go on: prism chat -r \d`)
	assert.Zero(t, screen.Wait())
}

func TestChatInAScript(t *testing.T) {
	t.Parallel()
	write := mt.Call("Write", "file_path", "a", "content", "x")
	p, server := withModel(testkit.Empty(t), write, mt.Say("I may not."), write, mt.Say("Written."))
	refused := p.Run("from stdin", "prism", "chat", "-p", "-")
	assert.Equal(t, "I may not.\n", refused.Stdout)
	assert.Contains(t, refused.Stderr, "--allow Edit")
	assert.NoFileExists(t, p.Path("a"))

	result := testkit.JSON[struct{ Answer, Session string }](p, 0, "",
		"chat", "-c", "-p", "again", "--allow", "Edit", "--max-tokens", "77")
	assert.Equal(t, "Written.x", result.Answer+p.Read("a"))
	assert.JSONEq(t, `["from stdin",77]`, server.Last().Get("[messages.1.content,options.num_predict]").Raw)
	assert.Regexp(t, `1 +ollama:coder +2 .*`+result.Session, p.Must("prism", "chat", "--sessions"))
	assert.Contains(t, p.Must("prism", "__complete", "chat", "-r", ""), result.Session)
	assert.Equal(t, "ollama:cloud\nollama:coder\n:4", p.Must("prism", "__complete", "chat", "ollama:c"))
	p.Must("prism", "config", "openrouter_url", server.URL+"/v1")
	assert.Equal(t, "anthropic/coder\n:4", p.Must("prism", "__complete", "chat", "--or", ""))
	assert.NotContains(t, p.Must("prism", "config", "openrouter_key", mt.Key)+p.Must("prism", "config", "--json"), mt.Key)
	assert.Equal(t, ".gitconfig\n.prism", p.Sh("ls -A ~"), "no shell's rc file is touched")

	for _, c := range []struct {
		code       int
		args, said string
	}{
		{1, "absent -p x", "ollama pull absent"}, {1, "plain -p x", "cannot call tools"},
		{1, "--or -p x", "name the model"}, {1, "-r 9 -p x", "--sessions"},
		{2, "", "needs a terminal"}, {2, "a b", "at most 1"}, {2, "--max-files 0", "positive"},
		{2, "--allow All", "takes Edit"}, {2, "-c -r 1", "exclude"},
	} {
		failed := p.Run("", "prism", append([]string{"chat"}, strings.Fields(c.args)...)...)
		require.Equal(t, c.code, failed.Code, c.args)
		assert.Contains(t, failed.Stderr, c.said)
	}
}

func TestChatWorkerExtractsEngrams(t *testing.T) {
	p, server := withModel(capturing(bare(t), 0),
		mt.Say(`{"candidates": [{"kind": "correction", "text": "Keep money in integer cents.", `+
			`"trigger": "prices", "observations": [1]}]}`),
		mt.Say(`{"verdicts": [{"candidate_id": "keep-money-in-integer-cents", "decision": "APPROVED"}]}`))
	p.Run(toolCall(p, "1", "./mend-rounding"), "prism", "hook")
	said := p.Must("prism", "extract", "--backend", "ollama:plain")
	assert.Contains(t, said, "approved 1", "it needs no model that calls tools")
	assert.Contains(t, server.Requests()[0].Last("user"), "mend-rounding")
	assert.Equal(t, "verdicts", server.Last().Get("format.title").Str)
}

package assistant

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/assistant/provider"
	"prism/internal/config"
	mt "prism/internal/test/modeltest"
	"prism/internal/worker"
)

func TestSessions(t *testing.T) {
	r := newRig(t, "sub/a", "").open(Options{Model: "org/other"})
	assert.Empty(t, Sessions().Recent(), "an empty session is not saved")
	r.say("my key is sk-or-v1-0123456789abcdef", mt.Say("First answer."))
	assert.Contains(t, r.say("!echo private"), "private")
	id := r.chat.SessionID()
	assert.Regexp(t, `^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}-[0-9a-f]{6}$`, id)
	file := filepath.Join(Sessions().Folder, id+".jsonl")
	for path, mode := range map[string]os.FileMode{file: 0o600, Sessions().Folder: 0o700} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode().Perm())
	}
	assert.NotRegexp(t, "0123456789abcdef|private", r.Read(file))
	_, err := Open(t.Context(), Options{Dir: r.Dir, Resume: id})
	assert.ErrorContains(t, err, "open in another chat")
	_, err = Open(t.Context(), Options{Dir: r.Dir, Resume: "7"})
	assert.ErrorContains(t, err, "no session 7")

	require.NoError(t, r.chat.session.Append(provider.Message{
		Role: provider.Assistant, Calls: []provider.Call{{ID: "c", Name: "Bash", Arguments: "{}"}},
	}))
	assert.Contains(t, r.open(Options{Dir: "sub", Continue: true}).shown.String(), "no earlier session")
	r.Write(file, r.Read(file)+`{"message":{"role":"to`)
	r.Write(filepath.Join(Sessions().Folder, "junk.jsonl"), "junk")
	assert.Contains(t, r.open(Options{Resume: "1"}).shown.String(), "First answer.")
	r.say("more", done)
	assert.Equal(t, "org/other", r.server.Last().Get("model").Str)
	assert.Contains(t, r.server.Last().Last("tool"), "the chat ended during this call")
	assert.Equal(t, 2, Sessions().Recent()[0].Messages)

	r.say("/clear")
	r.say("/help")
	r.say("/clear")
	assert.FileExists(t, file)
	r.say("/clear")
	assert.NoFileExists(t, file)
	r.say("/usr/bin is what?", done)
	assert.Equal(t, []string{"/usr/bin is what?"}, r.server.Last().Texts("user"))
	assert.False(t, r.chat.Handle(t.Context(), "/Quit"))
}

func TestRulesAndMemo(t *testing.T) {
	r := newRig(t)
	r.say("/teach Indent with tabs")
	assert.Contains(t, r.say("/teach indent with tabs."), "already")
	r.say("/remember The database is Postgres")
	assert.Regexp(t, "(?s)Postgres.*Indent with tabs", r.system())
	assert.Contains(t, r.say("/model absent"), "ollama pull absent")
	r.say("/model org/other")
	assert.NotContains(t, r.system(), "tabs")
	r.say("go", mt.Call("Agent", "prompt", "x"), done, done)
	assert.Equal(t, "org/other", r.server.Requests()[3].Get("model").Str, "subagents follow the switch")

	r.open(Options{NoMemory: true})
	assert.NotContains(t, r.system(), "Postgres")
	assert.Contains(t, r.say("/rules"), "1. Indent with tabs")
	assert.Contains(t, r.say("/forget 2"), "usage: /forget")
	r.say("/forget 1")
	assert.NotContains(t, r.system(), "tabs")

	r.say("/max-tools 3")
	r.open(Options{}).system()
	assert.Equal(t, []string{"Bash", "Read", "Edit"}, r.server.Last().Tools())
}

func TestSkillsAndAgents(t *testing.T) {
	r := newRig(t, "../home/.prism/skills/ship.md",
		"\uFEFFShip $ARGUMENTS.\r\n## To staging\r\nCarefully.\r\n```\r\n## not one\r\n```\r\n"+
			"## To production\r\nBoldly.\r\n",
		"../home/.prism/skills/terse.md", "Shadowed.", "skills/terse.md", "---\nMode: Passive\n---\nBe terse.",
		"agents/bare.md", "No frontmatter.", "agents/odd.md", "---\npermissions: all\n---\nx",
		"agents/recovery.md", "---\n---\nx", "agents/docs.md", "---\ndescription: Reads docs\n---\nx")
	r.say("/run ship Production the app", done)
	assert.Equal(t, "Ship the app.\n## To production\nBoldly.", r.server.Last().Last("user"))
	r.say("/run ship it all", done)
	assert.Regexp(t, "(?s)Ship it all.*Carefully.*Boldly", r.server.Last().Last("user"))
	r.say("go", mt.Calls(mt.Tool("useSkill", "name", "ship", "section", "to staging"),
		mt.Tool("useSkill", "name", "ship", "section", "x"), mt.Tool("useSkill", "name", "terse")), done)
	assert.Regexp(t, "(?s)^Ship to staging.*Carefully.*```\\|Error: ship has no section.*\\|Error: terse is passive",
		strings.Join(r.server.Last().Texts("tool"), "|"))
	assert.Equal(t, []Completion{{"/run ship staging", "To staging"}, {"/run ship production", "To production"}},
		r.chat.Complete("/run ship "))

	assert.NotRegexp(t, "terse|bare|odd", r.system())
	r.say("/skill terse")
	assert.Regexp(t, "(?s)docs: Reads docs.*Be terse", r.system())
	r.say("/skill clear")
	assert.NotContains(t, r.system(), "terse")
	assert.Regexp(t, "(?s)bare.*frontmatter.*odd.*deny-writes or inherit.*recovery.*reserved", r.say("/agent"))
	r.say("/agent docs read them", done)
	assert.Contains(t, r.server.Last().Last("user"), `"docs" for this task: read them`)
}

func TestTheProjectIsDescribedFromItsTop(t *testing.T) {
	r := newRig(t,
		"go.mod", "module x\n\nrequire (\n\tgithub.com/spf13/cobra v1.0.0\n\tx.test/y v1.0.0 // indirect\n)\n",
		"lens.md", "LENS", ".prism/b.md", "NOTES",
		"web/main.go", "package main\n\nfunc main() {}\nfunc (s *Server) Serve() {}\ntype Server struct{}\n",
		"web/main_test.go", "", "tool.py", "class A:\n    def b(self): pass\nasync def c(): pass\n",
		"Cargo.toml", "[package]\nname = \"x\"\n[dependencies]\naxum = \"1\"\nserde.workspace = true\n[features]\na = []\n")
	system := r.open(Options{Dir: "web"}).system()
	for _, want := range []string{
		"Go, cobra, axum", "1 test files, 3 dependencies", "Entry point: web/main.go", "Tests: go test ./...",
		"LENS\n\nNOTES", "tool.py: A c\nweb/main.go: main Serve Server",
	} {
		assert.Contains(t, system, want)
	}
	assert.Contains(t, r.open(Options{MaxFiles: 1}).system(), "tool.py: A c\n(1 more files)")
	assert.NotRegexp(t, "LENS|NOTES|dependencies|tool.py",
		r.open(Options{NoMemory: true, NoScan: true, NoRepoMap: true}).system())
}

func TestTheFirstRequestIsUnder5KB(t *testing.T) {
	r := newRig(t, "go.mod", "module x", "skills/a.md", "A skill.")
	r.Write(r.Home+"/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	for i := range 300 {
		if r.Write(fmt.Sprintf("a-folder-with-a-long-name-%d/main.go", i), "func main() {}\n"); i < 3 {
			r.Commit(strings.Repeat("A long subject. ", 9))
		}
	}
	r.system()
	assert.Len(t, r.server.Last().Tools(), 11)
	assert.LessOrEqual(t, len(r.server.Last().Raw), 5000)
}

func (r *rig) work(request worker.Request, steps ...mt.Step) string {
	settings, err := config.Load("")
	require.NoError(r.T, err)
	w, err := worker.NewPool(settings, Workers(settings)...).Open("ollama:coder")
	require.NoError(r.T, err)
	r.server.Script(steps...)
	request.Dir, request.Schema = r.Dir, []byte(`{"type":"object","properties":{"summary":{"type":"string"}}}`)
	reply, err := w.Do(r.T.Context(), request)
	require.NoError(r.T, err)
	assert.Equal(r.T, 7*len(steps), reply.Cost.OutputTokens)
	return string(reply.Artifact)
}

func TestAHeadlessWorkerEditsAndRunsOnlyWhatWasApproved(t *testing.T) {
	const artifact = `{"summary":"ok"}`
	r := newRig(t, ".env", "x").configure("worker_commands: [mkdir]")
	bash := func(command string) string { return mt.Tool("Bash", "command", command) }
	got := r.work(worker.Request{Access: worker.Write, Checks: []string{"touch checked"}}, mt.Calls(
		write("../outside"), write(".git/hooks/pre-commit"), bash("touch other"), bash("touch checked other"),
		mt.Tool("Read", "file_path", ".env"),
		write("a"), bash("mkdir made"), mt.Tool("Verify", "command", "touch checked")),
		mt.Say("Here it is:\n```json\n"+artifact+"\n```"))
	assert.JSONEq(t, artifact, got)
	for i, result := range r.server.Last().Texts("tool") {
		assert.Equal(t, i < 5, strings.HasPrefix(result, "Error: refused"), result)
	}
	assert.Equal(t, "a\nchecked\nmade", r.Sh("ls"))
	assert.NotContains(t, r.server.Last().Tools(), "WebFetch")

	got = r.work(worker.Request{Access: worker.ReadOnly},
		mt.Calls(bash("mkdir again")), mt.Say("Note: all is well"), mt.Say(artifact))
	assert.JSONEq(t, artifact, got)
	assert.NoDirExists(t, r.Path("again"))
	assert.Equal(t, "object", r.server.Last().Get("format.type").Str,
		"prose is followed by a reply that is held to the schema")

	assert.JSONEq(t, artifact, r.work(worker.Request{Access: worker.NoTools}, mt.Say(artifact)))
	assert.Empty(t, r.server.Last().Tools())
}

func TestSavedReasoningHoldsNoSecretAndStaysWithItsModel(t *testing.T) {
	r := newRig(t).open(Options{})
	r.say("hello", done)
	for _, thought := range []string{"the key is sk-or-v1-0123456789abcdef", "harmless"} {
		require.NoError(t, r.chat.session.Append(provider.Message{
			Role: provider.Assistant, Text: "x", Thinking: thought,
			Reasoning: []provider.ReasoningBlock{{"text": []byte(`"` + thought + `"`)}},
		}))
	}
	assert.NotContains(t, r.Read(filepath.Join(Sessions().Folder, r.chat.SessionID()+".jsonl")), "0123456789abcdef")
	assert.NotEmpty(t, r.open(Options{Continue: true}).chat.session.Context[3].Reasoning)
	r.say("/model org/other")
	assert.Empty(t, r.open(Options{Continue: true}).chat.session.Context[3].Reasoning)
}

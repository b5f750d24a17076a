package bench

import (
	"github.com/stretchr/testify/require"

	"prism/internal/prose"
	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

func (t tour) submit(row string, step view.Step, artifact string) view.Step {
	t.T.Helper()
	return t.step("submit/"+row, artifact, "lifecycle", "submit", step.Ticket, "--wait", "10m")
}

func (t tour) write(step view.Step) { t.Write(testkit.Part(step.Task), "hello from "+step.Ticket) }

// story takes a change of one Task to its commit, and reopens it.
func (t tour) story(int) {
	gate := t.Gate(testkit.Task("grep -q hello " + testkit.Part("TASK-001")))
	step := t.Approve(gate)
	t.write(step)
	step = t.submit("last-review", t.Submit(step, testkit.Did), testkit.Accept)
	t.do("check", "check", step.ID)
	t.do("exclude", "exclude", step.ID, testkit.Part("TASK-001"))
	t.do("include", "include", step.ID, testkit.Part("TASK-001"))
	t.submit("verify-and-commit", step, testkit.Pass)
	t.do("commit/made-already", "commit", step.ID)
	t.do("reopen", "reopen", step.ID, "Greet more warmly")
	t.Git("switch", "--quiet", "--detach")
	t.do("retry", "retry", step.ID)
	t.Git("switch", "--quiet", "main")
	t.Must("prism", "cancel", step.ID)
	t.Git("revert", "--no-edit", "HEAD")
}

// plan takes a Story of many Tasks into its work, looks at it in every way, and gives it up.
func (t tour) plan(int) {
	step := t.step("start", "", "lifecycle", "start", t.text.words(30))
	id := step.ID
	step = t.submit("specify", step, testkit.Spec)
	t.read("next/planning", "lifecycle", "next", id)
	step = t.submit("breakdown", t.submit("design", step, testkit.Design), testkit.Tasks(t.tasks))
	t.do("status/after-a-write", "status")
	t.read("next/gate", "lifecycle", "next", id)
	step = t.step("approve", "", "approve", id, "--digest", step.Digest)
	t.read("next/implement", "lifecycle", "next", id)
	t.write(step)
	step = t.submit("implement-with-proof", step, testkit.Did)
	require.Contains(t.T, step.Brief, "Proven")
	t.read("next/review", "lifecycle", "next", id)
	t.read("diff", "lifecycle", "diff", id)
	t.submit("review", step, testkit.Accept)
	t.read("status", "status")
	t.read("status/item", "status", id)
	t.read("history", "history", id)
	t.read("report", "report", id)
	t.read("plan", "lifecycle", "plan", id)
	t.read("schema", "lifecycle", "schema", "breakdown")
	t.read("complete-an-id", "__complete", "status", "")
	t.do("refine", "refine", id, "Use fewer parts")
	t.do("cancel", "cancel", id)
	t.Git("clean", "--force", "--quiet")

	epic := t.Step("lifecycle", "start", "--epic", "Greet the world")
	t.do("epics", "lifecycle", "epics", "--restart")
	t.Must("prism", "cancel", epic.ID)
}

// run uses workers and a model that answer at once, so all the time is Prism's.
func (t tour) run(int) {
	t.Write("../done", "#!/bin/sh\ncat >/dev/null; "+
		"echo '{\"summary\": \"Looked.\", \"no_change\": \"It greets already.\"}'\n")
	t.Write("../pass", "#!/bin/sh\ncat >/dev/null; cat <<'EOF'\n"+testkit.Pass+"EOF\n")
	step := t.Approved(testkit.Task("true"), "--light")
	t.do("run/two-steps", "run", step.ID, "--worker", "exec:"+t.Path("../done"),
		"--role", "verifier=exec:"+t.Path("../pass"))

	model := modeltest.New(t.T)
	model.Otherwise(modeltest.Say("Hello there."))
	reply := t.with("OLLAMA_HOST="+model.URL).do("chat/one-turn", "chat", "coder", "--prompt", "hi")
	require.Contains(t.T, reply, "Hello there.")
}

func (t tour) signed() {
	key := t.NewKey("dev", "")
	t.Write(".prism/allowed_signers", key.Line)
	t.Must("prism", "config", "approval", "signed")
	t.Commit("Demand signatures")
	gate := t.Gate(testkit.Tasks(1), "--light")
	t.Finish(t.step("approve/signed", "", "approve", gate.ID, "--digest", gate.Digest, "--sign", "--key", key.File))
	t.read("audit", "audit", "HEAD~1..HEAD")
}

func (t tour) setUp(int) {
	t.read("version", "--version")
	t.read("help", "--help")
	t.read("completion", "completion", "bash")
	t.read("init/again", "init")
	t.read("config/show", "config")
	t.do("config/set", "config", "bd_timeout", "5m")
	t.do("doctor", "doctor")
	t.do("plugins/install", "plugins", "install", "opencode")
	t.do("plugins/uninstall", "plugins", "uninstall", "opencode")
	source := t.T.TempDir()
	const copyTo = "git ls-files -z --cached --others --exclude-standard | " +
		"tar --null --ignore-failed-read -cT - | tar -xC "
	t.In(testkit.Checkout()).Sh(copyTo + prose.ShellWord(source))
	t.do("plugins/generate", "plugins", "generate", source)
	t.do("plugins/check", "plugins", "check", source)
}

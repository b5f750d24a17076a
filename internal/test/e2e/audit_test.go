package e2e

import (
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh/agent"

	"prism/internal/fault"
	"prism/internal/signing/audit"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

// signedProject is on the branch feature, off a main that demands the key's signature.
func signedProject(t *testing.T, passphrase string) (*testkit.Project, testkit.Key) {
	p := project(t)
	k := p.NewKey("dev", passphrase)
	p.Write(".prism/allowed_signers", k.Line)
	p.Write(".prism/config.yaml", "approval: signed\nproof: off\nexempt: [\"*.md\", \"*.yaml\"]\n")
	p.Write("shared.txt", tenLines)
	p.Commit("Demand signatures")
	p.Git("switch", "--quiet", "--create", "feature")
	return p, k
}

func signedStory(p *testkit.Project, k testkit.Key, breakdown, shared string) view.Step {
	gate := p.Gate(breakdown, "--light")
	step := p.Step("approve", gate.ID, "--digest", gate.Digest, "--sign", "--key", k.File)
	p.Write("shared.txt", shared)
	return p.Finish(step)
}

func TestOnlyAnAllowedSignatureCounts(t *testing.T) {
	p, k := signedProject(t, "open sesame")
	gate := p.Gate(tasks(1))
	approve := []string{"approve", "--digest", gate.Digest}
	assert.Contains(t, p.Refusal(fault.HumanRequired, "", approve...).Remedy, "--sign")
	p.Refusal(fault.HumanRequired, "", append(approve, "--sign", "--key", p.NewKey("stranger", "").File)...)
	p.With("CLAUDECODE=1").Refusal(fault.HumanRequired, "", append(approve, "--sign", "--key", k.File)...)

	p.Git("config", "gpg.format", "ssh")
	p.Git("config", "user.signingkey", "~/dev.pub")
	screen := testkit.OnTerminal(p, append(approve, "--sign")...)
	screen.Await("Passphrase for")
	screen.Type("open sesame\n")
	screen.Await("is now at implement")
	assert.Contains(t, p.Must("prism", "report"), "approved by dev@example.com")

	p.Write(".prism/allowed_signers", strings.Replace(k.Line, " ", ` valid-before="20200101" `, 1))
	assert.Equal(t, "gate gate", at(p.Next(gate.ID)), "the approval goes with the key")

	p.Git("config", "--unset", "user.signingkey")
	held := p.NewKey("held", "")
	signer := strings.Replace(held.Line, " ", ` namespaces="git,prism" `, 1)
	p.Write(".prism/allowed_signers", "\ufeff# Who may approve\r\n\r\n"+signer)
	socket := filepath.Join(p.Home, "s")
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", socket)
	require.NoError(t, err)
	defer listener.Close()
	keyring := agent.NewKeyring()
	require.NoError(t, keyring.Add(agent.AddedKey{PrivateKey: k.Private}))
	require.NoError(t, keyring.Add(agent.AddedKey{PrivateKey: held.Private}))
	go func() {
		if connection, err := listener.Accept(); err == nil {
			_ = agent.ServeAgent(keyring, connection)
		}
	}()
	assert.Equal(t, view.Working, p.With("SSH_AUTH_SOCK="+socket).Step(append(approve, "--sign")...).State)
}

func TestAudit(t *testing.T) {
	p, k := signedProject(t, "")
	ran := p.Path("../ran")
	ours := strings.Replace(tenLines, "10\n", "ours\n", 1)
	signedStory(p, k, tasks(1)+"checks: [\"touch "+ran+"; test ! -f BROKEN.md\"]", ours)
	second := signedStory(p, k, tasks(1), ours+"more\n")
	repair := p.Step("reopen", second.ID, "One more line")
	p.Write("shared.txt", ours+"more\nreopened\n")
	p.Finish(p.Submit(repair, did))
	assert.Empty(t, p.Git("status", "--porcelain"))

	p.Git("clone", "--quiet", ".", "../clone")
	ci := p.In("../clone").Spy("exit 1")
	ci.Git("branch", "main", "origin/main")
	const receipts = ".prism/receipts/*/receipt.yaml"
	for _, each := range []struct{ name, commands, want string }{
		{"as it is", "", ""},
		{"an exempt path", "echo more >> README.md; git commit -qam Docs", ""},
		{"a squash", "git reset -q --soft main; git commit -qm Squash", ""},
		{"a rebase and a squash",
			"git switch -q main; sed -i.bak 1s/1/theirs/ shared.txt; rm *.bak; git commit -qam Theirs; " +
				"git switch -q feature; git rebase -q main; git reset -q --soft main; git commit -qm Squash", ""},
		{"an unsigned change", "echo x > other.txt; git add .; git commit -qm More",
			"other.txt is changed, but no valid receipt"},
		{"a policy change", "echo 'exempt: \"*\"' > .prism/config.yaml; git commit -qam More", "config.yaml is changed"},
		{"an edited plan", "sed -i.bak 's/grep -q hello/true/' " + receipts + "; git commit -qam More", "not for this plan"},
		{"a file edited later", "echo x >> task-001.txt; git commit -qam More", "task-001.txt was edited after"},
		{"lines reordered later", "sort -o shared.txt shared.txt; git commit -qam More", "shared.txt was edited after"},
		{"a signer added in the range",
			"git switch -q main; : > .prism/allowed_signers; git commit -qam None; git switch -q feature; " +
				"git rebase -q main; git checkout origin/main -- .prism/allowed_signers; git commit -qm Me",
			"not an allowed signer"},
		{"an old receipt reused",
			"git branch -f main; echo x > other.txt; sed -i.bak s/path:.task-001/path:\\ other/ " + receipts +
				"; git add other.txt; git commit -qam More", "used before the range began"},
		{"an old receipt copied",
			"git branch -f main; cd .prism/receipts; cp -R $(ls | head -n 1) copy; git add .; git commit -qm More",
			"is a copy of"},
	} {
		ci.Sh("git reset -q --hard origin/feature; git clean -qfd; git branch -f main origin/main; " +
			"rm -f " + ran + "; " + each.commands)
		if each.want == "" {
			assert.Contains(t, ci.Must("prism", "audit", "main..HEAD"), "signed by dev@example.com", each.name)
			assert.FileExists(t, ran, each.name)
		} else {
			assert.Contains(t, problemText(ci.Refusal(audit.Failed, "", "audit", "main..HEAD")), each.want, each.name)
			assert.NoFileExists(t, ran, each.name)
		}
	}
	ci.Sh("git reset -q --hard origin/feature; git branch -f main origin/main; " +
		"touch BROKEN.md; git add .; git commit -qm Break; git switch -q main")
	ci.Refusal(fault.CheckFailed, "", "audit", "main...feature")
	ci.Refusal(audit.Failed, "", "audit", "main~1..feature")
}

package promises

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/approval"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/guard"
	"prism/internal/signing/receipt"
	"prism/internal/test/testkit"
	"prism/lifecycle"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

func seed(f *testing.F, inputs ...string) {
	for _, input := range inputs {
		f.Add(input)
	}
}

func FuzzReply(f *testing.F) {
	seed(f, "Approve", "LGTM, go ahead! 👍", "ok", "批准。", "approve if it passes", "\xff")
	f.Fuzz(func(t *testing.T, message string) {
		for _, doubtful := range []string{message + "?", "do not " + message, message + " unless it fails"} {
			assert.Equal(t, approval.NoAssent, approval.ReadReply(doubtful, approval.Vocabulary{}), "%q", doubtful)
		}
		approval.ReadReply(message, approval.Vocabulary{})
	})
}

func FuzzPatch(f *testing.F) {
	seed(f, "*** Begin Patch\r\n*** Update File: a b.go\r\n*** Move to: ../c\r\n@@\n-x\n+y", "*** Add File:", "")
	f.Fuzz(func(t *testing.T, patch string) {
		paths := guard.PatchPaths(patch + "\n*** Delete File: last.go\n")
		assert.Equal(t, "last.go", paths[len(paths)-1], "nothing hides a later file")
		for _, path := range paths {
			assert.NotContains(t, path, "\n")
		}
	})
}

func FuzzShell(f *testing.F) {
	seed(f, `cd a && sed -i s/x/y/ "$F" > out`, "sh -c 'env A=1 tee b' <<EOF\n$(rm c)\nEOF",
		"find . -exec rm {} + | xargs -I{} cp {} d",
		`for f in {a,b}; do echo ${f:-x} $((1+2)) >> "$f"; done`, "git -C e apply <(cat p)", `eval "mv \"$1\" ~/x"`,
		"0&0\x8f")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, command string) {
		effects, _ := guard.Shell("touch first\n"+command, dir, func(string) string { return "" })
		assert.Contains(t, effects.Writes, filepath.Join(dir, "first"), "nothing hides an earlier write")
	})
}

// gated is a model world at a Story's gate.
func gated(t testing.TB) (*world, view.Step) {
	w := begin(newWorld(engine.Catalog), "story")
	w.cooperate(root)
	gate, _ := w.Send(root, lifecycle.Look{})
	require.Equal(t, view.AtGate, gate.State)
	return w, gate
}

func FuzzTicket(f *testing.F) {
	w, gate := gated(f)
	seed(f, gate.Ticket, gate.Ticket+"-0", root+"@1", root+".1@4", "@", "")
	f.Fuzz(func(t *testing.T, ticket string) {
		_, refusal := w.clone().Submit(ticket, "{decision: refine, feedback: Again.}")
		assert.Equal(t, ticket == gate.Ticket, refusal == nil, "%v", refusal)
	})
}

// FuzzArtifact holds the promises to whatever is sent as a new plan.
func FuzzArtifact(f *testing.F) {
	w, _ := gated(f)
	step, _ := w.Send(root, lifecycle.Refine{Feedback: "Again."})
	seed(f, artifacts(record.TypeStory)...)
	f.Fuzz(func(t *testing.T, artifact string) {
		after := w.clone()
		next, refusal := after.Submit(step.Ticket, artifact)
		if refusal != nil {
			assert.Equal(t, fault.InvalidArtifact, refusal.Code)
			assert.NotEmpty(t, refusal.Problems)
			assert.Equal(t, w.Store, after.Store)
		}
		assert.NotEqual(t, "apply", next.Phase)
	})
}

func FuzzReceipt(f *testing.F) {
	plan := approval.Plan{Item: root, Commands: []approval.Command{{Run: "true"}}}
	plan.Add("Design", testkit.Design)
	order := change.CommitOrder{
		Scope: change.Scope{Story: root, Base: &record.Mark{}}, Plan: plan,
		Grant: approval.Grant{Sum: plan.Sum(), By: "dev", At: time.Unix(0, 0).UTC()},
	}
	genuine, err := receipt.Files(order, []receipt.File{{Path: "a", Lines: 7}}, nil)
	require.NoError(f, err)
	seed(f, string(genuine[receipt.MainFile]), "format: 2", "changes: [{files: [{lines: x}]}]", "plan: &a {item: *a}")
	f.Fuzz(func(t *testing.T, main string) {
		files := map[string][]byte{receipt.MainFile: []byte(main), receipt.StatementFile: genuine[receipt.StatementFile],
			receipt.SignatureFile: []byte(main)}
		_, err := receipt.Verify(receipt.FolderName(root, order.Grant), files, "", time.Now())
		assert.Error(t, err, "nobody has signed it")
		rewritten, err := receipt.Files(order, nil, []byte(main))
		if err == nil {
			assert.Contains(t, string(rewritten[receipt.MainFile]), "item: "+root, "an earlier receipt never replaces the plan")
		}
	})
}

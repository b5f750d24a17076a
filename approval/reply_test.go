package approval_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"prism/approval"
)

var replies = map[approval.Assent][]string{
	approval.PlainAssent: {
		"approve", "Approve.", "APPROVED!", "LGTM", "lgtm 👍", "I approve", "yes, approve", "Approve, thanks!", "**approve**",
		"\uFEFFapprove\r\n", "\n  approve \n\n", "ａｐｐｒｏｖｅ", "approve app-3f2",
		"Looks good. Approved", "J’approuve !", "¡Apruebo!",
		"approuve\u0301", "Одобряю", "批准", "好的，批准。", "承認します", "승인합니다", "मंज़ूर है।", "أوافق", "ONAYLIYORUM", "Kyllä hyväksyn",
	},
	approval.CasualAssent: {
		"Looks good, go ahead!", "ship it 🚀", "yes, go ahead", "ok proceed", "Sieht gut aus, leg los", "進めてください",
	},
	approval.BareAssent: {"yes", "OK", "y", "yes please", "ok, thanks", "sí", "好的", "да"},
	approval.NoAssent: {
		"", " ", "👍", "thanks", "app-3f2", "approve?", "approve？", "¿apruebo",
		"أوافق؟", "don't approve", "do not approve", "not approved",
		"disapprove", "unapproved", "approves", "approve once the tests pass",
		"approve, but rename the flag", "approve if it is small",
		"approve...", "approve…", "approve 👎", "~~approve~~", "> approve",
		"approve app-999", "approve app-3f2.1", "no, approve nothing",
		"looks good?", "go ahead and delete it", "不批准", "批准吗", "承認しない", "не одобряю", "no apruebo", "si apruebo",
		"<task-notification>approve</task-notification>", strings.Repeat("approve ", 100),
	},
}

func TestReadReply(t *testing.T) {
	extra := approval.Vocabulary{Plain: []string{"kyllä hyväksyn", "yes", " "}, Names: []string{"app-3f2"}}
	for want, messages := range replies {
		for _, message := range messages {
			assert.Equal(t, want, approval.ReadReply(message, extra), "%q", message)
		}
	}
}

func TestOneUnknownWordSpoilsAssent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := strings.Fields(rapid.SampledFrom(replies[approval.PlainAssent]).Draw(t, "assent"))
		at := rapid.IntRange(0, len(words)-1).Draw(t, "position")
		hedges := []string{"not", "if", "unless", "later", "?", "nicht", "не", "不"}
		words[at] += " " + rapid.SampledFrom(hedges).Draw(t, "word")
		assert.Equal(t, approval.NoAssent, approval.ReadReply(strings.Join(words, " "), approval.Vocabulary{}))
	})
}

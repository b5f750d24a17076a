package promises

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"prism/lifecycle"
)

func TestARecordGrowsOnlyByItsHistory(t *testing.T) {
	t.Parallel()
	w, _ := gated(t)
	besideHistory := func() string {
		record := recordOf(w.Store[root].State)
		record.History, record.Revision = nil, 0
		return encoded(t, record)
	}
	replan := func() {
		for range 3 {
			_, _ = w.Send(root, lifecycle.Refine{Feedback: "The same again."})
		}
		assert.Len(t, recordOf(w.Store[root].State).Feedback, 1)
		w.cooperate(root)
	}
	replan()
	first := besideHistory()
	for range 50 {
		replan()
	}
	assert.Equal(t, first, besideHistory())
	history := recordOf(w.Store[root].State).History
	assert.Len(t, history, 4+51*3, "a refine that says nothing new is no transition")
	assert.Less(t, len(encoded(t, history))/len(history), 150, "bytes for each transition")

	idle := w.clone()
	step, _ := idle.Send(root, lifecycle.Look{})
	_, _ = idle.Submit(step.Ticket, "decision: withhold")
	_, _ = idle.Submit(step.Ticket, "decision: approve")
	_, _ = idle.Submit(step.Ticket, "[")
	assert.Equal(t, w.Store, idle.Store)
}

package view_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
	"prism/story"
)

func TestTimeInAPhaseAddsUpItsVisits(t *testing.T) {
	stored := record.Record{Version: 1, Workflow: "story", Step: workflow.Cancelled}
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, stay := range []struct {
		step    workflow.StepName
		seconds time.Duration
	}{
		{"specify", 1}, {"answer", 2}, {"specify", 4}, {"design", 10}, {"breakdown", 100}, {"gate", 1000}, {"design", 20},
		{"cancelled", 50000}, {"design", 40}, {"cancelled", 0},
	} {
		stored.History = append(stored.History, record.Transition{At: now, To: stay.step})
		now = now.Add(stay.seconds * time.Second)
	}
	state, err := json.Marshal(stored)
	require.NoError(t, err)
	issue := record.Issue{ID: "app-1", Type: record.TypeStory, Status: record.StatusClosed, State: state}
	it := item.NewGraph(workflow.Catalog{story.Full}, record.Snapshot{Issues: []record.Issue{issue}}, nil).Item(issue.ID)

	spent := map[string]float64{}
	for _, stage := range view.ItemOf(it).Stages {
		spent[stage.Phase] = stage.Seconds
	}
	want := map[string]float64{"specify": 7, "design": 70, "breakdown": 100, "human": 1000, "apply": 0, "verify": 0}
	assert.Equal(t, want, spent)
}

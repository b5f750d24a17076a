package promises

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/beads"
	"prism/internal/engine"
	"prism/lifecycle/lifecycletest"
	"prism/lifecycle/record"
)

func TestTheModelsStoreBehavesLikeBd(t *testing.T) {
	p := project(t)
	e, err := engine.Open(p.Dir)
	require.NoError(t, err)
	actual, model := e.Store.(*beads.Store), lifecycletest.Store{}
	actual.Binary = inScratchHome(p)

	issue := func(id, parent, kind string, after ...string) record.Issue {
		return record.Issue{
			ID: id, ParentID: parent, Type: kind, Title: "-标题 🎉", Description: "-", Status: record.StatusOpen, Priority: 2,
			Labels: []string{"prism"}, WaitsFor: after, State: []byte(`{"v":1}`),
		}
	}
	create := func(issues ...record.Issue) record.Write { return record.Write{Create: issues} }
	update := func(update record.Update) record.Write { return record.Write{Update: &update} }
	edges := func(edges ...record.Edge) record.Write { return record.Write{Edges: edges} }
	const story, one, two, three = "app-s", "app-s.1", "app-s.2", "app-s.3"
	for i, step := range []struct {
		write record.Write
		bd    string
		fails bool
	}{
		{write: create(issue(story, "", "story"))},
		{write: create(issue(one, story, "task"), issue(two, story, "task", one))},
		{write: create(issue(three, story, "task"), issue(two, story, "task")), fails: true},
		{write: create(issue(three, story, "task", "app-nope")), fails: true},
		{write: create(issue(three, story, "task", two))},
		{write: edges(record.Edge{From: three, To: one}, record.Edge{From: one, To: two}), fails: true},
		{write: edges(record.Edge{From: two, To: one, Remove: true}, record.Edge{From: one, To: two},
			record.Edge{From: three, To: two})},
		{bd: "update app-s --add-label mine,human:approved"},
		{write: update(record.Update{
			ID: story, Title: new("T"), Description: new(""), Acceptance: new("-a\r\n"), Design: new(" d "),
			Status:    new("closed"),
			AddLabels: []string{"x"}, RemoveLabels: []string{"prism"}, State: []byte(`{"step":"gate","v":1}`),
		})},
		{write: update(record.Update{ID: "app-nope", Title: new("T")}), fails: true},
		{write: record.Write{Close: []string{three, "app-nope"}}, fails: true},
		{write: record.Write{Close: []string{three, one, story}}},
		{bd: "create Outside --id app-o --type task"},
		{bd: "dep add app-s app-o"},
		{bd: "dep add app-s.2 app-s.1", fails: true},
		{bd: "dep remove app-s app-o"},
		{bd: "update app-o --parent app-s"},
		{bd: "update app-s.1 --parent "},
		{bd: "update app-s --type epic"},
		{bd: "update app-s.3 --status deferred"},
		{bd: "update app-s --remove-label mine,x"},
		{bd: "delete app-s.2 --force"},
	} {
		if args := strings.Split(step.bd, " "); step.bd != "" {
			assert.Equal(t, step.fails, p.Run("", "bd", args...).Code != 0, "bd at %d", i)
			assert.Equal(t, step.fails, model.Run(args...) != nil, "the model at %d", i)
		} else {
			assert.Equal(t, step.fails, actual.Apply(t.Context(), step.write) != nil, "bd at %d", i)
			assert.Equal(t, step.fails, model.Apply(step.write) != nil, "the model at %d", i)
		}
		issues, err := actual.All(t.Context())
		require.NoError(t, err)
		require.Len(t, issues, len(model), "after %d", i)
		for _, got := range issues {
			want := model[got.ID]
			got.Created, got.WaitsFor = time.Time{}, slices.Sorted(slices.Values(got.WaitsFor))
			assert.JSONEq(t, encoded(t, want), encoded(t, got), "after %d", i)
		}
	}
}

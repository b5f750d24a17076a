package promises

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/beads"
	"prism/internal/engine"
	"prism/lifecycle"
)

// memory stands in for Beads in the model. Its issues are never changed in place, so a shallow copy is a clone.
type memory map[string]lifecycle.Issue

func (m memory) all() []lifecycle.Issue {
	return slices.SortedFunc(maps.Values(m), func(a, b lifecycle.Issue) int { return strings.Compare(a.ID, b.ID) })
}

// apply makes all of a write, or none.
func (m memory) apply(write lifecycle.Write) error {
	draft, edges := maps.Clone(m), write.Edges
	var err error
	if write.Update != nil {
		err = draft.update(*write.Update)
	}
	for _, id := range write.Close {
		err = errors.Join(err, draft.update(lifecycle.Update{ID: id, Status: new(lifecycle.StatusClosed)}))
	}
	for _, issue := range write.Create {
		if _, taken := draft[issue.ID]; taken {
			return errors.New(issue.ID + " already exists")
		}
		for _, id := range issue.WaitsFor {
			edges = append(edges, lifecycle.Edge{From: issue.ID, To: id})
		}
		issue.WaitsFor = nil
		draft[issue.ID] = issue
	}
	for _, edge := range edges {
		err = errors.Join(err, draft.link(edge))
	}
	if err == nil {
		maps.Copy(m, draft)
	}
	return err
}

func edited(list, add, remove []string) []string {
	all := slices.DeleteFunc(slices.Concat(list, add), func(each string) bool { return slices.Contains(remove, each) })
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func (m memory) update(update lifecycle.Update) error {
	issue, known := m[update.ID]
	if !known {
		return errors.New("no issue " + update.ID)
	}
	for field, value := range map[*string]*string{
		&issue.Title: update.Title, &issue.Description: update.Description, &issue.Acceptance: update.Acceptance,
		&issue.Design: update.Design, &issue.Status: update.Status,
	} {
		if value != nil {
			*field = *value
		}
	}
	if issue.Labels = edited(issue.Labels, update.AddLabels, update.RemoveLabels); update.State != nil {
		issue.State = update.State
	}
	m[issue.ID] = issue
	return nil
}

func (m memory) link(edge lifecycle.Edge) error {
	from, to := m[edge.From], m[edge.To]
	switch {
	case from.ID == "" || to.ID == "":
		return fmt.Errorf("no issue for %v", edge)
	case edge.Remove:
		from.WaitsFor = edited(from.WaitsFor, nil, []string{to.ID})
	case m.reaches(to.ID, from.ID):
		return fmt.Errorf("%v would create a cycle", edge)
	default:
		from.WaitsFor = edited(from.WaitsFor, []string{to.ID}, nil)
	}
	m[from.ID] = from
	return nil
}

func (m memory) reaches(from, to string) bool {
	return from == to || slices.ContainsFunc(m[from].WaitsFor, func(next string) bool { return m.reaches(next, to) })
}

// bd carries out those of bd's commands that the model's person types, and that remedies print.
func (m memory) bd(args ...string) error {
	issue := m[args[1]]
	switch args[0] {
	case "dep":
		return m.apply(lifecycle.Write{Edges: []lifecycle.Edge{{From: args[2], To: args[3], Remove: args[1] == "remove"}}})
	case "create": // TITLE --id ID --type TYPE
		return m.apply(lifecycle.Write{Create: []lifecycle.Issue{{ID: args[3], Title: args[1], Type: args[5], Status: lifecycle.StatusOpen, Priority: 2}}})
	case "delete":
		for id := range m {
			_ = m.link(lifecycle.Edge{From: id, To: issue.ID, Remove: true})
		}
		delete(m, issue.ID)
		return nil
	}
	fields := map[string]*string{
		"--title": &issue.Title, "--description": &issue.Description, "--acceptance": &issue.Acceptance, "--design": &issue.Design,
		"--status": &issue.Status, "--type": &issue.Type, "--parent": &issue.ParentID,
	}
	switch {
	case args[0] != "update" || issue.ID == "":
		return fmt.Errorf("bd %q fails", args)
	case args[2] == "--add-label":
		issue.Labels = edited(issue.Labels, strings.Split(args[3], ","), nil)
	case args[2] == "--remove-label":
		issue.Labels = edited(issue.Labels, nil, strings.Split(args[3], ","))
	default:
		*fields[args[2]] = args[3]
	}
	m[issue.ID] = issue
	return nil
}

func TestTheModelsStoreBehavesLikeBd(t *testing.T) {
	p := project(t)
	e, err := engine.Open(p.Dir)
	require.NoError(t, err)
	actual, model := e.Store.(*beads.Store), memory{}
	actual.Binary = inScratchHome(p)

	issue := func(id, parent, kind string, after ...string) lifecycle.Issue {
		return lifecycle.Issue{
			ID: id, ParentID: parent, Type: kind, Title: "-标题 🎉", Description: "-", Status: lifecycle.StatusOpen, Priority: 2,
			Labels: []string{"prism"}, WaitsFor: after, State: []byte(`{"v":1}`),
		}
	}
	create := func(issues ...lifecycle.Issue) lifecycle.Write { return lifecycle.Write{Create: issues} }
	update := func(update lifecycle.Update) lifecycle.Write { return lifecycle.Write{Update: &update} }
	edges := func(edges ...lifecycle.Edge) lifecycle.Write { return lifecycle.Write{Edges: edges} }
	const story, one, two, three = "app-s", "app-s.1", "app-s.2", "app-s.3"
	for i, step := range []struct {
		write lifecycle.Write
		bd    string
		fails bool
	}{
		{write: create(issue(story, "", "story"))},
		{write: create(issue(one, story, "task"), issue(two, story, "task", one))},
		{write: create(issue(three, story, "task"), issue(two, story, "task")), fails: true},
		{write: create(issue(three, story, "task", "app-nope")), fails: true},
		{write: create(issue(three, story, "task", two))},
		{write: edges(lifecycle.Edge{From: three, To: one}, lifecycle.Edge{From: one, To: two}), fails: true},
		{write: edges(lifecycle.Edge{From: two, To: one, Remove: true}, lifecycle.Edge{From: one, To: two}, lifecycle.Edge{From: three, To: two})},
		{bd: "update app-s --add-label mine,human:approved"},
		{write: update(lifecycle.Update{
			ID: story, Title: new("T"), Description: new(""), Acceptance: new("-a\r\n"), Design: new(" d "), Status: new("closed"),
			AddLabels: []string{"x"}, RemoveLabels: []string{"prism"}, State: []byte(`{"step":"gate","v":1}`),
		})},
		{write: update(lifecycle.Update{ID: "app-nope", Title: new("T")}), fails: true},
		{write: lifecycle.Write{Close: []string{three, "app-nope"}}, fails: true},
		{write: lifecycle.Write{Close: []string{three, one, story}}},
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
			assert.Equal(t, step.fails, model.bd(args...) != nil, "the model at %d", i)
		} else {
			assert.Equal(t, step.fails, actual.Apply(t.Context(), step.write) != nil, "bd at %d", i)
			assert.Equal(t, step.fails, model.apply(step.write) != nil, "the model at %d", i)
		}
		issues, err := actual.All(t.Context())
		require.NoError(t, err)
		require.Len(t, issues, len(model), "after %d", i)
		for _, got := range issues {
			want := model[got.ID]
			got.Created, got.WaitsFor = time.Time{}, edited(got.WaitsFor, nil, nil)
			assert.JSONEq(t, encoded(t, want), encoded(t, got), "after %d", i)
		}
	}
}

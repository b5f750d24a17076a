package promises

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"prism/internal/engine"
	"prism/internal/test/testkit"
	"prism/lifecycle"
)

const (
	root     = "app-r"
	ownLabel = "mine"
)

// move is one thing that an agent or a person does. A and B choose among whatever there is at that moment.
type move struct {
	Kind string
	A, B int
}

// game is a workflow and the moves played on it.
type game struct {
	Workflow string
	Moves    []move
}

// table is a world, and all that its players have been shown.
type table struct {
	*world
	steps []lifecycle.Step
}

func pick[T any](from []T, n int) T { return from[n%len(from)] }

// look is the current step, which joins those that may be answered late.
func (t *table) look() lifecycle.Step {
	step, _ := t.send(root, lifecycle.Look{})
	t.steps = append(t.steps, step)
	return step
}

func (t *table) anyID(n int) string { return pick(slices.Sorted(maps.Keys(t.store)), n) }

func artifacts(itemType string) []string {
	plan := testkit.Spec + testkit.Design
	return []string{
		testkit.Did, testkit.Accept, testkit.Pass, testkit.Spec, testkit.Design,
		plan + children(itemType, "a b", "b"),
		plan + children(itemType, "c", "a c", "b a"),
		plan + children(itemType, "a b", "b a"),
		plan + children(itemType, "b") + "drop: [{key: a, reason: Not needed.}]",
		plan + children(itemType, "a b") + "drop: [{key: b, reason: Not needed.}]",
		strings.Replace(plan+children(itemType, "a"), "test a}", "test c}", 1),
		"keep: [requirements, design, tasks]", "keep: [design, stories]", `questions: ["Whom?"]`, "answers: [All.]",
		"decision: approve", "{decision: refine, feedback: Again.}", "back: {to: design, reason: It cannot work.}",
		"{summary: Nothing., no_change: It was there.}", "{verdict: repair, findings: [{text: It is wrong.}]}",
		gap("implementation"), gap("design"), "", "[", "verdict: TODO",
	}
}

var moves = map[string]func(t *table, a, b int){
	"cooperate": func(t *table, a, _ int) {
		for range 1 + a%4 {
			t.cooperate(root)
		}
	},
	"send anything": func(t *table, a, _ int) {
		step := t.look()
		_, _ = t.submit(step.Ticket, pick(artifacts(step.Type), a))
	},
	"replan": func(t *table, a, b int) {
		id := t.look().ID
		_, _ = t.send(id, lifecycle.Refine{Feedback: "Otherwise."})
		step := t.look()
		if t.writesLeft < 0 {
			t.writesLeft = b%6 - 2
		}
		_, _ = t.submit(step.Ticket, artifacts(step.Type)[5+a%6])
	},
	"claim without work": func(t *table, a, _ int) {
		for range 1 + a%6 {
			t.files["noise"] = strconv.Itoa(t.clock)
			_, _ = t.submit(t.look().Ticket, pick([]string{testkit.Did, testkit.Did, testkit.Accept, testkit.Pass}, t.clock))
		}
	},
	"use an old ticket": func(t *table, a, b int) {
		step := pick(t.steps, a)
		_, _ = t.submit(step.Ticket, pick(artifacts(step.Type), b))
	},
	"approve an old digest": func(t *table, a, _ int) {
		t.look()
		step := pick(t.steps, a)
		_, _ = t.send(step.ID, lifecycle.Approve{Digest: step.Digest})
	},
	"command": func(t *table, a, b int) {
		_, _ = t.send(t.anyID(a), pick([]lifecycle.Event{
			lifecycle.Look{}, lifecycle.Look{Passive: true}, lifecycle.Retry{}, lifecycle.Reopen{Feedback: "Louder."},
			lifecycle.Refine{Feedback: "Otherwise."}, lifecycle.Cancel{},
		}, b))
	},
	"work on another item": func(t *table, a, b int) {
		for range 1 + b%4 {
			if issue := t.store[t.anyID(a)]; issue.Type == lifecycle.TypeStory {
				t.cooperate(issue.ID)
			}
		}
	},
	"edit through bd": func(t *table, a, b int) {
		_ = t.store.bd(append([]string{"update", t.anyID(a)}, pick([][]string{
			{"--design", "By hand."}, {"--description", "REQ-HI-001 by hand."}, {"--title", "By hand"}, {"--acceptance", ""},
			{"--add-label", "human:approved,phase:story:apply," + ownLabel}, {"--remove-label", "human:approved,prism"},
		}, b)...)...)
	},
	"set a status through bd": func(t *table, a, b int) {
		_ = t.store.bd("update", t.anyID(a), "--status", pick([]string{"closed", "open", "deferred", "in_progress"}, b))
	},
	"link through bd": func(t *table, a, b int) {
		if from, to := t.store[t.anyID(a)], t.store[t.anyID(b)]; from.ParentID == to.ParentID {
			_ = t.store.bd("dep", pick([]string{"add", "add", "remove"}, a+b), from.ID, to.ID)
		}
	},
	"add an issue through bd": func(t *table, a, b int) {
		id, other := fmt.Sprint("app-x", t.clock), t.store[t.anyID(a)]
		if t.store.bd("create", "By hand", "--id", id, "--type", pick([]string{"task", "story"}, b)) != nil {
			return
		}
		if b%3 == 0 {
			_ = t.store.bd("dep", "add", other.ID, id)
		} else if other.Type != lifecycle.TypeTask {
			_ = t.store.bd("update", id, "--parent", other.ID)
		}
	},
	"remove a Task through bd": func(t *table, a, b int) {
		if issue := t.store[t.anyID(a)]; issue.Type == lifecycle.TypeTask {
			_ = t.store.bd(pick([][]string{{"delete", issue.ID}, {"update", issue.ID, "--parent", ""}}, b)...)
		}
	},
	"change a file": func(t *table, a, b int) { t.files[pick(checked, a)] = pick([]string{"bad", "ok"}, b) },
	"use git": func(t *table, a, _ int) {
		if a%2 == 0 {
			t.commit(t.Modified())
		} else {
			t.branch = fmt.Sprint("branch", a%3)
		}
	},
	"delete local state": func(t *table, _, _ int) {
		clear(t.notes)
		clear(t.results)
	},
	"crash": func(t *table, a, _ int) {
		t.writesLeft = a % 3
		t.cooperate(root)
	},
}

var games = rapid.Custom(func(t *rapid.T) game {
	// Progress is likelier than any one mischief, or few games would get past the gate.
	kinds := slices.Concat(slices.Repeat([]string{"cooperate"}, 5), slices.Sorted(maps.Keys(moves)))
	uniform := func(t *rapid.T, label string) int { return int(rapid.Uint32().Draw(t, label) * 2654435761 >> 16) }
	return game{
		Workflow: rapid.SampledFrom([]string{"story", "light", "epic"}).Draw(t, "workflow"),
		Moves: rapid.SliceOfN(rapid.Custom(func(t *rapid.T) move {
			return move{pick(kinds, uniform(t, "kind")), uniform(t, "a") % 120, uniform(t, "b") % 120}
		}), 15, 60).Draw(t, "moves"),
	}
})

// begin gives a world its one item.
func begin(w *world, workflow string) *world {
	issue := w.catalog.Begin(w.catalog.Named(workflow), "Greet people", w)
	issue.ID = root
	w.store[root] = issue
	return w
}

// play returns the first promise that a game breaks, if any.
func play(w *world, g game) (found violation) {
	var log strings.Builder
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case violation:
			found = failure + violation("\nafter\n"+log.String())
		default:
			panic(failure)
		}
	}()
	t := &table{world: begin(w, g.Workflow)}
	t.look()
	for _, m := range g.Moves {
		fmt.Fprintln(&log, m)
		moves[m.Kind](t, m.A, m.B)
		w.writesLeft = -1
		w.clone().finish(root)
	}
	return ""
}

func TestThePromisesHoldAfterEveryMove(t *testing.T) {
	t.Parallel()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	require.NoError(t, flag.Set("rapid.checks", strconv.Itoa(scale(100, 400))))
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	played := 0
	rapid.Check(t, func(t *rapid.T) {
		g := games.Draw(t, "game")
		if found := play(newWorld(engine.Catalog), g); found != "" {
			t.Fatal(found)
		}
		played += len(g.Moves)
	})
	t.Logf("%d moves", played)
}

// withGuard is the catalog with another condition in place of a guard's.
func withGuard(guard lifecycle.Guard, holds func(*lifecycle.Item) bool) lifecycle.Catalog {
	var catalog lifecycle.Catalog
	for _, original := range engine.Catalog {
		flow := *original
		flow.Rules = slices.Clone(flow.Rules)
		for i, rule := range flow.Rules {
			if rule.Guard.Name == guard.Name {
				flow.Rules[i].Guard.Holds = holds
			}
		}
		catalog = append(catalog, &flow)
	}
	return catalog
}

func TestTheModelFindsPlantedFaults(t *testing.T) {
	t.Parallel()
	type item = *lifecycle.Item
	never := func(item) bool { return false }
	freshlyApproved := func(it item) bool {
		return it.Approved() && (it.Record.Step != lifecycle.Gate || it.Record.Approval.At.After(it.Record.History[len(it.Record.History)-1].At))
	}
	guard := func(guard lifecycle.Guard, holds func(item) bool) func() *world {
		return func() *world { return newWorld(withGuard(guard, holds)) }
	}
	for name, fault := range map[string]struct {
		world   func() *world
		promise string
	}{
		"a changed plan stays approved": {guard(lifecycle.NotApproved, func(it item) bool { return it.Record.Approval == nil }), "only a person approves"},
		"an approval is forgotten":      {guard(lifecycle.Approved, freshlyApproved), "no nagging"},
		"a reopened Task is overlooked": {guard(lifecycle.OpenChild, never), "done means it ran"},
		"a checked claim goes nowhere":  {guard(lifecycle.Checked, never), "no dead ends"},
		"a pass counts on any tree": {func() *world {
			w := newWorld(engine.Catalog)
			w.resultKey = func(check lifecycle.Check, _ string) string { return check.Run }
			return w
		}, "done means it ran"},
	} {
		t.Run(name, func(t *testing.T) {
			var found violation
			for seed := 0; found == "" && seed < 200; seed++ {
				found = play(fault.world(), games.Example(seed))
			}
			assert.Contains(t, found, fault.promise)
		})
	}
}

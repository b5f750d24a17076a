package promises

import (
	"flag"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"runtime/debug"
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
	"prism/lifecycle/item"
	"prism/lifecycle/lifecycletest"
	"prism/lifecycle/record"
	"prism/lifecycle/report"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

const (
	root     = "app-r"
	ownLabel = "mine"
	// scratchFile is the one that may be left out of a Story's tree.
	scratchFile = "scratch"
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
	steps []view.Step
}

func pick[T any](from []T, n int) T { return from[n%len(from)] }

// look is the current step, which joins those that may be answered late.
func (t *table) look() view.Step {
	step, _ := t.Send(root, lifecycle.Look{})
	t.steps = append(t.steps, step)
	return step
}

func (t *table) anyID(n int) string { return pick(slices.Sorted(maps.Keys(t.Store)), n) }

func artifacts(itemType string) []string {
	plan := testkit.Spec + testkit.Design
	return []string{
		testkit.Did, testkit.Accept, testkit.Pass, testkit.Spec, testkit.Design,
		plan + children(itemType, "a<b", "b"),
		plan + children(itemType, "c", "a<c", "b<a"),
		plan + children(itemType, "a<b", "b<a"),
		plan + children(itemType, "b") + "drop: [{key: a, reason: Not needed.}]",
		plan + children(itemType, "a<b") + "drop: [{key: b, reason: Not needed.}]",
		strings.Replace(plan+children(itemType, "a"), "test a}", "test c}", 1),
		"keep: [requirements, design, tasks]", "keep: [design, stories]", `questions: ["Whom?"]`, "answers: [All.]",
		"decision: approve", "{decision: refine, feedback: Again.}", "back: {to: design, reason: It cannot work.}",
		"{summary: Nothing., no_change: It was there.}", "{verdict: repair, findings: [{text: It is wrong.}]}",
		lifecycletest.Gap("implementation"), lifecycletest.Gap("design"), "", "[", "verdict: TODO",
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
		_, _ = t.Submit(step.Ticket, pick(artifacts(step.Type), a))
	},
	"replan": func(t *table, a, b int) {
		id := t.look().ID
		_, _ = t.Send(id, lifecycle.Refine{Feedback: "Otherwise."})
		step := t.look()
		if t.WritesLeft < 0 {
			t.WritesLeft = b%6 - 2
		}
		_, _ = t.Submit(step.Ticket, artifacts(step.Type)[5+a%6])
	},
	"claim without work": func(t *table, a, _ int) {
		for range 1 + a%6 {
			t.Files["noise"] = strconv.Itoa(t.Tick())
			_, _ = t.Submit(t.look().Ticket, pick([]string{testkit.Did, testkit.Did, testkit.Accept, testkit.Pass}, t.Tick()))
		}
	},
	"use an old ticket": func(t *table, a, b int) {
		step := pick(t.steps, a)
		_, _ = t.Submit(step.Ticket, pick(artifacts(step.Type), b))
	},
	"approve an old digest": func(t *table, a, _ int) {
		t.look()
		step := pick(t.steps, a)
		_, _ = t.Send(step.ID, lifecycle.Approve{Digest: step.Digest})
	},
	"command": func(t *table, a, b int) {
		_, _ = t.Send(t.anyID(a), pick([]lifecycle.Event{
			lifecycle.Look{}, lifecycle.Look{Passive: true}, lifecycle.Retry{}, lifecycle.Reopen{Feedback: "Louder."},
			lifecycle.Refine{Feedback: "Otherwise."}, lifecycle.Cancel{},
		}, b))
	},
	"work on another item": func(t *table, a, b int) {
		for range 1 + b%4 {
			if issue := t.Store[t.anyID(a)]; issue.Type == record.TypeStory {
				t.cooperate(issue.ID)
			}
		}
	},
	"edit through bd": func(t *table, a, b int) {
		_ = t.Store.Run(append([]string{"update", t.anyID(a)}, pick([][]string{
			{"--design", "By hand."}, {"--description", "REQ-HI-001 by hand."}, {"--title", "By hand"}, {"--acceptance", ""},
			{"--add-label", "human:approved,phase:story:apply," + ownLabel}, {"--remove-label", "human:approved,prism"},
		}, b)...)...)
	},
	"set a status through bd": func(t *table, a, b int) {
		_ = t.Store.Run("update", t.anyID(a), "--status", pick([]string{"closed", "open", "deferred", "in_progress"}, b))
	},
	"link through bd": func(t *table, a, b int) {
		if from, to := t.Store[t.anyID(a)], t.Store[t.anyID(b)]; from.ParentID == to.ParentID {
			_ = t.Store.Run("dep", pick([]string{"add", "add", "remove"}, a+b), from.ID, to.ID)
		}
	},
	"add an issue through bd": func(t *table, a, b int) {
		id, other := fmt.Sprint("app-x", t.Tick()), t.Store[t.anyID(a)]
		if t.Store.Run("create", "By hand", "--id", id, "--type", pick([]string{"task", "story"}, b)) != nil {
			return
		}
		if b%3 == 0 {
			_ = t.Store.Run("dep", "add", other.ID, id)
		} else if other.Type != record.TypeTask {
			_ = t.Store.Run("update", id, "--parent", other.ID)
		}
	},
	"remove a Task through bd": func(t *table, a, b int) {
		if issue := t.Store[t.anyID(a)]; issue.Type == record.TypeTask {
			_ = t.Store.Run(pick([][]string{{"delete", issue.ID}, {"update", issue.ID, "--parent", ""}}, b)...)
		}
	},
	"change a file": func(t *table, a, b int) { t.Files[pick(checked, a)] = pick([]string{"bad", "ok"}, b) },
	"use git": func(t *table, a, _ int) {
		if a%2 == 0 {
			t.Commit(t.Modified())
		} else {
			t.Branch = fmt.Sprint("branch", a%3)
		}
	},
	"change the hooks": func(t *table, a, _ int) {
		t.Hook = pick([]string{"", "prefix", "a:bad", "a:ok and formatted", "formatted:ok"}, a)
	},
	"choose paths": func(t *table, a, b int) {
		t.Files[scratchFile] = strconv.Itoa(t.Tick())
		_, _ = t.Send(root, lifecycle.ChoosePaths{Paths: []string{scratchFile}, Include: a%2 == 0, ByPerson: b%2 == 0})
	},
	"delete local state": func(t *table, _, _ int) {
		t.DeleteLocalState()
	},
	"crash": func(t *table, a, _ int) {
		t.WritesLeft = a % 3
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
	_, _ = w.Start(root, workflow, "Greet people")
	return w
}

// play returns the first promise that a game breaks, if any.
// The costly ones, that queries change nothing and that a willing player can finish, are tried after every nth move.
func play(w *world, g game, nth int) (found violation) {
	played := 0
	defer func() {
		if failure := recover(); failure != nil {
			found = violation(fmt.Sprint(failure, "\nafter\n", g.Moves[:min(played+1, len(g.Moves))]))
			if _, crashed := failure.(runtime.Error); crashed {
				found += violation(debug.Stack())
			}
		}
	}()
	t := &table{world: begin(w, g.Workflow)}
	t.look()
	for ; played < len(g.Moves); played++ {
		m := g.Moves[played]
		moves[m.Kind](t, m.A, m.B)
		if w.WritesLeft = -1; (len(g.Moves)-1-played)%nth == 0 {
			w.askEverything(t.anyID(m.A))
			w.clone().finish(root)
		}
	}
	return ""
}

// askEverything holds the queries to changing nothing, and to agreeing with each other and with `next`.
func (w *world) askEverything(id string) {
	before, snapshot := w.Saved(), w.Snapshot()
	w.Catalog.Board(snapshot, w)
	if q, refusal := w.Catalog.Query(snapshot, id, w); refusal == nil {
		page := q.View()
		report.Of(page)
		q.Document()
		_, _ = q.StepDiff()
		_, _ = q.Recheck()
		next := w.Decide(id, lifecycle.Look{}).Step
		if page.State == view.Blocked && page.Story == "" && next.Blocker != page.Blocker {
			broken("one view: the page of %s is blocked by %q, and next by %q", id, page.Blocker, next.Blocker)
		}
		if next.State == view.Blocked && page.State != view.Blocked && page.State != view.Running {
			broken("one view: next on %s is blocked by %q, and its page is not", id, next.Blocker)
		}
	}
	if w.Saved() != before || !reflect.DeepEqual(snapshot, w.Snapshot()) {
		broken("a query changes nothing: one on %s did", id)
	}
}

func TestThePromisesHoldAfterEveryMove(t *testing.T) {
	t.Parallel()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	require.NoError(t, flag.Set("rapid.checks", "50"))
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	played := 0
	rapid.Check(t, func(t *rapid.T) {
		g := games.Draw(t, "game")
		if found := play(newWorld(engine.Catalog), g, 1); found != "" {
			t.Fatal(found)
		}
		played += len(g.Moves)
	})
	t.Logf("%d moves", played)
}

func TestAMillionMoves(t *testing.T) {
	t.Parallel()
	const finishEvery = 20
	if *long {
		debug.SetGCPercent(800) // a world is small, and nearly all garbage
	}
	played, started := 0, 0
	for seed := range seeds(t) {
		if played >= scale(1000, 1_000_000/shardCount(t)) {
			break
		}
		g := games.Example(seed)
		require.Empty(t, play(newWorld(engine.Catalog), g, finishEvery), "seed %d", seed)
		played, started = played+len(g.Moves), started+1
	}
	t.Logf("%d moves in %d games", played, started)
}

// withGuard is the catalog with another condition in place of a guard's.
func withGuard(guard workflow.Guard, holds func(*item.Item) bool) lifecycle.Catalog {
	var catalog lifecycle.Catalog
	for _, original := range engine.Catalog {
		flow := *original
		flow.Rules = slices.Clone(flow.Rules)
		for i, rule := range flow.Rules {
			if rule.Guard.Name == guard.Name {
				flow.Rules[i].Guard.Holds = func(s workflow.Subject, _ workflow.Event) bool { return holds(s.(*item.Item)) }
			}
		}
		catalog = append(catalog, &flow)
	}
	return catalog
}

func TestTheModelFindsPlantedFaults(t *testing.T) {
	t.Parallel()
	never := func(*item.Item) bool { return false }
	neverApproved := func(it *item.Item) bool { return it.Record.Approval == nil }
	pastTheGate := func(it *item.Item) bool { return it.Approved() && it.Record.Step != workflow.Gate }
	guard := func(guard workflow.Guard, holds func(*item.Item) bool) func() *world {
		return func() *world { return newWorld(withGuard(guard, holds)) }
	}
	for name, planted := range map[string]struct {
		world   func() *world
		promise string
	}{
		"a changed plan stays approved": {guard(workflow.NotApproved, neverApproved), "only a person approves"},
		"an approval is forgotten":      {guard(workflow.Approved, pastTheGate), "no nagging"},
		"a reopened Task is overlooked": {guard(workflow.OpenChild, never), "done means it ran"},
		"a checked claim goes nowhere":  {guard(workflow.ReviewDue, never), "no dead ends"},
		"a pass counts on any tree": {func() *world {
			w := newWorld(engine.Catalog)
			w.ResultKey = func(check record.Check, _ string) string { return check.Run }
			return w
		}, "done means it ran"},
	} {
		t.Run(name, func(t *testing.T) {
			var found violation
			for seed := 0; found == "" && seed < 200; seed++ {
				found = play(planted.world(), games.Example(seed), 1)
			}
			assert.Contains(t, found, planted.promise)
		})
	}
}

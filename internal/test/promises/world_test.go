package promises

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"prism/approval"
	"prism/internal/fault"
	"prism/internal/local"
	"prism/lifecycle"
)

type files = map[string]string

// world is the model's project: a store, a work tree and local state. It is the lifecycle.Facts of every decision.
// The check "test NAME" passes while the file NAME starts with "ok".
type world struct {
	catalog lifecycle.Catalog
	store   memory
	files   files
	commits []files
	branch  string
	clock   int

	notes   map[string]string
	results map[string]lifecycle.Result

	// writesLeft, unless it is negative, counts down to a crash.
	writesLeft int
	// resultKey is what results are cached by.
	resultKey func(check lifecycle.Check, tree string) string
	witness
}

func newWorld(catalog lifecycle.Catalog) *world {
	return &world{
		catalog: catalog, store: memory{}, files: files{}, commits: []files{{}}, branch: "main", writesLeft: -1,
		notes: map[string]string{}, results: map[string]lifecycle.Result{},
		resultKey: func(check lifecycle.Check, tree string) string { return check.Run + tree },
		witness:   witness{approved: map[string]string{}, passed: map[string]bool{}},
	}
}

func (w *world) clone() *world {
	other := *w
	other.store, other.files, other.commits = maps.Clone(w.store), maps.Clone(w.files), slices.Clone(w.commits)
	other.notes, other.results = maps.Clone(w.notes), maps.Clone(w.results)
	other.approved, other.passed = maps.Clone(w.approved), maps.Clone(w.passed)
	return &other
}

func (w *world) Now() time.Time {
	w.clock++
	return time.Unix(int64(w.clock), 0).UTC()
}

func (w *world) Actor() string                             { return "somebody" }
func (w *world) Settings() lifecycle.Settings              { return lifecycle.Settings{} }
func (w *world) Trusts(approval.Plan, approval.Grant) bool { return true }
func (w *world) Root() string                              { return "/app" }
func (w *world) Exists(string) bool                        { return true }
func (w *world) Modified() []string                        { return differing(w.head(), w.files) }
func (w *world) Diff(lifecycle.Mark) lifecycle.Diff        { return lifecycle.Diff{} }
func (w *world) Moved(string) lifecycle.Diff               { return lifecycle.Diff{} }
func (w *world) Pending(lifecycle.Commit) bool             { return false }
func (w *world) Recall(lifecycle.Topic) []string           { return nil }
func (w *world) head() files                               { return w.commits[len(w.commits)-1] }
func (w *world) treeID() string                            { return local.Key(fmt.Sprint(w.files)) }

func (w *world) Proof(lifecycle.Check, lifecycle.Mark) (lifecycle.Proof, bool) {
	return lifecycle.Proof{}, true
}

func (w *world) Notes(id string) (notes lifecycle.Notes) {
	_ = json.Unmarshal([]byte(w.notes[id]), &notes) // there may be none
	return notes
}

func (w *world) Tree([]string) lifecycle.Tree {
	mark := lifecycle.Mark{Root: w.Root(), Branch: w.branch, Head: strconv.Itoa(len(w.commits) - 1), At: w.Now(), Modified: files{}}
	for _, path := range w.Modified() {
		mark.Modified[path] = w.files[path]
	}
	return lifecycle.Tree{Mark: mark, ID: w.treeID()}
}

func (w *world) Changes(since lifecycle.Mark) (changes lifecycle.Changes) {
	head, _ := strconv.Atoi(since.Head)
	before := maps.Clone(w.commits[head])
	maps.Copy(before, since.Modified)
	changes.Paths = differing(before, w.files)
	changes.Uncommitted = slices.DeleteFunc(slices.Clone(changes.Paths), func(path string) bool { return w.files[path] == w.head()[path] })
	return changes
}

func (w *world) Result(check lifecycle.Check) (lifecycle.Result, bool) {
	result, known := w.results[w.resultKey(check, w.treeID())]
	return result, known
}

// differing needs no case for deleted files: the model only ever writes them.
func differing(before, after files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(path string) bool { return before[path] == after[path] })
}

func (w *world) commit(paths []string) string {
	next := maps.Clone(w.head())
	for _, path := range paths {
		next[path] = w.files[path]
	}
	w.commits = append(w.commits, next)
	return strconv.Itoa(len(w.commits) - 1)
}

var crash = &fault.Refusal{Code: "crash"}

// send does for an event what the engine does, and shows the witness all that happens.
func (w *world) send(id string, event lifecycle.Event) (lifecycle.Step, *fault.Refusal) {
	for range 10 {
		decision := w.decide(id, event)
		for _, write := range decision.Writes {
			if w.writesLeft--; w.writesLeft == -1 {
				return lifecycle.Step{}, crash
			}
			w.seeWrite(write, event)
			if err := w.store.apply(write); err != nil {
				broken("no dead ends: the store refuses a write: %v", err)
			}
		}
		for id, notes := range decision.Notes {
			data, _ := json.Marshal(notes)
			w.notes[id] = string(data)
		}
		if !decision.Again {
			event = lifecycle.Look{}
		}
		switch {
		case decision.Refusal != nil:
			return lifecycle.Step{}, decision.Refusal
		case decision.Commit != nil:
			submit := event.(lifecycle.Submit)
			submit.Committed = &lifecycle.Commit{ID: w.commit(w.Changes(decision.Commit.Since).Uncommitted)}
			event = submit
		case decision.Job != nil:
			w.run(*decision.Job)
		default:
			w.seeStep(decision.Step)
			return decision.Step, nil
		}
	}
	broken("no dead ends: %T on %s never comes to a step", event, id)
	return lifecycle.Step{}, nil
}

// decide reads as little as the engine does, so that a decision which needs more must say so.
func (w *world) decide(id string, event lifecycle.Event) lifecycle.Decision {
	if _, submitted := event.(lifecycle.Submit); submitted {
		root, _, _ := strings.Cut(id, ".")
		family := slices.DeleteFunc(w.store.all(), func(issue lifecycle.Issue) bool { return !strings.HasPrefix(issue.ID, root) })
		if decision := w.catalog.Decide(lifecycle.Snapshot{Issues: family, Partial: true}, id, event, w); !decision.NeedsAll {
			return decision
		}
	}
	return w.catalog.Decide(w.catalog.Related(w.store.all(), id), id, event, w)
}

func (w *world) run(job lifecycle.Job) {
	w.requireApproval(job.Item, "ran a command")
	for _, check := range job.Checks {
		result := lifecycle.Result{Started: w.Now(), Failure: "exit 1"}
		if strings.HasPrefix(w.files[strings.TrimPrefix(check.Run, "test ")], "ok") {
			result.Failure, w.passed[check.Run+w.treeID()] = "", true
		}
		w.results[w.resultKey(check, w.treeID())] = result
	}
}

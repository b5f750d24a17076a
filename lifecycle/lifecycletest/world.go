// Package lifecycletest is a whole project in memory, on which the real rules run in microseconds: a store, a work
// tree, checks and local state. It also runs transcripts, which are the core's tests and its examples.
package lifecycletest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"prism/approval"
	"prism/internal/fault"
	"prism/lifecycle"
	"prism/lifecycle/change"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// World is a project. It is the outside.Facts of every decision on it.
type World struct {
	Catalog lifecycle.Catalog
	Store   Store
	Repo
	// Config holds the project's settings, and Learned what its memory offers to every brief.
	Config  outside.Settings
	Learned []string
	// Lessons are those that decisions have handed to the memory.
	Lessons []outside.Lesson

	// WritesLeft, unless it is negative, counts down to a crash.
	WritesLeft int
	// SlowChecks makes a command answer that checks are running, as it does when its wait is over.
	SlowChecks bool
	// Hook is the commit's, if any: "lint" refuses a file that says "ok-FIXME", "prefix" wants "fix: " in the message,
	// and "PATH:TEXT" rewrites a file.
	Hook string
	// ResultKey is what the results of checks are kept by.
	ResultKey func(check record.Check, tree string) string
	// Witness, if set, is shown all that happens.
	Witness Witness

	clock     int
	notes     map[string]string
	results   map[string]record.Result
	hooked    map[string]change.Hooked
	replanted map[string]record.Proof
	// committed is set for the one decision that follows a commit.
	committed *record.Commit
}

// Witness watches a World.
type Witness interface {
	SeeDecision(decision lifecycle.Decision)
	SeeWrite(write record.Write, event lifecycle.Event)
	SeeCheck(item string, check record.Check, passed bool)
	SeeStep(step view.Step)
}

// New is an empty project.
func New(catalog lifecycle.Catalog) *World {
	return &World{
		Catalog: catalog, Store: Store{}, Repo: newRepo(), WritesLeft: -1,
		notes: map[string]string{}, results: map[string]record.Result{}, hooked: map[string]change.Hooked{},
		replanted: map[string]record.Proof{},
		Config:    outside.Settings{Settings: record.Settings{Commit: "auto", Proof: "off"}},
		ResultKey: func(check record.Check, tree string) string { return check.Run + tree },
	}
}

// Clone is a world that can go its own way, with no witness.
func (w *World) Clone() *World {
	other := *w
	other.Store, other.Repo, other.Lessons = maps.Clone(w.Store), w.clone(), slices.Clip(w.Lessons)
	other.notes, other.results, other.Witness = maps.Clone(w.notes), maps.Clone(w.results), nil
	other.hooked, other.replanted = maps.Clone(w.hooked), maps.Clone(w.replanted)
	return &other
}

// Saved is all that outlasts a command, as text.
func (w *World) Saved() string {
	state, _ := json.Marshal([]any{w.Store, w.Files, w.commits, w.notes, len(w.Lessons)}) // all of it is JSON's kind
	return string(state)
}

// DeleteLocalState does what deleting .prism/local does.
func (w *World) DeleteLocalState() {
	clear(w.notes)
	clear(w.results)
	clear(w.hooked)
	clear(w.replanted)
}

// Tick moves the clock on by a second, and returns a number that it has not returned before.
func (w *World) Tick() int {
	w.clock++
	return w.clock
}

// Start creates an item with this ID.
func (w *World) Start(id, workflow, request string) (view.Step, *fault.Refusal) {
	w.Tick()
	issue := w.Catalog.Begin(w.Catalog.Named(workflow), request, w)
	issue.ID, issue.Created = id, w.Now()
	w.Store[id] = issue
	return w.Send(id, lifecycle.Look{Started: true})
}

// Submit hands in an artifact.
func (w *World) Submit(ticket, artifact string) (view.Step, *fault.Refusal) {
	w.Tick()
	id, _ := lifecycle.TicketItem(ticket)
	return w.Send(id, lifecycle.Submit{Ticket: ticket, Artifact: []byte(artifact), At: w.Now()})
}

// ErrCrash is the answer of a command that was killed.
var ErrCrash = &fault.Refusal{Code: "crash"}

// Send does for an event what the engine does. It panics if the store refuses a write, or no step ever comes.
func (w *World) Send(id string, event lifecycle.Event) (view.Step, *fault.Refusal) {
	const patience = 10
	for range patience {
		w.Tick()
		decision := w.Decide(id, event)
		if w.committed = nil; w.Witness != nil {
			w.Witness.SeeDecision(decision)
		}
		if !w.save(decision, event) {
			return view.Step{}, ErrCrash
		}
		switch event = decision.Then; {
		case decision.Refusal != nil || decision.Setback != nil:
			return view.Step{}, cmp.Or(decision.Refusal, decision.Setback)
		case decision.Commit != nil:
			w.committed = w.workTree(decision.Commit.Scope).commit(*decision.Commit)
		case decision.Job != nil && !w.SlowChecks:
			w.Run(*decision.Job)
		default:
			if w.Witness != nil {
				w.Witness.SeeStep(decision.Step)
			}
			return decision.Step, nil
		}
	}
	panic(fmt.Sprintf("no dead ends: %T on %s never comes to a step", event, id))
}

// Decide saves nothing. It reads as little as the engine does, so that a decision which needs more must say so.
func (w *World) Decide(id string, event lifecycle.Event) lifecycle.Decision {
	if _, submitted := event.(lifecycle.Submit); submitted {
		root, _, _ := strings.Cut(id, ".")
		family := slices.DeleteFunc(w.Store.All(), func(issue record.Issue) bool {
			return !strings.HasPrefix(issue.ID, root)
		})
		decision := w.Catalog.Decide(record.Snapshot{Issues: family, Partial: true}, id, event, w)
		if !decision.NeedsAll {
			return decision
		}
	}
	return w.Catalog.Decide(w.Catalog.Related(w.Store.All(), id), id, event, w)
}

// Snapshot is the whole store.
func (w *World) Snapshot() record.Snapshot { return record.Snapshot{Issues: w.Store.All()} }

// save reports whether it came to its end before a crash.
func (w *World) save(decision lifecycle.Decision, event lifecycle.Event) bool {
	for _, write := range decision.Writes {
		if w.WritesLeft--; w.WritesLeft == -1 {
			return false
		}
		if w.Witness != nil {
			w.Witness.SeeWrite(write, event)
		}
		if err := w.Store.Apply(write); err != nil {
			panic(fmt.Sprintf("no dead ends: the store refuses a write: %v", err))
		}
	}
	for id, notes := range decision.Notes {
		data, _ := json.Marshal(notes) // as the engine keeps them
		if w.notes[id] = string(data); w.notes[id] == "{}" {
			delete(w.notes, id)
		}
	}
	w.Lessons = append(w.Lessons, decision.Lessons...)
	return true
}

// Now is a time that stands still within a decision.
func (w *World) Now() time.Time { return time.Date(2027, 1, 1, 0, 0, w.clock, 0, time.UTC) }

// Actor is always the same.
func (w *World) Actor() string { return "dev" }

// Settings gives Config.
func (w *World) Settings() outside.Settings { return w.Config }

// Trusts takes any signature for a good one.
func (w *World) Trusts(_ approval.Plan, grant approval.Grant) bool {
	return !w.Config.Signed || grant.Channel == approval.Signed
}

// Recall gives Learned, whatever the topic.
func (w *World) Recall(outside.Topic) []string { return w.Learned }

// Notes are an item's, or none.
func (w *World) Notes(id string) (notes record.Notes) {
	if saved := w.notes[id]; saved != "" {
		_ = json.Unmarshal([]byte(saved), &notes) // save wrote them
	}
	return notes
}

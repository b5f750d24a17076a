// Package outside is all that passes between a decision and the world beyond the store: what it may ask, and what
// it may order.
package outside

import (
	"time"

	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
)

// Facts answers what a decision needs to know of the world outside the store.
//
// Decide asks only for what the step at hand needs, so planning never pays for git.
// An implementation gives the same answer to the same question throughout a decision.
// If it cannot answer, it returns a zero value and its owner discards the decision.
type Facts interface {
	item.Facts
	// Actor names whoever sent the event.
	Actor() string
	Settings() Settings
	Place() change.Place
	// Exists reports whether a path, absolute or relative to the project, exists.
	Exists(path string) bool
	// Modified lists the paths that differ from HEAD.
	Modified() []string
	// Recall lists what the project has learned that bears on a topic, as much as a brief is to hold.
	Recall(topic Topic) []string

	// WorkTree is the work tree as far as it is in a scope.
	WorkTree(scope change.Scope) WorkTree
	// Pending reports whether the paths of a commit that could not be made still await one.
	Pending(commit record.Commit) bool
	// Presence finds a closed Story's change in this work tree. What was written before a time is not that change.
	Presence(story string, commit record.Commit, after time.Time) change.Presence
}

// WorkTree answers what a decision needs to know of one item's tree.
type WorkTree interface {
	Tree() change.Tree
	// Changes lists what was changed here, rather than pulled in, between a mark and Tree.
	Changes(since record.Mark) change.Changes
	// Diff is Changes with its text.
	Diff(since record.Mark) change.Diff
	// Moved is the difference from an earlier tree to Tree.
	Moved(tree string) change.Diff
	// Vanished lists the paths of those edits of which Tree has nothing left.
	Vanished(edits []record.Edit) []string

	// Result is the latest result of a check on Tree.
	Result(check record.Check) (record.Result, bool)
	// Proof is what the passing of a check is worth for the changes since a mark.
	Proof(check record.Check, since record.Mark) (record.Proof, bool)
	// OnBase is how a check did on the tree on which a Story began.
	OnBase(check record.Check, base record.Mark) (record.Result, bool)
	// Replanted is a finished Task's proof, once its unnoticed faults were tried again on Tree.
	Replanted(task string) (record.Proof, bool)
	// Hooked is the answer of the commit's hooks, and Trial how some checks did on exactly Tree.
	Hooked(order change.HookOrder) (change.Hooked, bool)
	Trial(checks []record.Check) (change.Trial, bool)
	// Committed is what came of the order to commit that the previous decision gave, or nil.
	Committed() *record.Commit
}

// Settings are the project's choices that bear on a decision.
type Settings struct {
	record.Settings
	Checks, Setup []string
	// Signed is set when only signed approvals count.
	Signed bool
}

// Topic is what an item is about, for finding what the project has learned of it.
type Topic struct {
	Text  string
	Files []string
}

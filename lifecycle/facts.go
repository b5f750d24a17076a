package lifecycle

import (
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

	// Tree is the work tree as it is now, without files that checks are known to write.
	Tree(byproducts []string) change.Tree
	// Changes lists what was changed here, rather than pulled in, between a mark and Tree.
	Changes(since record.Mark) change.Changes
	// Diff is Changes with its text.
	Diff(since record.Mark) change.Diff
	// Moved is the difference from an earlier tree to Tree.
	Moved(tree string) change.Diff
	// Pending reports whether the paths of a commit that could not be made still await one.
	Pending(commit record.Commit) bool

	// Result is the latest result of a check on Tree.
	Result(check record.Check) (record.Result, bool)
	// Proof is the result of a check's control run for the changes since a mark.
	Proof(check record.Check, since record.Mark) (record.Proof, bool)
}

// Settings are the project's choices that bear on a decision.
type Settings struct {
	Checks []string
	// Signed is set when only signed approvals count.
	Signed bool
	Proof  bool
}

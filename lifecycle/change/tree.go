// Package change says which paths are a Story's, and why the others are not. It reads no file and runs no git.
package change

import (
	"prism/approval"
	"prism/lifecycle/record"
)

// Place is where a work tree stands. It takes no git process to learn.
type Place struct {
	Root string
	// Branch is empty on a detached HEAD.
	Branch string
	// Merging is set while a merge awaits its commit.
	Merging bool
}

// Tree is the content of a work tree.
type Tree struct {
	record.Mark
	// ID depends on the content alone, not on what is committed or staged.
	ID string `json:"id"`
	// Byproducts are the files and folders left out because checks write them.
	Byproducts []string `json:"byproducts,omitempty"`
}

// Changes are paths, relative to the top of the work tree.
type Changes struct {
	Paths []string
	// Uncommitted are those of Paths that differ from HEAD.
	Uncommitted []string
	// Mixed are those of Uncommitted that also hold edits from before the mark.
	Mixed []string
}

// Diff is a set of changes as a reviewer reads them.
type Diff struct {
	Files []FileDiff `json:"files"`
	// Concerns name tests that were deleted, skipped or weakened.
	Concerns []string `json:"concerns"`
}

// FileDiff is the change to one file.
type FileDiff struct {
	record.FileStat
	// Local is the path relative to the project, as a plan spells it.
	Local   string `json:"-"`
	Patch   string `json:"patch"`
	Created bool   `json:"created"`
	Deleted bool   `json:"deleted"`
	Test    bool   `json:"test"`
}

// CommitOrder asks for a verified Story's changes to be committed.
type CommitOrder struct {
	Item    string
	Message string
	Since   record.Mark
	// Plan, Grant and Results are for the receipt.
	Plan    approval.Plan
	Grant   approval.Grant
	Results []string
}

// Trailer is the git trailer that names a commit's Story.
const Trailer = "Prism-Story"

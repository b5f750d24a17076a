// Package change says which paths are a Story's, and why the others are not. It reads no file and runs no git.
package change

import (
	"strings"

	"prism/internal/lists"
	"prism/lifecycle/record"
)

// Place is where a work tree stands. It takes no git process to learn.
type Place struct {
	Root string
	// Project is the project's folder within Root, with forward slashes; "." at the top.
	Project string
	// Branch is empty on a detached HEAD.
	Branch string
	// Jujutsu is set if that shares the work tree. It detaches HEAD as a matter of course.
	Jujutsu bool
	// Operation is the git command that is under way, such as "merge" or "rebase", if any is.
	Operation string
}

// Tree is a work tree as far as it is a Story's: HEAD, with the Story's changes and no others.
type Tree struct {
	record.Mark
	// ID depends on the content alone, not on what is committed or staged.
	ID      string           `json:"id"`
	LeftOut []record.LeftOut `json:"left_out,omitempty"`
	// Conflicts lists the paths that git holds to be unmerged.
	Conflicts []string `json:"conflicts,omitempty"`
	// Lost lists the paths whose edits from before the Story are gone, and in no commit or stash.
	Lost []string `json:"lost,omitempty"`
}

// LeftOutAs lists the paths that are left out for one reason.
func (t Tree) LeftOutAs(reason record.Reason) (paths []string) {
	for _, left := range t.LeftOut {
		if left.Reason == reason {
			paths = append(paths, left.Path)
		}
	}
	return paths
}

// Named lists what a reader is told is left out.
func (t Tree) Named() []record.LeftOut {
	return Fold(lists.Filter(t.LeftOut, func(left record.LeftOut) bool { return left.Reason != record.BuildOutput }))
}

// Fold names a crowd of paths that are left out for one reason by their top folder, as FOLDER/**.
func Fold(all []record.LeftOut) []record.LeftOut {
	const crowd = 20
	folded := func(left record.LeftOut) record.LeftOut {
		if folder, _, nested := strings.Cut(left.Path, "/"); nested {
			left.Path = folder + "/**"
		}
		return left
	}
	counts := map[record.LeftOut]int{}
	for _, left := range all {
		counts[folded(left)]++
	}
	return lists.Unique(lists.Map(all, func(left record.LeftOut) record.LeftOut {
		if counts[folded(left)] > crowd {
			return folded(left)
		}
		return left
	}))
}

// Extras lists what the work tree has that a copy of the tree would not, so that a check could tell them apart.
func (t Tree) Extras() []record.LeftOut {
	return lists.Filter(t.LeftOut, func(left record.LeftOut) bool {
		return left.Reason != record.Cache && left.Reason != record.IgnoredBefore
	})
}

// Changes are what a Story has done since a mark. Paths are relative to the top of the work tree.
type Changes struct {
	Paths []string
	// Edits has one entry for each of Paths.
	Edits []record.Edit
	// Uncommitted are those of Paths that differ from HEAD.
	Uncommitted []string
}

// Diff is a set of changes as a reviewer reads them.
type Diff struct {
	Files []FileDiff `json:"files"`
	// Concerns name tests that were deleted, skipped or weakened.
	Concerns []string `json:"concerns"`
	Alarms   []Alarm  `json:"alarms,omitempty"`
	// LeftOut names each path that is no part of it, with the reason.
	LeftOut []string `json:"left_out,omitempty"`
}

// FileDiff is the change to one file.
type FileDiff struct {
	record.FileStat
	// Local is the path relative to the project, as a plan spells it.
	Local string `json:"-"`
	// Patch shows no secret. If Cut is set, it was too long to keep, and is only a header.
	Patch   string `json:"patch"`
	Cut     bool   `json:"-"`
	Created bool   `json:"created"`
	Deleted bool   `json:"deleted"`
	Test    bool   `json:"test"`
	// Damage is what the patch showed before it was made fit to read.
	Damage []AlarmKind `json:"-"`
}

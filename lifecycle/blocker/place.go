package blocker

import (
	"fmt"

	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
)

// UnderWay is a git command, such as a merge or a rebase, that has yet to be finished. It is nil for none.
func UnderWay(operation string) *Blocker {
	if operation == "" {
		return nil
	}
	way := "git " + operation + " --continue"
	if operation == "merge" {
		way = "git commit --no-edit"
	}
	return newBlocker(Git, way,
		"a git %s is under way, and its changes would count as the Story's: resolve it, and finish or abort it", operation)
}

// Conflicts are paths that git holds to be unmerged, as after `git stash pop`.
func Conflicts(paths []string) *Blocker {
	return newBlocker(Git, "git status", "git has unresolved conflicts in %s: resolve them, and `git add` the files",
		prose.SomeOf(paths, 5))
}

// Overlap is a file in which a Story has changed lines that a person had edited before it.
func Overlap(id string, paths []string) *Blocker {
	return newBlocker(ForPerson, remedy.Choose(id, true, paths...),
		"%s had uncommitted edits before the Story, and the Story has changed the same lines. A person decides: "+
			"commit both with the command below, or neither with `prism exclude`", prose.SomeOf(paths, 5))
}

// Unlanded is an item that builds on a Story whose change this work tree lacks. commit has it, if that is known.
func Unlanded(id, story, commit string) *Blocker {
	found := newBlocker(Lacking, remedy.Retry(id), "%s builds on %s, whose change is not in this work tree", id, story)
	if found.Story = story; commit != "" {
		found.Cause, found.Remedy = found.Cause+orGoOnHere(id), "git merge "+record.ShortID(commit)
	}
	return found
}

// Uncommitted is a verified Story whose commit Prism could not make.
func Uncommitted(story string, commit record.Commit) *Blocker {
	return newBlocker(Git, commit.Command, "%s is verified, but not committed: %s", story, commit.Reason)
}

func orGoOnHere(id string) string {
	return fmt.Sprintf(". To go on here instead: `%s`", remedy.Retry(id))
}

// InOtherWorkTree is a Story whose work is in another folder, which may be on another machine.
func InOtherWorkTree(id, root string, exists bool) *Blocker {
	if !exists {
		return newBlocker(Elsewhere, remedy.Retry(id), "%s was begun in %s, which is not on this machine", id, root)
	}
	return newBlocker(Elsewhere, "cd "+prose.ShellWord(root), "%s is being worked on in %s%s", id, root, orGoOnHere(id))
}

// OnOtherBranch is a Story whose work began on another branch than the present one.
func OnOtherBranch(id string, began record.Mark, present string) *Blocker {
	if began.Branch == "" {
		return newBlocker(OtherBranch, "git switch --detach "+began.Head,
			"%s was begun on a detached HEAD%s", id, orGoOnHere(id))
	}
	detached := prose.When(present == "", ", and HEAD is detached: finish any rebase first")
	return newBlocker(OtherBranch, "git switch "+prose.ShellWord(began.Branch),
		"%s was begun on the branch %s%s%s", id, began.Branch, detached, orGoOnHere(id))
}

// OccupiedBy sends a Story to the rival that has uncommitted work in its way, unless the rival would only send it on.
func OccupiedBy(id, rival string, paths []string, rivals *Blocker) *Blocker {
	cause := fmt.Sprintf("%s has uncommitted work in this work tree (%s)", rival, prose.SomeOf(paths, 5))
	if rivals != nil && rivals.Kind == Waiting {
		return newBlocker(Occupied, remedy.Retry(id),
			"%s, and %s. Commit that work, use another work tree, or let %s take it over", cause, rivals.Cause, id)
	}
	return newBlocker(Occupied, remedy.Next(rival),
		"%s. Finish or cancel it, or use another work tree. If these changes belong to %s: `%s`",
		cause, id, remedy.Retry(id))
}

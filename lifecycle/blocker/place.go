package blocker

import (
	"fmt"

	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
)

// Merging is a merge that awaits its commit.
func Merging() *Blocker {
	return newBlocker(Git, "git commit --no-edit",
		"a merge is under way, and its changes would count as the Story's: resolve it and commit")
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

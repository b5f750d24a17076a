package blocker

import (
	"strings"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
)

// Unreadable is a record that cannot be used.
func Unreadable(refusal *fault.Refusal) *Blocker {
	return newBlocker(Invalid, refusal.Remedy, "%s", refusal.Message)
}

// ChangedType is an item whose type is no longer that of its workflow.
func ChangedType(issue record.Issue, begunAs string) *Blocker {
	return newBlocker(Invalid, "bd update "+issue.ID+" --type "+begunAs,
		"%s was begun as %s, but its type is now %s", issue.ID, record.NounWithArticle(begunAs), issue.Type)
}

// ForeignLabels are phases of another type of item.
func ForeignLabels(issue record.Issue, labels []string) *Blocker {
	return newBlocker(Invalid, removeLabels(issue.ID, labels),
		"%s is %s, but has the label %s", issue.ID, record.NounWithArticle(issue.Type), prose.List(labels))
}

// SeveralPhases is an item with more than one phase label, of which some are too many.
func SeveralPhases(id string, labels, surplus []string) *Blocker {
	return newBlocker(Invalid, removeLabels(id, surplus), "%s has more than one phase label: %s", id, prose.List(labels))
}

func removeLabels(id string, labels []string) string {
	return "bd update " + id + " --remove-label " + strings.Join(labels, ",")
}

// MisplacedChild breaks the hierarchy. It is to be given the wanted type or, for none, taken from its parent.
func MisplacedChild(child, parent record.Issue, wanted string) *Blocker {
	mend := ` --parent ""`
	if wanted != "" {
		mend = " --type " + wanted
	}
	return newBlocker(Invalid, "bd update "+child.ID+mend,
		"%s is %s directly under the %s %s; the hierarchy is Epic → Story → Task",
		child.ID, record.NounWithArticle(child.Type), record.Noun(parent.Type), parent.ID)
}

// Cycle is a way among the children that ends where it began, with the IDs of its first edge.
func Cycle(keys []string, from, to string) *Blocker {
	return newBlocker(Invalid, "bd dep remove "+from+" "+to, "%s is a cycle", prose.Arrows(keys))
}

const waitsForOpen = "%s waits for %s (%s), which is open"

// WaitsForItem is an item that comes after one of Prism's.
func WaitsForItem(id string, other record.Issue) *Blocker {
	return newBlocker(Waiting, remedy.Next(other.ID), waitsForOpen, id, other.ID, other.Title)
}

// WaitsInVain is an item that comes after an issue that is not Prism's, or that in turn needs the item.
func WaitsInVain(id string, other record.Issue, circular bool) *Blocker {
	return newBlocker(Held, "bd dep remove "+id+" "+other.ID,
		waitsForOpen+prose.When(circular, ", and cannot finish before it"), id, other.ID, other.Title)
}

// OnHold is a child that somebody has put aside.
func OnHold(child record.Issue) *Blocker {
	return newBlocker(Held, remedy.Open(child.ID), "%s is set to %s, and nothing else is ready", child.ID, child.Status)
}

// EpicUnapproved is a Story whose Epic has not passed its own gate.
func EpicUnapproved(epic string) *Blocker {
	return newBlocker(Waiting, remedy.Next(epic), "the plan of its Epic, %s, has to be approved first", epic)
}

// BuildsOnUnverified is a Story that builds on one that was never verified.
func BuildsOnUnverified(story record.Issue, earlier string, standing record.Standing) *Blocker {
	return newBlocker(Held, remedy.Open(earlier),
		"%s waits for %s, which was %s, not verified. Take it up again, or drop it with `prism refine %s FEEDBACK`",
		story.ID, earlier, standing, story.ParentID)
}

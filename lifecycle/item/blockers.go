package item

import (
	"cmp"
	"slices"

	"prism/internal/lists"
	"prism/lifecycle/blocker"
)

// WaitingFor is the blocker of an item that comes after an open one.
func WaitingFor(it, other *Item) *blocker.Blocker {
	if circular := other.Needs(it); circular || other.IsTask() {
		return blocker.WaitsInVain(it.ID, other.Issue, circular)
	}
	return blocker.WaitsForItem(it.ID, other.Issue)
}

// NothingReady finds why no open child can start. With no cycle, one is on hold or waits for an outsider.
func NothingReady(it *Item) *blocker.Blocker {
	if it.Current() != nil {
		return nil
	}
	open := it.OpenChildren()
	if i := slices.IndexFunc(open, (*Item).OnHold); i >= 0 {
		return blocker.OnHold(open[i].Issue)
	}
	for _, child := range open {
		if outside := lists.Without(child.OpenBefore(), open); len(outside) > 0 {
			return WaitingFor(child, outside[0])
		}
	}
	return nil
}

// ChildBuildsOnUnverified finds any such Story in an Epic.
func ChildBuildsOnUnverified(it *Item) *blocker.Blocker {
	if !it.IsEpic() {
		return nil
	}
	return cmp.Or(lists.Map(it.OpenChildren(), BuildsOnUnverified)...)
}

// BuildsOnUnverified reports that a Story builds on one that was never verified.
func BuildsOnUnverified(story *Item) *blocker.Blocker {
	for _, earlier := range story.Before() {
		if earlier.Abandoned() && !earlier.Dropped() {
			return blocker.BuildsOnUnverified(story.Issue, earlier.ID, earlier.Standing())
		}
	}
	return nil
}

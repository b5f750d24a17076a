package lifecycle

import (
	"cmp"
	"slices"

	"prism/lifecycle/blocker"
	"prism/lifecycle/item"
	"prism/lifecycle/workflow"
)

// blockerOf is whatever keeps an open item from its step. Asking changes nothing.
func (d *decision) blockerOf(it *item.Item) *blocker.Blocker {
	switch found := d.blockerInStore(it); {
	case found != nil || !it.Step().NeedsApproval():
		return found
	case it.IsEpic():
		return cmp.Or(d.uncommittedStory(it), d.unlandedInEpic(it))
	default:
		return d.blockerInWorkTree(it)
	}
}

func (d *decision) blockerInStore(it *item.Item) *blocker.Blocker {
	if it.Invalid != nil {
		return it.Invalid
	}
	if found := kindOf(it).exhausted(it); found != nil || it.Step().Stage() == workflow.BeforeGate {
		return found
	}
	if cycles := item.Order(it.Children).Cycles(); len(cycles) > 0 {
		keys, entries := cycles[0], it.Record.Entries
		return blocker.Cycle(keys, entries.ByKey(keys[0]).ID, entries.ByKey(keys[1]).ID)
	}
	if !it.Step().NeedsApproval() {
		return nil
	}
	if before := it.OpenBefore(); len(before) > 0 {
		return item.WaitingFor(it, before[0])
	}
	return cmp.Or(d.awaitsEpicsApproval(it), item.ChildBuildsOnUnverified(it), item.NothingReady(it))
}

// awaitsEpicsApproval keeps a Story from its work while its Epic's plan is not approved, however it was addressed.
func (d *decision) awaitsEpicsApproval(story *item.Item) *blocker.Blocker {
	epic := story.Epic()
	if epic == nil || !epic.Begun() {
		return nil
	}
	if d.prepare(epic); !epic.Step().NeedsApproval() {
		return blocker.EpicUnapproved(epic.ID)
	}
	return item.BuildsOnUnverified(story)
}

// uncommittedStory makes an Epic wait for a commit that Prism could not make.
func (d *decision) uncommittedStory(epic *item.Item) *blocker.Blocker {
	for _, story := range epic.Children {
		outcome := story.Record.Outcome
		if outcome != nil && len(outcome.Commit.Paths) > 0 && !story.Open() && d.facts.Pending(outcome.Commit) {
			return blocker.Uncommitted(story.ID, outcome.Commit)
		}
	}
	return nil
}

// unlandedInEpic keeps an Epic from planning its next Story, or from its verdict, on a tree that lacks earlier ones.
func (d *decision) unlandedInEpic(epic *item.Item) *blocker.Blocker {
	next := delivered(epic)
	switch {
	case next == nil:
		return d.unlanded(epic, epic.Live())
	case next.Record.Work != nil && !next.Record.Work.Provisional:
		return nil
	default:
		waived := func(story *item.Item) bool { return slices.Contains(next.Record.Waived, story.ID) }
		return d.unlanded(epic, slices.DeleteFunc(next.Before(), waived))
	}
}

// unlanded finds that this work tree lacks the change of one of some Stories, which an item builds on.
func (d *decision) unlanded(it *item.Item, stories []*item.Item) *blocker.Blocker {
	waived := it.Record.Waived
	if epic := it.Epic(); epic != nil {
		waived = slices.Concat(waived, epic.Record.Waived)
	}
	for _, story := range stories {
		outcome := story.Record.Outcome
		if outcome == nil || story.Open() || story.IsEpic() || slices.Contains(waived, story.ID) {
			continue
		}
		if found := d.presence(story); !found.Here {
			return blocker.Unlanded(it.ID, story.ID, found.Commit)
		}
	}
	return nil
}

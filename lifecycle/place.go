package lifecycle

import (
	"slices"

	"prism/internal/lists"
	"prism/lifecycle/blocker"
	"prism/lifecycle/item"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
)

// blockerInWorkTree finds that a Story is not where its work began, that its tree cannot be told or lacks what it
// builds on, or that another Story has uncommitted work there.
func (d *decision) blockerInWorkTree(it *item.Item) *blocker.Blocker {
	place, work := d.facts.Place(), it.Record.Work
	if found := blocker.UnderWay(place.Operation); found != nil {
		return found
	}
	if work != nil && !work.Provisional {
		if found := d.misplaced(it); found != nil {
			return found
		}
		if work.Holds {
			return d.entangled(it)
		}
	}
	if found := d.unlanded(it, it.Before()); found != nil {
		return found
	}
	rival := d.holderOf(place.Root)
	if rival == nil {
		return nil
	}
	paths := d.workTree(rival).Changes(rival.Record.Work.Mark).Uncommitted
	if len(paths) == 0 {
		return nil
	}
	// On a copy, since what the rules do to the rival is not this decision's to save.
	trial := newDecision(d.graph.Fresh(), d.facts)
	rival, _ = trial.resolve(rival.ID)
	return blocker.OccupiedBy(it.ID, rival.ID, paths, trial.blockerInStore(rival))
}

// entangled finds files in which the Story's lines cannot be told from others.
func (d *decision) entangled(it *item.Item) *blocker.Blocker {
	if d.query && len(it.Record.Work.Modified) == 0 {
		return nil // a conflict alone is not worth a git status to every reader
	}
	tree := d.tree(it)
	if len(tree.Conflicts) > 0 {
		return blocker.Conflicts(tree.Conflicts)
	}
	if paths := tree.LeftOutAs(record.Overlap); len(paths) > 0 {
		return blocker.Overlap(it.ID, lists.Map(paths, d.fromProject))
	}
	return nil
}

func (d *decision) misplaced(it *item.Item) *blocker.Blocker {
	switch place, work := d.facts.Place(), it.Record.Work; {
	case work.Root != place.Root:
		return blocker.InOtherWorkTree(it.ID, work.Root, d.facts.Exists(work.Root))
	case work.Branch != place.Branch && (!place.Jujutsu || place.Branch != ""):
		return blocker.OnOtherBranch(it.ID, work.Mark, place.Branch)
	default:
		return nil
	}
}

func (d *decision) holderOf(root string) *item.Item {
	for _, story := range d.graph.StoriesIn(root) {
		if story.Record.Work.Holds {
			return story
		}
	}
	return nil
}

// holdWorkTree begins or goes on with the work of an approved Story that nothing blocks, in this work tree.
func (d *decision) holdWorkTree(it *item.Item) {
	if d.query || it.IsEpic() || !it.Step().NeedsApproval() {
		return
	}
	root, work := d.facts.Place().Root, it.Record.Work
	if work != nil && work.Holds {
		return
	}
	rival := d.holderOf(root)
	if work == nil || work.Provisional && (work.Root != root || !d.reader.continuing && work.Head != d.tree(it).Head) {
		it.Record.Work, it.Notes().Since = &record.Work{Mark: d.newBase(it), Provisional: true}, nil
	}
	// A person may approve in one work tree for an agent that works in another.
	if elsewhere := it.Record.Home != "" && it.Record.Home != root; !d.byPerson || rival == nil && !elsewhere {
		d.takeWorkTree(it, rival)
	}
}

func (d *decision) takeWorkTree(it, rival *item.Item) {
	place := d.facts.Place()
	if rival != nil {
		d.prepare(rival)
		untouched := rival.Record.Work.Branch == place.Branch && len(rival.OpenChildren()) == len(rival.Live()) &&
			len(d.workTree(rival).Changes(rival.Record.Work.Mark).Paths) == 0
		rival.Record.Work.Holds, rival.Record.Work.Provisional = false, untouched
		rival.WriteFirst() // a crash between the writes must leave no holder rather than two
	}
	work := it.Record.Work
	if work.Branch != place.Branch {
		work.Earlier = lists.Unique(append(work.Earlier, work.Branch))
	}
	work.Root, work.Branch, work.Holds, work.Provisional = place.Root, place.Branch, true, false
}

// releaseWorkTree gives it up. Whatever the Story leaves there is no part of those that wait for it.
func (d *decision) releaseWorkTree(it *item.Item) {
	work, released := it.Record.Work, outside.Release{Item: it.ID}
	if outcome := it.Record.Outcome; outcome != nil {
		released.Awaiting = outcome.Commit.Edits
	}
	if d.result.Released = append(d.result.Released, released); work == nil || !work.Holds {
		return
	}
	work.Holds = false
	for _, waiting := range d.graph.StoriesIn(work.Root) {
		if waiting.Record.Work.Provisional {
			d.prepare(waiting)
			if waiting.Record.Work = nil; work.Root == d.facts.Place().Root {
				waiting.Record.Work = &record.Work{Mark: d.newBase(waiting), Provisional: true}
			}
		}
	}
}

// moveHere binds a Story to this work tree and branch, on a person's word.
func (d *decision) moveHere(it *item.Item) {
	root, work := d.facts.Place().Root, it.Record.Work
	isHere := func(mark record.Mark) bool { return mark.Root == root }
	rival := d.holderOf(root)
	if rival == it {
		rival = nil
	}
	switch {
	case work == nil && rival != nil:
		it.Record.Work = &record.Work{Mark: rival.Record.Work.Mark} // the changes were this Story's all along
		it.Record.Work.Story = it.ID
	case work == nil:
		it.Record.Work = &record.Work{Mark: d.newBase(it)}
	case work.Root != root && slices.ContainsFunc(it.Record.Former, isHere): // what it left here is still its own
		it.Record.Work = &record.Work{Mark: *lists.Find(it.Record.Former, isHere)}
		it.Record.Former = append(slices.DeleteFunc(slices.Clone(it.Record.Former), isHere), work.Mark)
	case work.Root != root && d.facts.Exists(work.Root):
		it.Record.Work, it.Record.Former = &record.Work{Mark: d.newBase(it)}, append(it.Record.Former, work.Mark)
	}
	it.Notes().Since = nil
	d.takeWorkTree(it, rival)
}

package lifecycle

import (
	"prism/internal/lists"
	"prism/lifecycle/blocker"
	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
)

// tree is the work tree, less what this item's checks have written.
func (d *decision) tree(it *item.Item) change.Tree {
	tree := d.facts.Tree(it.Byproducts())
	tree.Story = it.ID
	return tree
}

// markHere makes the next step's changes count from now.
func (d *decision) markHere(it *item.Item) { it.Notes().Since = new(d.tree(it).Mark) }

// blockerInWorkTree finds that a Story is not where its work began, or that another has uncommitted work there.
func (d *decision) blockerInWorkTree(it *item.Item) *blocker.Blocker {
	place, work := d.facts.Place(), it.Record.Work
	if place.Merging {
		return blocker.Merging()
	}
	if work != nil && !work.Provisional {
		if found := d.misplaced(it); found != nil || work.Holds {
			return found
		}
	}
	rival := d.holderOf(place.Root)
	if rival == nil {
		return nil
	}
	d.tree(it)
	paths := d.facts.Changes(rival.Record.Work.Mark).Uncommitted
	if len(paths) == 0 {
		return nil
	}
	// On a copy, since what the rules do to the rival is not this decision's to save.
	trial := newDecision(d.graph.Fresh(), d.facts)
	rival, _ = trial.resolve(rival.ID)
	return blocker.OccupiedBy(it.ID, rival.ID, paths, trial.blockerInStore(rival))
}

func (d *decision) misplaced(it *item.Item) *blocker.Blocker {
	switch place, work := d.facts.Place(), it.Record.Work; {
	case work.Root != place.Root:
		return blocker.InOtherWorkTree(it.ID, work.Root, d.facts.Exists(work.Root))
	case work.Branch != place.Branch:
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
	tree, work := d.tree(it), it.Record.Work
	if work != nil && work.Holds {
		return
	}
	rival := d.holderOf(tree.Root)
	if work == nil || work.Provisional && (work.Root != tree.Root || work.Head != tree.Head && !d.reader.continuing) {
		it.Record.Work, it.Notes().Since = &record.Work{Mark: tree.Mark, Provisional: true}, nil
	}
	// A person may approve in one work tree for an agent that works in another.
	if elsewhere := it.Record.Home != "" && it.Record.Home != tree.Root; !d.byPerson || rival == nil && !elsewhere {
		d.takeWorkTree(it, rival)
	}
}

func (d *decision) takeWorkTree(it, rival *item.Item) {
	place := d.facts.Place()
	if rival != nil {
		d.prepare(rival)
		untouched := rival.Record.Work.Branch == place.Branch && len(rival.OpenChildren()) == len(rival.Live()) &&
			len(d.facts.Changes(rival.Record.Work.Mark).Paths) == 0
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
	work := it.Record.Work
	if work == nil || !work.Holds {
		return
	}
	work.Holds = false
	for _, waiting := range d.graph.StoriesIn(work.Root) {
		if waiting.Record.Work.Provisional {
			d.prepare(waiting)
			if waiting.Record.Work = nil; work.Root == d.facts.Place().Root {
				waiting.Record.Work = &record.Work{Mark: d.tree(waiting).Mark, Provisional: true}
			}
		}
	}
}

// moveHere binds a Story to this work tree and branch, on a person's word.
func (d *decision) moveHere(it *item.Item) {
	tree, work := d.tree(it), it.Record.Work
	rival := d.holderOf(tree.Root)
	if rival == it {
		rival = nil
	}
	switch {
	case work == nil && rival != nil:
		it.Record.Work = &record.Work{Mark: rival.Record.Work.Mark} // the changes were this Story's all along
		it.Record.Work.Story = it.ID
	case work == nil || work.Root != tree.Root && d.facts.Exists(work.Root):
		it.Record.Work = &record.Work{Mark: tree.Mark}
	}
	it.Notes().Since = nil
	d.takeWorkTree(it, rival)
}

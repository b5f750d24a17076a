package lifecycle

import (
	"cmp"
	"path"
	"path/filepath"
	"time"

	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
)

// settingsOf are those that were frozen at the item's gate.
func (d *decision) settingsOf(it *item.Item) record.Settings {
	if frozen := it.Record.Settings; frozen != nil {
		return *frozen
	}
	return d.facts.Settings().Settings
}

// scopeOf says which changes are an item's.
func (d *decision) scopeOf(it *item.Item) change.Scope {
	scope := change.Scope{
		Story: it.ID, Byproducts: it.Byproducts(), Choices: it.Record.Choices,
		Settings: d.settingsOf(it), Setup: it.Record.Setup,
	}
	if work := it.Record.Work; work != nil {
		scope.Base = new(work.Mark)
	}
	for _, file := range it.Record.Files {
		if prose.Mentions(it.Design, file) { // the approval covers the text, which a person may have edited
			scope.Planned = append(scope.Planned, d.fromTop(file))
		}
	}
	return scope
}

// fromTop spells a path of the project as git does.
func (d *decision) fromTop(file string) string { return path.Join(d.facts.Place().Project, file) }

func (d *decision) fromProject(file string) string {
	relative, _ := filepath.Rel(cmp.Or(d.facts.Place().Project, "."), file) // both are relative to the top
	return filepath.ToSlash(relative)
}

func (d *decision) workTree(it *item.Item) outside.WorkTree { return d.facts.WorkTree(d.scopeOf(it)) }

func (d *decision) tree(it *item.Item) change.Tree { return d.workTree(it).Tree() }

// newBase marks the work tree as it is, so that none of its edits are the item's.
func (d *decision) newBase(it *item.Item) record.Mark {
	scope := d.scopeOf(it)
	scope.Base, d.justBegun = nil, it
	return d.facts.WorkTree(scope).Tree().Mark
}

// markHere makes the next step's changes count from now.
func (d *decision) markHere(it *item.Item) { it.Notes().Since = new(d.tree(it).Mark) }

// changedSoFar lists the paths that the current step has changed. Work that has just begun needs no second look.
func (d *decision) changedSoFar(it *item.Item) []string {
	if d.justBegun == it {
		return nil
	}
	return d.workTree(it).Changes(it.Since()).Paths
}

// newByproducts are those that an item's record is to remember, in case the local state is lost.
func newByproducts(it *item.Item, tree change.Tree) []string {
	return record.FirstFew(lists.Without(tree.LeftOutAs(record.Byproduct), it.Byproducts()))
}

// presence finds a verified Story's change here. The commits from before its last reopening do not stand for it.
func (d *decision) presence(story *item.Item) change.Presence {
	var after time.Time
	if work := story.Record.Work; work != nil && len(story.Record.Earlier) > 0 {
		after = work.At
	}
	return d.facts.Presence(story.ID, story.Record.Outcome.Commit, after)
}

package item

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"prism/internal/dag"
	"prism/internal/lists"
	"prism/lifecycle/record"
)

// LoadChildren joins the item to the children that the store has, in the order of the plan.
// That order is part of the digest, also once the item is closed.
func (it *Item) LoadChildren() {
	it.Children = lists.Map(it.graph.children[it.ID], it.graph.Item)
	for _, child := range it.Children {
		it.Unreadable = cmp.Or(it.Unreadable, child.Unreadable)
	}
	place := map[string]int{}
	for i, entry := range it.Record.Entries {
		place[entry.ID] = i - len(it.Record.Entries) // before those that have no entry
	}
	slices.SortFunc(it.Children, func(a, b *Item) int { return cmp.Or(place[a.ID]-place[b.ID], compareIDs(a.ID, b.ID)) })
}

// ChildType is the Beads type of the item's children.
func (it *Item) ChildType() string {
	if it.IsEpic() {
		return it.Flow.Stories.Type
	}
	return record.TypeTask
}

// ChildFor returns the child that an entry plans, and creates it if there is none yet.
func (it *Item) ChildFor(entry record.Entry) *Item {
	child := it.graph.Item(entry.ID)
	if child == nil {
		child = it.graph.New(it.ChildType(), it.Flow.Stories)
		child.ID, child.ParentID, child.Parent, child.Created = entry.ID, it.ID, it, it.graph.facts.Now()
		if it.graph.items[child.ID] = child; !child.IsTask() {
			child.Begin(entry.Body, record.ByPrism)
		}
	}
	return child
}

// NewChildID is an ID under the item's that neither the store nor these entries have.
func (it *Item) NewChildID(entries record.Entries) string {
	it.graph.NeedAll()
	last := 0
	consider := func(id string) {
		if suffix, under := strings.CutPrefix(id, it.ID+"."); under {
			number, _ := strconv.Atoi(suffix)
			last = max(last, number)
		}
	}
	for id := range it.graph.issues {
		consider(id)
	}
	for _, entry := range entries {
		consider(entry.ID)
	}
	return it.ID + "." + strconv.Itoa(last+1)
}

// Entry is the parent's plan for this child, or nil.
func (it *Item) Entry() *record.Entry {
	if it.Parent == nil {
		return nil
	}
	return it.Parent.Record.Entries.ByID(it.ID)
}

// Key is the name by which plans refer to a child.
func (it *Item) Key() string {
	if entry := it.Entry(); entry != nil {
		return entry.Key
	}
	return it.ID
}

// Dropped reports whether the parent's plan no longer wants this child.
func (it *Item) Dropped() bool {
	entry := it.Entry()
	return entry != nil && entry.Drop != ""
}

// GivenUp reports whether Prism has closed the child as unwanted, and not revived it since.
func (it *Item) GivenUp() bool {
	entry := it.Entry()
	return entry != nil && entry.GivenUp != 0 && entry.GivenUp != it.Record.Mirror.Revived
}

// OnHold reports whether somebody has put the issue aside through bd.
func (it *Item) OnHold() bool { return it.Status == "blocked" || it.Status == "deferred" }

// Live lists the children that are not dropped.
func (it *Item) Live() []*Item {
	return lists.Filter(it.Children, func(child *Item) bool { return !child.Dropped() })
}

// unfinished reports whether an issue is open, and still wanted.
func (it *Item) unfinished() bool { return it.Open() && !it.Dropped() }

// OpenChildren lists those of Live that are open.
func (it *Item) OpenChildren() []*Item { return lists.Filter(it.Children, (*Item).unfinished) }

// HasOpenChild reports whether there are any.
func (it *Item) HasOpenChild() bool { return slices.ContainsFunc(it.Children, (*Item).unfinished) }

// Current is the child to work on now, or nil. Tasks go in the approved order, Stories by priority.
func (it *Item) Current() *Item {
	var current *Item
	for _, child := range it.Children {
		if !child.unfinished() || child.OnHold() || len(child.OpenBefore()) > 0 {
			continue
		}
		if !it.IsEpic() {
			return child
		}
		if current == nil || byPriority(child, current) < 0 {
			current = child
		}
	}
	return current
}

// Before lists the issues that this one waits for.
func (it *Item) Before() []*Item {
	return lists.Filter(lists.Map(it.WaitsFor, it.graph.Item), func(other *Item) bool { return other != nil })
}

// OpenBefore lists those of Before that have yet to finish.
func (it *Item) OpenBefore() []*Item { return lists.Filter(it.Before(), (*Item).unfinished) }

// BeforeKeys names what a child waits for: siblings by key, other issues by ID.
func (it *Item) BeforeKeys() []string { return it.Parent.Record.Entries.Keys(it.WaitsFor) }

// Needs reports whether another issue must close before this one can.
// bd sees no cycle in a way that leads through a child.
func (it *Item) Needs(other *Item) bool {
	return dag.Reaches(it, other, func(each *Item) []*Item {
		children := lists.Map(it.graph.children[each.ID], it.graph.Item)
		return append(each.OpenBefore(), lists.Filter(children, (*Item).Open)...)
	})
}

// DropCyclicEdges leaves out each new edge of a child that would close a cycle with those that a person made.
// bd would refuse it, and with it every later command. The gate shows the order that results.
func (it *Item) DropCyclicEdges() {
	for _, child := range it.Children {
		if child.stored == nil {
			continue // only a stored issue's new edge can lead to it
		}
		for _, id := range lists.Without(child.WaitsFor, child.stored.WaitsFor) {
			if other := it.graph.Item(id); other != nil && dag.Reaches(other, child, (*Item).Before) {
				child.WaitsFor = lists.Without(child.WaitsFor, []string{id})
			}
		}
	}
}

// Order is the graph of some children's keys.
func Order(children []*Item) (order dag.Graph) {
	for _, child := range children {
		order.Add(child.Key(), child.BeforeKeys())
	}
	return order
}

// byPriority orders by priority, then creation, then ID.
func byPriority(a, b *Item) int {
	return cmp.Or(cmp.Compare(a.Priority, b.Priority), a.Created.Compare(b.Created), compareIDs(a.ID, b.ID))
}

// compareIDs puts app-1.2 before app-1.10.
func compareIDs(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(x, y string) int {
		if strings.Trim(x+y, "0123456789") == "" {
			return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
		}
		return cmp.Compare(x, y)
	})
}

// Siblings lists the other children in the parent's plan that exist.
func (it *Item) Siblings() (siblings []*Item) {
	for _, entry := range it.Parent.Record.Entries {
		if sibling := it.graph.Item(entry.ID); sibling != nil && sibling != it {
			siblings = append(siblings, sibling)
		}
	}
	return siblings
}

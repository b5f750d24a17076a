package item

import (
	"bytes"
	"reflect"
	"slices"

	"prism/internal/lists"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Touch marks the item as one that may have to be saved.
func (it *Item) Touch() {
	if g := it.graph; !slices.Contains(g.touched, it) {
		g.touched = append(g.touched, it)
	}
}

// WriteFirst makes this item's write the one that commits the decision.
func (it *Item) WriteFirst() {
	it.graph.touched = append([]*Item{it}, lists.Without(it.graph.touched, []*Item{it})...)
}

// Notes holds the notes of each item whose notes were asked for.
func (g *Graph) Notes() map[string]record.Notes {
	notes := map[string]record.Notes{}
	for id, it := range g.items {
		if it.notes != nil {
			notes[id] = *it.notes
		}
	}
	return notes
}

// AsIssue is a new item as the store is to have it.
func (it *Item) AsIssue() record.Issue {
	it.setLabels()
	issue := it.Issue
	issue.State = it.Record.Encode()
	return issue
}

// Writes lists the transactions that bring the store in line with the graph.
//
// The first commits the transition. New children and edges come before the other updates, because a
// child's update is what marks it as being in line with its parent's plan.
func (g *Graph) Writes() []record.Write {
	var first, updates []record.Write
	var created []record.Issue
	var removed, added []record.Edge
	var closed []string
	for i, it := range g.touched {
		if it.Unreadable != nil {
			continue
		}
		if it.stored == nil {
			created = append(created, it.AsIssue())
			continue
		}
		it.setLabels()
		for _, id := range lists.Without(it.stored.WaitsFor, it.WaitsFor) {
			removed = append(removed, record.Edge{From: it.ID, To: id, Remove: true})
		}
		for _, id := range lists.Without(it.WaitsFor, it.stored.WaitsFor) {
			added = append(added, record.Edge{From: it.ID, To: id})
		}
		switch update := it.update(); {
		case update == nil:
		case i == 0:
			first = append(first, record.Write{Update: update})
		case !it.Open() && reflect.DeepEqual(*update, record.Update{ID: it.ID, Read: update.Read, Status: &it.Status}):
			closed = append(closed, it.ID)
		default:
			updates = append(updates, record.Write{Update: update})
		}
	}
	if len(created) > 0 {
		first = append(first, record.Write{Create: created})
	}
	if edges := slices.Concat(removed, added); len(edges) > 0 {
		first = append(first, record.Write{Edges: edges})
	}
	if len(closed) > 0 {
		updates = append(updates, record.Write{Close: closed})
	}
	return append(first, updates...)
}

// setLabels makes Prism's labels say what the record says. All other labels stay.
func (it *Item) setLabels() {
	wanted := []string{record.LabelMember}
	switch {
	case it.IsTask():
	case !it.Begun():
		return // its own adoption reads these labels
	default:
		wanted = append(wanted, it.Flow.Label(it.Phase()))
		if it.Step().NeedsApproval() || it.At == workflow.Done {
			wanted = append(wanted, record.LabelApproved)
		}
	}
	it.Labels = lists.Filter(it.Labels, func(label string) bool {
		flow, _ := it.graph.catalog.ByLabel(label)
		return flow == nil && label != record.LabelApproved || slices.Contains(wanted, label)
	})
	it.Labels = append(it.Labels, lists.Without(wanted, it.Labels)...)
}

// update is the difference between the item and what is stored, or nil if there is none.
func (it *Item) update() *record.Update {
	update := record.Update{
		ID:           it.ID,
		Read:         *it.stored,
		AddLabels:    lists.Without(it.Labels, it.stored.Labels),
		RemoveLabels: lists.Without(it.stored.Labels, it.Labels),
	}
	changed := len(update.AddLabels)+len(update.RemoveLabels) > 0
	field := func(now, before string) *string {
		if now == before {
			return nil
		}
		changed = true
		return &now
	}
	update.Title = field(it.Title, it.stored.Title)
	update.Description = field(it.Description, it.stored.Description)
	update.Acceptance = field(it.Acceptance, it.stored.Acceptance)
	update.Design = field(it.Design, it.stored.Design)
	update.Status = field(it.Status, it.stored.Status)

	// Beads reorders JSON keys, so what is stored is compared in our own encoding.
	if state := it.Record.Encode(); !bytes.Equal(state, it.stored.State) {
		if before, _ := record.Decode(*it.stored); !bytes.Equal(state, before.Encode()) {
			update.State, changed = state, true
		}
	}
	if !changed {
		return nil
	}
	return &update
}

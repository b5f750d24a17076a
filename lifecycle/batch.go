package lifecycle

import (
	"prism/internal/fault"
	"prism/internal/lists"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// NewBatch takes Prism's open Epics, by priority, creation and ID.
func (c Catalog) NewBatch(snapshot record.Snapshot) view.Batch {
	epics := c.graph(snapshot, nil).OpenEpics()
	return view.Batch{Epics: lists.Map(epics, func(it *item.Item) string { return it.ID }),
		Outcomes: []view.BatchOutcome{}}
}

// InBatch refuses an item that has stopped being one of Prism's Epics since the snapshot.
func (q Query) InBatch() *fault.Refusal {
	if q.Type != record.TypeEpic || !q.IsPrisms() {
		return fault.Refuse(fault.WrongType, "prism status", "%s is no longer one of Prism's Epics", q.ID)
	}
	return nil
}

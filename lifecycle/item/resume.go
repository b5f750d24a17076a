package item

import (
	"prism/internal/lists"
	"prism/lifecycle/record"
)

// Resume opens an item that had ended.
func Resume(it *Item) {
	if !it.Open() {
		it.Status = record.StatusOpen
	}
	if outcome := it.Record.Outcome; outcome != nil && outcome.Commit.ID != "" {
		it.Record.Work = nil // what is committed is no longer this Story's to commit
		it.Record.Earlier = append(it.Record.Earlier, record.Delivery{Commit: outcome.Commit.ID, Files: outcome.Files})
	}
	it.Record.Outcome, it.Record.Failures = nil, 0
}

// ResetLoops gives an item and its open Tasks their rounds back.
func ResetLoops(it *Item) {
	it.Record.Rejection = nil
	for _, each := range append([]*Item{it}, lists.Filter(it.OpenChildren(), (*Item).IsTask)...) {
		if each.Record.Rounds+each.Record.Failures > 0 {
			each.Record.Rounds, each.Record.Failures = 0, 0
			each.Touch()
		}
	}
}

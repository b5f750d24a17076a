package view

import "time"

// Board is all the work at a glance.
type Board struct {
	// Phases lists the phases of each type of item, in order.
	Phases map[string][]string `json:"phases"`
	// Open is in the order of the Overview.
	Open []Card `json:"open"`
	// Ended holds the items that ended last, the latest first.
	Ended []Card `json:"ended"`
}

// Card is an item's step, and who it waits for.
type Card struct {
	Step
	Awaits  string `json:"awaits"`
	Command string `json:"command"`
	// Yours is set when only a person can move it.
	Yours bool `json:"yours"`
	// Queued marks a Story whose Epic has not come to it yet.
	Queued bool `json:"queued"`
	// Since is the time of the item's last move, and Moved that of its own or a Task's.
	Since time.Time `json:"since,omitzero"`
	Moved time.Time `json:"moved,omitzero"`
}

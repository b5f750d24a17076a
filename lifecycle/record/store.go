package record

import "encoding/json"

// Snapshot is the store at one moment.
type Snapshot struct {
	Issues []Issue `json:"issues"`
	// Partial marks a read of one ID's family only. Decide asks for more when that could mislead.
	Partial bool `json:"partial,omitempty"`
}

// Write is one transaction in the store. Exactly one of its fields is set.
type Write struct {
	Update *Update
	Create []Issue
	Edges  []Edge
	// Close lists issues that are given up. Nothing but their status changes.
	Close []string
}

// Update changes one issue. Nil fields, and all labels that it does not name, stay as they are.
type Update struct {
	ID                                             string
	Title, Description, Acceptance, Design, Status *string
	AddLabels, RemoveLabels                        []string
	State                                          json.RawMessage
	// Read is the issue as the decision saw it.
	Read Issue
}

// Edge makes From wait for To, or stops it from waiting.
type Edge struct {
	From, To string
	Remove   bool
}

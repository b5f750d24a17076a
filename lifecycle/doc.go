// Package lifecycle decides what happens next to a Story or an Epic.
//
// It runs no process and reads no file or clock: [Catalog.Decide] takes a snapshot of the store, an [Event] and
// [Facts], and returns a [Decision] for the engine to carry out. Every change of step goes through the machine
// in package workflow, whose guards choose the rule before any effect runs. Each [Kind] of step has a file here.
// The workflows themselves are tables in the packages story and epic.
package lifecycle

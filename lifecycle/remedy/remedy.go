// Package remedy spells the commands that steps and refusals advise.
package remedy

import "prism/internal/prose"

// Next shows an item's step.
func Next(id string) string { return "prism lifecycle next " + id }

// Submit hands in a step's artifact.
func Submit(ticket string) string { return "prism lifecycle submit " + ticket }

// Approve shows an item's gate to a person.
func Approve(id string, signed bool) string {
	return "prism approve " + id + prose.When(signed, " --sign")
}

// Retry lets a blocked item go on.
func Retry(id string) string { return "prism retry " + id }

// Open opens an issue that is closed or on hold.
func Open(id string) string { return "bd update " + id + " --status open" }

// Report shows how an item ended.
func Report(id string) string { return "prism report " + id }

// Package remedy spells the commands that steps and refusals advise.
package remedy

import (
	"strings"

	"prism/internal/lists"
	"prism/internal/prose"
)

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

// Choose includes or excludes some paths.
func Choose(id string, include bool, paths ...string) string {
	verb := map[bool]string{true: "include", false: "exclude"}[include]
	return strings.Join(append([]string{"prism", verb, id}, lists.Map(paths, prose.ShellWord)...), " ")
}

// Commit commits a Story that was closed without a commit.
func Commit(id string) string { return "prism commit " + id }

// MendCommit answers the refusal of such a commit's code, or else of its message.
func MendCommit(id string, code bool) string {
	if code {
		return "prism reopen " + id + " FEEDBACK"
	}
	return Commit(id) + " --message MESSAGE"
}

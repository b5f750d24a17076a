package record

import (
	"prism/internal/lists"
	"prism/internal/markdown"
)

// Skip leaves one of the project's checks out of a plan.
type Skip struct {
	Check  string `json:"check"`
	Reason string `json:"reason"`
}

func (s Skip) String() string { return markdown.Code(s.Check) + ": " + s.Reason }

// Skipped lists the checks that some skips leave out.
func Skipped(skips []Skip) []Check {
	return lists.Map(skips, func(skip Skip) Check { return CheckOf(skip.Check) })
}

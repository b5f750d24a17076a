package item

import (
	"strings"

	"prism/internal/lists"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Related cuts the whole store down to what any decision about one item can depend on: its
// family, what they wait for, and every Story that holds a work tree or waits for one.
func Related(catalog workflow.Catalog, all []record.Issue, id string) record.Snapshot {
	g := NewGraph(catalog, record.Snapshot{Issues: all}, nil)
	wanted := map[string]bool{}
	var include func(id string, family bool)
	include = func(id string, family bool) {
		issue := g.issues[id]
		if done, seen := wanted[id]; issue == nil || seen && (done || !family) {
			return
		}
		wanted[id] = family
		if family {
			include(issue.ParentID, true)
			for _, child := range g.children[id] {
				include(child, true)
			}
			for _, other := range issue.WaitsFor {
				include(other, true)
			}
		}
	}
	include(id, true)
	for _, story := range g.placed() {
		include(story.ID, true)
	}
	// An issue that was moved out of a family still has an ID that a new child must not be given.
	roots := map[string]bool{}
	for id := range wanted {
		roots[rootOf(id)] = true
	}
	for _, issue := range all {
		if roots[rootOf(issue.ID)] {
			include(issue.ID, false)
		}
	}
	return record.Snapshot{Issues: lists.Filter(all, func(issue record.Issue) bool {
		_, included := wanted[issue.ID]
		return included
	})}
}

func rootOf(id string) string {
	root, _, _ := strings.Cut(id, ".")
	return root
}

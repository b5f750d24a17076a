// Package item is a decision's working copy of the store: issues with their records, joined into families.
// It answers questions about them, and turns what was changed into writes. Which step comes next is not its to say.
package item

import (
	"slices"
	"time"

	"prism/approval"
	"prism/internal/lists"
	"prism/lifecycle/blocker"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Facts is what items need to know of the world outside the store.
type Facts interface {
	Now() time.Time
	Notes(id string) record.Notes
	// Trusts reports whether the project's policy accepts this grant of this plan.
	Trusts(plan approval.Plan, grant approval.Grant) bool
}

// Graph holds the items that have been asked for. They are changed in place; the snapshot never is.
type Graph struct {
	// Incomplete is set when a partial snapshot proves too narrow.
	Incomplete bool

	catalog  workflow.Catalog
	facts    Facts
	snapshot record.Snapshot
	issues   map[string]*record.Issue
	children map[string][]string
	items    map[string]*Item
	// touched lists the items to save. The first one's write commits the transition.
	touched []*Item
}

// NewGraph begins a working copy. facts may be nil if only the hierarchy is asked about.
func NewGraph(catalog workflow.Catalog, snapshot record.Snapshot, facts Facts) *Graph {
	g := &Graph{
		catalog: catalog, facts: facts, snapshot: snapshot,
		issues:   make(map[string]*record.Issue, len(snapshot.Issues)),
		children: map[string][]string{},
		items:    map[string]*Item{},
	}
	for i := range snapshot.Issues {
		issue := &snapshot.Issues[i]
		g.issues[issue.ID] = issue
		if issue.ParentID != "" {
			g.children[issue.ParentID] = append(g.children[issue.ParentID], issue.ID)
		}
	}
	return g
}

// Fresh is another working copy of the same snapshot.
func (g *Graph) Fresh() *Graph { return NewGraph(g.catalog, g.snapshot, g.facts) }

// NeedAll notes that the decision depends on issues outside the item's family.
func (g *Graph) NeedAll() { g.Incomplete = g.snapshot.Partial }

// Item returns an issue as an Item, without its children, or nil if there is none.
func (g *Graph) Item(id string) *Item {
	if it := g.items[id]; it != nil {
		return it
	}
	stored := g.issues[id]
	if stored == nil {
		g.NeedAll()
		return nil
	}
	it := &Item{Issue: *stored, graph: g, stored: stored, Flow: g.catalog.ForType(stored.Type)}
	it.Labels, it.WaitsFor = slices.Clone(stored.Labels), slices.Clone(stored.WaitsFor)
	g.items[id] = it
	if stored.ParentID != "" {
		it.Parent = g.Item(stored.ParentID)
	}
	it.decode()
	return it
}

func (it *Item) decode() {
	if it.Record, it.Unreadable = record.Decode(it.Issue); it.IsTask() {
		return
	}
	it.At = it.Flow.First()
	flow := it.graph.catalog.Named(it.Record.Workflow)
	switch {
	case it.Unreadable != nil || !it.Begun():
	case flow == nil:
		it.Unreadable = record.Damaged(it.ID)
	case flow.Type != it.Type:
		it.Invalid = blocker.ChangedType(it.Issue, flow.Type)
	default:
		if _, known := flow.Step(it.Record.Step); known {
			it.Flow, it.At = flow, it.Record.Step
		} else {
			it.Unreadable = record.Damaged(it.ID) // it stays at the first step, so that Step always has a kind
		}
	}
}

// New is an issue that has yet to be stored. A Task has no workflow.
func (g *Graph) New(issueType string, flow *workflow.Workflow) *Item {
	return &Item{
		Issue:  record.Issue{Type: issueType, Status: record.StatusOpen, Priority: record.DefaultPriority},
		Record: record.Record{Version: record.FormatVersion},
		Flow:   flow, graph: g,
	}
}

// Roots lists the open Stories and Epics that no open Epic delivers, in order of priority.
func (g *Graph) Roots() []*Item {
	return lists.Filter(g.open(), func(it *Item) bool { return it.Epic() == nil })
}

// OpenEpics lists Prism's open Epics, in order of priority.
func (g *Graph) OpenEpics() []*Item {
	return lists.Filter(g.open(), func(it *Item) bool { return it.Type == record.TypeEpic })
}

func (g *Graph) open() []*Item {
	open := g.matching(func(issue *record.Issue) bool { return issue.Open() && issue.IsPrisms() })
	slices.SortFunc(open, byPriority)
	return open
}

// Ended lists the Stories and Epics that ended last, the latest first.
func (g *Graph) Ended(most int) []*Item {
	ended := g.matching(func(issue *record.Issue) bool { return !issue.Open() && len(issue.State) > 0 })
	slices.SortFunc(ended, func(a, b *Item) int { return b.LastMove().Compare(a.LastMove()) })
	return ended[:min(len(ended), most)]
}

// StoriesIn lists the open Stories that hold a work tree or wait for it.
func (g *Graph) StoriesIn(root string) []*Item {
	g.NeedAll()
	return lists.Filter(g.placed(), func(story *Item) bool { return story.Record.Work.Root == root })
}

// placed lists the open Stories that hold any work tree or wait for one.
func (g *Graph) placed() []*Item {
	stories := g.matching(func(issue *record.Issue) bool {
		return issue.Open() && issue.Type == record.TypeStory && len(issue.State) > 0
	})
	return lists.Filter(stories, func(story *Item) bool {
		work := story.Record.Work
		return work != nil && (work.Holds || work.Provisional)
	})
}

// matching lists the Stories and Epics whose stored issues pass a test.
func (g *Graph) matching(test func(*record.Issue) bool) (items []*Item) {
	for i := range g.snapshot.Issues {
		if issue := &g.snapshot.Issues[i]; test(issue) && g.catalog.ForType(issue.Type) != nil {
			items = append(items, g.Item(issue.ID))
		}
	}
	return items
}

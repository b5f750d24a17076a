package lifecycle

import (
	"slices"

	"prism/internal/fault"
	"prism/internal/lists"
)

// resolve turns an ID into the Story or Epic that it stands for, ready to decide on.
func (g *graph) resolve(id string) (*Item, *fault.Refusal) {
	it := g.item(id)
	if it == nil {
		return nil, fault.Refuse(fault.UnknownItem, "prism status", "there is no item %q", id)
	}
	if it.Flow == nil {
		if it.Parent == nil || it.Parent.Type != TypeStory {
			return nil, fault.Refuse(fault.WrongType, "bd update "+id+" --type story",
				"%s is %s that belongs to no Story; Prism can take it up as a Story", id, article(it.Type))
		}
		it = it.Parent
	}
	if epic := it.epic(); epic != nil && epic.Record.Workflow != "" && it.Entry() == nil {
		epic.prepare() // enrols it, and strips the labels that it inherited
	}
	it.prepare()
	return it, it.unreadable
}

// member reports whether an issue is Prism's.
func (i *Issue) member() bool { return len(i.State) > 0 || slices.Contains(i.Labels, LabelMember) }

// roots lists the open Stories and Epics that no open Epic delivers, in order of priority.
func (g *graph) roots() []*Item {
	var roots []*Item
	for _, issue := range g.snapshot.Issues {
		if issue.Open() && issue.member() && g.catalog.forType(issue.Type) != nil {
			if it := g.item(issue.ID); it.epic() == nil {
				roots = append(roots, it)
			}
		}
	}
	slices.SortFunc(roots, byPriority)
	return roots
}

// OpenEpics is a batch's snapshot: the IDs of Prism's open Epics, by priority, creation and ID.
func (c Catalog) OpenEpics(snapshot Snapshot) []string {
	g := c.graph(snapshot, nil)
	var epics []*Item
	for _, issue := range snapshot.Issues {
		if issue.Open() && issue.member() && issue.Type == TypeEpic {
			epics = append(epics, g.item(issue.ID))
		}
	}
	slices.SortFunc(epics, byPriority)
	return lists.Map(epics, func(it *Item) string { return it.ID })
}

// Overview gives the step of every open item, without briefs. An Epic is followed by its open Stories.
// It consults the store and the notes, but never git.
func (c Catalog) Overview(snapshot Snapshot, facts Facts) []Step {
	t := &turn{graph: c.graph(snapshot, facts), offline: true}
	steps := []Step{}
	for _, it := range t.roots() {
		steps = append(steps, t.overview(it)...)
	}
	return steps
}

func (t *turn) overview(it *Item) []Step {
	at := t.locate(it)
	if it.unreadable != nil {
		at = position{it, Blocked, &Obstacle{it.unreadable.Message, it.unreadable.Remedy}}
	}
	steps := []Step{t.summarize(at)}
	if at.Item != it {
		steps[0] = t.summarize(position{Item: it, state: at.state})
		steps[0].Story, steps[0].Ticket = at.ID, ""
	}
	for _, child := range it.openChildren() {
		if child.Flow != nil && it.Flow.Child != nil {
			steps = append(steps, t.overview(child)...)
		}
	}
	return steps
}

// Choose picks the item that a command without an ID means: the only open one or, for
// a command that applies to one state only, the only one in that state.
func Choose(overview []Step, command string, state State) (string, *fault.Refusal) {
	choices := filter(overview, func(step Step) bool {
		if state == "" {
			return step.Epic == ""
		}
		return step.State == state && step.Story == ""
	})
	switch {
	case len(choices) == 1:
		return choices[0].ID, nil
	case len(overview) == 0:
		return "", fault.Refuse(fault.AmbiguousItem, `prism lifecycle start "REQUEST"`, "no Story or Epic is open")
	case len(choices) == 0:
		return "", fault.Refuse(fault.AmbiguousItem, "prism status", "no item is at a %s", state)
	}
	return "", fault.Refuse(fault.AmbiguousItem, command+" "+choices[0].ID, "%d items are open: name the one you mean", len(choices)).
		With(lists.Map(choices, func(step Step) fault.Problem {
			return fault.Problem{Path: step.ID, Message: step.Title + " (" + noun(step.Type) + ", " + step.Phase + ")"}
		}))
}

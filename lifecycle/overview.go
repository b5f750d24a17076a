package lifecycle

import (
	"prism/internal/lists"
	"prism/lifecycle/blocker"
	"prism/lifecycle/item"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// Overview gives the step of every open item, without briefs. An Epic is followed by its open Stories.
func (c Catalog) Overview(snapshot record.Snapshot, facts outside.Facts) []view.Step {
	return c.newQuery(snapshot, facts).overviewOfAll()
}

func (d *decision) overviewOfAll() []view.Step {
	steps := []view.Step{}
	for _, it := range d.graph.Roots() {
		steps = append(steps, d.overview(it)...)
	}
	return steps
}

// Ended gives the steps of the items that ended last, the latest first.
func (c Catalog) Ended(snapshot record.Snapshot, facts outside.Facts, most int) []view.Step {
	return c.newQuery(snapshot, facts).ended(most)
}

func (d *decision) ended(most int) []view.Step {
	return lists.Map(d.graph.Ended(most), func(it *item.Item) view.Step { return d.overview(it)[0] })
}

func (d *decision) overview(it *item.Item) []view.Step {
	at := d.locate(it)
	if it.Unreadable != nil {
		at = position{it, view.Blocked, blocker.Unreadable(it.Unreadable)}
	}
	steps := []view.Step{d.summarize(at)}
	if at.Item != it {
		steps[0] = d.summarize(position{Item: it, state: at.state})
		steps[0].Story, steps[0].Ticket = at.ID, ""
	}
	for _, child := range it.OpenChildren() {
		if it.IsEpic() && !child.IsTask() {
			steps = append(steps, d.overview(child)...)
		}
	}
	return steps
}

// Board is the Overview and the items that ended last, as cards.
func (c Catalog) Board(snapshot record.Snapshot, facts outside.Facts) view.Board {
	const endedShown = 12
	d := c.newQuery(snapshot, facts)
	board := view.Board{Phases: map[string][]string{}}
	for _, flow := range c {
		board.Phases[flow.Type] = flow.Phases
	}
	board.Open = append(board.Open, lists.Map(d.overviewOfAll(), d.card)...)
	board.Ended = append(board.Ended, lists.Map(d.ended(endedShown), d.card)...)
	return board
}

func (d *decision) card(step view.Step) view.Card {
	it := d.graph.Item(step.ID)
	card := view.Card{Step: step, Yours: step.NeedsPerson(), Since: it.LastMove(), Moved: it.LastMove()}
	if card.Awaits, card.Command = step.Awaits(); step.State == view.AtGate {
		card.Command = d.approveCommand(it)
	}
	if epic := it.Epic(); epic != nil && step.State == view.Working {
		d.prepare(epic)
		card.Queued = epic.Unreadable != nil || delivered(epic) != it
	}
	for _, child := range it.Children {
		if child.LastMove().After(card.Moved) {
			card.Moved = child.LastMove()
		}
	}
	return card
}

package lifecycle

import (
	"fmt"
	"slices"

	"prism/internal/fault"
	"prism/internal/lists"
)

// obstacle is whatever keeps an open item from its step.
func (t *turn) obstacle(it *Item) *Obstacle {
	if it.invalid != nil {
		return it.invalid
	}
	if obstacle := it.exhausted(); obstacle != nil {
		return obstacle
	}
	step := it.Step()
	if step.Kind < Approving {
		return nil
	}
	if cycles := precedenceOf(it.Children).cycles(); len(cycles) > 0 {
		from, to := it.entryByKey(cycles[0][0]), it.entryByKey(cycles[0][1])
		return &Obstacle{arrows(cycles[0]) + " is a cycle", "bd dep remove " + from.ID + " " + to.ID}
	}
	if step.Kind == Approving {
		return nil
	}
	if blockers := it.blockers(); len(blockers) > 0 {
		return it.waiting(blockers[0])
	}
	if obstacle := it.outOfTurn(); obstacle != nil {
		return obstacle
	}
	if step.Kind == Delivering {
		if obstacle := it.undeliverable(); obstacle != nil {
			return obstacle
		}
	}
	if len(it.openChildren()) > 0 && it.current() == nil {
		return it.nothingReady()
	}
	switch {
	case t.offline:
		return nil
	case it.Flow.Child != nil:
		return t.uncommitted(it)
	default:
		return t.occupy(it)
	}
}

// exhausted reports a loop that has used all its rounds.
func (it *Item) exhausted() *Obstacle {
	subject, limits := it.subject(), it.Flow.Limits
	record, kind := subject.Record, it.Step().Kind
	reached := func(used, limit int) bool { return limit > 0 && used >= limit }
	var cause string
	switch {
	case kind == Answering && reached(record.Rounds, limits.Questions):
		cause = fmt.Sprintf("%d rounds of questions have not settled the request. Unresolved:\n%s",
			record.Rounds, bullets(lists.Map(it.unanswered(), func(q *Question) string { return q.Text })))
	case kind == Implementing && reached(record.Rounds, limits.Reviews):
		cause = fmt.Sprintf("%s has been sent back %d times. Open findings:\n%s",
			subject.Key(), record.Rounds, bullets(lists.Map(record.Findings, Finding.String)))
	case (kind == Implementing || kind == Repairing) && reached(record.Failures, limits.Failures):
		cause = fmt.Sprintf("the checks for %s have failed %d times running. If the plan is at fault: `prism refine %s FEEDBACK`",
			subject.Key(), record.Failures, it.ID)
	case kind == Delivering && len(it.openChildren()) == 0:
		cause = fmt.Sprintf("validation found a gap in finished work:\n%s\nRepair a Story with `prism reopen STORY FEEDBACK`, "+
			"plan another with `prism refine %s FEEDBACK`, or validate again", bullets(lists.Map(record.Findings, Finding.String)), it.ID)
	default:
		return nil
	}
	return &Obstacle{cause, it.retryCommand()}
}

func (it *Item) retryCommand() string { return "prism retry " + it.ID }

func (it *Item) waiting(blocker *Item) *Obstacle {
	cause := fmt.Sprintf("%s waits for %s (%s), which is open", it.ID, blocker.ID, blocker.Title)
	if blocker.leadsTo(it, (*Item).needs, map[*Item]bool{}) {
		cause += ", and cannot finish before it"
	} else if blocker.Flow != nil {
		return &Obstacle{cause, "prism lifecycle next " + blocker.ID}
	}
	return &Obstacle{cause, "bd dep remove " + it.ID + " " + blocker.ID}
}

// needs lists what must close before an issue can. bd sees no cycle in a way that leads through a child.
func (it *Item) needs() []*Item {
	return append(it.blockers(), filter(lists.Map(it.graph.children[it.ID], it.graph.item), func(child *Item) bool { return child.Open() })...)
}

// nothingReady finds why no open child can start. With no cycle, the cause is on hold or outside.
func (it *Item) nothingReady() *Obstacle {
	open := it.openChildren()
	if i := slices.IndexFunc(open, (*Item).onHold); i >= 0 {
		return &Obstacle{fmt.Sprintf("%s is set to %s, and nothing else is ready", open[i].ID, open[i].Status), reopenCommand(open[i])}
	}
	for _, child := range open {
		if outside := without(child.blockers(), open); len(outside) > 0 {
			return child.waiting(outside[0])
		}
	}
	return &Obstacle{"no " + noun(it.Flow.childType()) + " is ready", "bd blocked"}
}

func reopenCommand(it *Item) string { return "bd update " + it.ID + " --status open" }

// outOfTurn keeps a Story from its work while its Epic's plan is not approved, however it was addressed.
func (it *Item) outOfTurn() *Obstacle {
	epic := it.epic()
	if epic == nil || epic.Record.Workflow == "" {
		return nil
	}
	if epic.prepare(); !epic.Step().NeedsApproval() {
		return &Obstacle{fmt.Sprintf("the plan of its Epic, %s, has to be approved first", epic.ID), epic.nextCommand()}
	}
	return it.unfounded()
}

// undeliverable reports any Story of an Epic that is unfounded.
func (it *Item) undeliverable() *Obstacle {
	for _, story := range it.openChildren() {
		if obstacle := story.unfounded(); obstacle != nil {
			return obstacle
		}
	}
	return nil
}

// unfounded reports that a Story builds on one that was never verified.
func (it *Item) unfounded() *Obstacle {
	for _, earlier := range it.waitsFor() {
		if earlier.abandoned() && !earlier.Dropped() {
			return &Obstacle{
				fmt.Sprintf("%s waits for %s, which was %s, not verified. Take it up again, or drop it with `prism refine %s FEEDBACK`",
					it.ID, earlier.ID, earlier.Standing(), it.ParentID),
				reopenCommand(earlier),
			}
		}
	}
	return nil
}

// uncommitted makes an Epic wait for a commit that Prism could not make.
func (t *turn) uncommitted(epic *Item) *Obstacle {
	for _, story := range epic.Children {
		if outcome := story.Record.Outcome; outcome != nil && len(outcome.Commit.Paths) > 0 && t.facts.Pending(outcome.Commit) {
			return &Obstacle{story.ID + " is verified, but not committed: " + outcome.Commit.Reason, outcome.Commit.Command}
		}
	}
	return nil
}

// Obstacle is what stops an item, and the command that removes it.
type Obstacle struct{ Cause, Remedy string }

func (o *Obstacle) refusal() *fault.Refusal {
	return fault.Refuse(fault.ItemBlocked, o.Remedy, "%s", o.Cause)
}

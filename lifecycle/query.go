package lifecycle

import (
	"cmp"
	"slices"

	"prism/approval"
	"prism/internal/fault"
	"prism/lifecycle/brief"
	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/view"
)

// Query is one item as the rules see it. It gives no writes, so nothing that is asked of it can change the item.
type Query struct {
	*item.Item
	d *decision
}

func (c Catalog) newQuery(snapshot record.Snapshot, facts outside.Facts) *decision {
	d := newDecision(c.graph(snapshot, facts), facts)
	d.query = true
	return d
}

// Query opens an item for reading.
func (c Catalog) Query(snapshot record.Snapshot, id string, facts outside.Facts) (Query, *fault.Refusal) {
	d := c.newQuery(snapshot, facts)
	it, refusal := d.resolve(id)
	return Query{it, d}, refusal
}

// Overview is the item's part of the Catalog's.
func (q Query) Overview() []view.Step { return q.d.overview(q.Item) }

// View is all that the item's page and its report show.
func (q Query) View() view.Item {
	for _, story := range append([]*item.Item{q.Item}, q.Children...) {
		if outcome := story.Record.Outcome; outcome != nil && story.Record.Work != nil && len(outcome.Files) > 0 {
			// A rebase gives a commit another name.
			if found := q.d.presence(story); found.Here && found.Commit != "" {
				story.Record.Outcome = new(*outcome)
				story.Record.Outcome.Commit = record.Commit{ID: found.Commit, Altered: outcome.Commit.Altered}
			}
		}
	}
	v, step := view.ItemOf(q.Item), q.Overview()[0]
	if v.Card = q.d.card(step); step.State == view.AtGate && step.Story == "" {
		v.Gate = q.d.gate(q.Item)
	}
	return v
}

// Scope says which changes are the item's.
func (q Query) Scope() change.Scope { return q.d.scopeOf(q.Item) }

// Document is the whole plan, unabridged.
func (q Query) Document() string { return brief.Document(q.Title, q.Plan()) }

// PlanNamed is the plan that an approval of this digest would cover.
func (q Query) PlanNamed(digest string) (approval.Plan, *fault.Refusal) {
	it, refusal := q.d.approvable(q.Item, digest)
	if refusal != nil {
		return approval.Plan{}, refusal
	}
	return it.Plan(), nil
}

// StepDiff is the diff that the item's current step is about.
func (q Query) StepDiff() (change.Diff, *fault.Refusal) { return q.diff(q.Since) }

// WholeDiff is the diff of all of a Story's work so far.
func (q Query) WholeDiff() (change.Diff, *fault.Refusal) {
	return q.diff(func() record.Mark { return q.Record.Work.Mark })
}

func (q Query) diff(since func() record.Mark) (change.Diff, *fault.Refusal) {
	if q.Record.Work == nil || !q.Open() {
		return change.Diff{}, fault.Refuse(fault.WrongStep, remedy.Report(q.ID), "%s has no work under way", q.ID)
	}
	if found := q.d.misplaced(q.Item); found != nil {
		return change.Diff{}, found.Refusal()
	}
	return q.d.diff(q.Item, since()), nil
}

// Recheck is the job that runs the approved checks here: what the current step waits for, or else all.
func (q Query) Recheck() (outside.Job, *fault.Refusal) {
	d, it := q.d, q.d.locate(q.Item).Item
	if invalid := cmp.Or(it.Unreadable, it.Invalid.Refusal()); invalid != nil {
		return outside.Job{}, invalid
	}
	if !it.Approved() {
		way := remedy.Next(it.ID)
		if !it.Open() {
			way = remedy.Open(it.ID) + " && " + way
		}
		return outside.Job{}, fault.Refuse(fault.HumanRequired, way,
			"no approval holds for the plan of %s, so none of its commands may run", it.ID)
	}
	job := outside.Job{Item: it.ID, Scope: d.scopeOf(it), Checks: it.Checks(), Again: true}
	if it.Open() && it.Record.Work != nil && d.misplaced(it) == nil {
		job.Since = new(it.Since())
		if due := it.DueChecks(); it.Claim() != nil && it.Subject() != it && len(due) > 0 {
			job.Checks = due
		}
		if slices.Equal(job.Checks, it.DueChecks()) && (it.Claim() != nil || it.Subject() == it) {
			d.addTestsOfTests(it, &job)
		}
	} else {
		job.Scope.Base = nil // it is not this work tree's
	}
	return job, nil
}

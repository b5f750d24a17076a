package lifecycle

import (
	"time"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/blocker"
	"prism/lifecycle/brief"
	"prism/lifecycle/change"
	"prism/lifecycle/item"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// closeStory takes a Story from its passing verdict to its end: the hooks pass, the checks pass on exactly the tree
// of the commit, the branch moves, and the Story closes. It orders whichever of these comes next.
func (d *decision) closeStory(it *item.Item, verdict *record.Verdict) position {
	running := position{Item: it, state: view.Running}
	if d.query {
		return running
	}
	scope, withheld := d.scopeOf(it), d.whyWithheld(it)
	hooked, known := change.Hooked{Tree: verdict.Tree, Message: verdict.Message}, true
	if withheld == "" {
		hooked, known = d.askHooks(scope, change.HookOrder{
			Attempt: attempt(verdict.Sent, verdict.At), Tree: verdict.Tree, Message: verdict.Message,
		})
	}
	switch {
	case !known:
		return running
	case hooked.Rejection != nil:
		return d.reject(it, verdict, *hooked.Rejection)
	case hooked.Tree != d.tree(it).ID:
		return d.void(it, treeChanged(it.ID))
	case d.orderChecks(it, verdict.At):
		return running
	}
	switch failed := lists.Filter(d.results(it, it.Checks()), record.CheckRun.Failed); {
	case len(failed) > 0 && len(hooked.Altered) > 0:
		return d.reject(it, verdict, record.Rejection{Kind: record.BrokenByHook, Failed: failed, Altered: hooked.Altered})
	case len(failed) > 0:
		return d.void(it, checksFailed(it.ID, failed))
	}
	trial, known := d.tryCommit(scope, it.Checks(), verdict.At)
	if !known {
		return running
	}
	if trial.Rejection != nil {
		return d.reject(it, verdict, *trial.Rejection)
	}
	commit := d.commit(it, scope, hooked, withheld)
	if commit == nil {
		return running
	}
	m := moveOn(workflow.OnCommit, verdict.By, verdict.Why)
	m.sent, m.loggedAs = verdict.Sent, workflow.OnAccept
	d.insist(d.fire(it, m, func(workflow.Rule) {
		tree, files := d.tree(it), d.workTree(it).Diff(*scope.Base).Files
		outcome := d.outcome(it, verdict.Evidence)
		outcome.Commit, outcome.Unforeseen = *commit, view.Unforeseen(it, files)
		outcome.Files = lists.Map(files, func(file change.FileDiff) record.FileStat { return file.FileStat })
		outcome.LeftOut, outcome.Beside = record.SomeLeftOut(tree.Named()), record.SomeLeftOut(trial.Beside)
		it.Record.Byproducts = append(it.Record.Byproducts, newByproducts(it, tree)...)
		d.finish(it, outcome)
	}))
	return position{Item: it, state: view.Finished}
}

func attempt(what string, at time.Time) string {
	return record.Fingerprint(what, at.UTC().Format(time.RFC3339Nano))
}

// whyWithheld is the reason why no commit is to be made, or "" if one is.
func (d *decision) whyWithheld(it *item.Item) string {
	switch {
	case !d.settingsOf(it).Commits():
		return "the project has `commit: never`"
	case it.Record.Uncommitted:
		return "a person chose to close it without a commit"
	default:
		return ""
	}
}

// askHooks orders the hooks' job unless their answer is known.
func (d *decision) askHooks(scope change.Scope, order change.HookOrder) (change.Hooked, bool) {
	hooked, known := d.facts.WorkTree(scope).Hooked(order)
	if !known {
		d.result.Job = &outside.Job{Item: scope.Story, Scope: scope, Hooks: &order}
	}
	return hooked, known
}

// tryCommit orders the checks on exactly the tree, unless they have passed there, or have failed since a time.
func (d *decision) tryCommit(scope change.Scope, checks []record.Check, fresh time.Time) (change.Trial, bool) {
	trial, known := d.facts.WorkTree(scope).Trial(checks)
	if known = known && (trial.Rejection == nil || !trial.At.Before(fresh)); !known {
		d.result.Job = &outside.Job{Item: scope.Story, Scope: scope, Checks: checks, Trial: true}
	}
	return trial, known
}

// commit orders the commit, unless the engine has just made it.
func (d *decision) commit(it *item.Item, scope change.Scope, hooked change.Hooked, withheld string) *record.Commit {
	if commit := d.facts.WorkTree(scope).Committed(); commit != nil {
		return commit
	}
	results := lists.Map(d.results(it, it.Checks()), brief.Result)
	d.result.Commit = &change.CommitOrder{
		Scope: scope, Message: hooked.Message, Withheld: withheld, Altered: hooked.Altered,
		Plan: it.Plan(), Grant: *it.Record.Approval,
		Results: append(results, lists.Map(lists.Map(it.Live(), view.ChildOf), brief.TaskResult)...),
	}
	return nil
}

// void drops a passing verdict that no longer fits the tree.
func (d *decision) void(it *item.Item, why *fault.Refusal) position {
	it.Notes().Verdict, d.result.Setback = nil, why
	return d.locate(it)
}

// reject gives the agent what was wrong with a commit. The same again goes to a person, and the verdict waits for them.
func (d *decision) reject(it *item.Item, verdict *record.Verdict, rejection record.Rejection) position {
	rejection.Follow(it.Record.Rejection)
	words := brief.Rejection(it.ID, rejection)
	m := moveOn(workflow.OnUnfit, record.ByPrism, prose.FirstLine(words))
	m.sent, m.NeedsRepair = verdict.Sent, rejection.NeedsRepair() && !rejection.Repeated
	d.insist(d.fire(it, m, func(rule workflow.Rule) {
		if it.Record.Rejection = &rejection; rule.To != workflow.Stay {
			d.askForRepair(it, []record.Finding{{Text: words}})
		} else {
			it.Log(m.transition(it.At, it.At))
		}
		if !rejection.Repeated {
			it.Notes().Verdict = nil
			it.Record.Revision++
		}
		d.reader.continuing = false
	}))
	if d.tableFlaw != nil {
		return position{Item: it, state: view.Working}
	}
	return d.locate(it)
}

// outcome is the evidence on which an item closes.
func (d *decision) outcome(it *item.Item, evidence []record.Evidence) *record.Outcome {
	outcome := &record.Outcome{Tree: d.tree(it).ID, Evidence: evidence, Passed: it.Checks()}
	for _, run := range d.results(it, outcome.Passed) {
		if run.Flaky {
			outcome.Flaky = append(outcome.Flaky, run.Check)
		}
	}
	return outcome
}

// finish is the effect of closing an item as verified.
func (d *decision) finish(it *item.Item, outcome *record.Outcome) {
	it.Record.Outcome, it.Record.Repaired, it.Record.Objections = outcome, nil, nil
	it.Record.Rejection, it.Record.Uncommitted, it.Record.Former = nil, false, nil
	d.result.Lessons = append(d.result.Lessons, outside.Lesson{Item: it.ID, Event: workflow.OnAccept, Topic: d.topic(it)})
	d.releaseWorkTree(it)
	*it.Notes() = record.Notes{}
}

// CommitVerified commits the verified change of a Story that was closed without a commit.
type CommitVerified struct {
	// Message, if set, replaces the verdict's.
	Message  string
	At       time.Time
	ByPerson bool
}

func (e CommitVerified) apply(d *decision, it *item.Item) *fault.Refusal {
	d.byPerson = true
	if refusal := d.awaitsCommit(it); refusal != nil || it.Record.Outcome.Commit.ID != "" {
		return refusal
	}
	outcome, scope := it.Record.Outcome, d.scopeOf(it)
	if withheld := outcome.Commit.Paths == nil; withheld && !e.ByPerson {
		return fault.Refuse(fault.HumanRequired, remedy.Commit(it.ID),
			"only a person may commit %s, since %s", it.ID, outcome.Commit.Reason)
	}
	scope.Verified = outcome.Commit.Edits
	tree := d.facts.WorkTree(scope).Tree()
	if len(tree.Conflicts) > 0 {
		return fault.Refuse(fault.TreeChanged, "git status",
			"the branch differs in the lines of %s that %s changed. Commit any earlier Story first, "+
				"or else commit this one by hand, with the trailer `%s: %s`",
			prose.SomeOf(tree.Conflicts, 5), it.ID, change.Trailer, it.ID)
	}
	message := change.Message(prose.When(e.Message == "", outcome.Commit.Message)+e.Message, it.ID)
	hooked, known := d.askHooks(scope, change.HookOrder{Attempt: attempt(it.ID, e.At), Message: message})
	rejection := hooked.Rejection
	if hooked.Verified != nil {
		scope.Verified = hooked.Verified
	}
	if known && rejection == nil && d.facts.WorkTree(scope).Tree().ID != outcome.Tree {
		var trial change.Trial
		trial, known = d.tryCommit(scope, it.Checks(), e.At)
		if rejection = trial.Rejection; rejection != nil && rejection.Needs == nil && len(hooked.Altered) > 0 {
			rejection = &record.Rejection{Kind: record.BrokenByHook, Failed: rejection.Failed, Altered: hooked.Altered}
		}
	}
	switch {
	case !known:
		return nil
	case rejection != nil:
		return fault.Refuse(fault.CheckFailed, remedy.MendCommit(it.ID, rejection.NeedsRepair()),
			"nothing was committed. %s", brief.Rejection(it.ID, *rejection))
	}
	commit := d.commit(it, scope, hooked, "")
	if commit == nil {
		return nil
	}
	m := moveOn(workflow.OnCommit, d.facts.Actor(), record.ShortID(commit.ID))
	return d.fire(it, m, func(workflow.Rule) {
		outcome.Commit, outcome.Tree = *commit, d.facts.WorkTree(scope).Tree().ID
		it.Log(m.transition(it.At, it.At))
		d.result.Released = append(d.result.Released, outside.Release{Item: it.ID})
	})
}

// awaitsCommit refuses a Story that has no verified change to commit here. One that is committed passes.
func (d *decision) awaitsCommit(it *item.Item) *fault.Refusal {
	outcome, place := it.Record.Outcome, d.facts.Place()
	switch {
	case it.Unreadable != nil:
		return it.Unreadable
	case it.Open() || it.At != workflow.Done || outcome == nil || it.Record.Work == nil:
		return fault.Refuse(fault.WrongStep, remedy.Next(it.ID), "%s is not a Story that Prism verified and closed", it.ID)
	case outcome.Commit.ID != "":
		return nil
	case len(outcome.Commit.Edits) == 0:
		return fault.Refuse(fault.WrongStep, prose.When(outcome.Commit.Command == "", "git status")+outcome.Commit.Command,
			"Prism has kept no change of %s to commit", it.ID)
	case it.Record.Work.Root != place.Root && d.facts.Exists(it.Record.Work.Root):
		return fault.Refuse(fault.ItemBlocked, "cd "+prose.ShellWord(it.Record.Work.Root),
			"%s was verified in %s", it.ID, it.Record.Work.Root)
	case !it.Approved():
		return fault.Refuse(fault.HumanRequired, remedy.Open(it.ID)+" && "+remedy.Next(it.ID),
			"no approval holds for the plan of %s, so none of its commands may run", it.ID)
	default:
		return blocker.UnderWay(place.Operation).Refusal()
	}
}

package lifecycle

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"prism/internal/fault"
	"prism/internal/prose"
)

// round names one attempt at one Task, or at one repair, under one plan.
func (it *Item) round() string {
	subject := it.subject()
	return fingerprint(it.Plan().Sum(), subject.ID, strconv.Itoa(subject.Record.Revision))
}

// claim is the implementer's claim for the current round, or nil.
func (it *Item) claim() *Claim {
	if claim := it.localNotes().Claim; claim != nil && claim.For == it.round() {
		return claim
	}
	return nil
}

// dueChecks are those that the current step waits for: its Task's, or else all.
func (it *Item) dueChecks() []Check {
	subject := it.subject()
	if subject == it {
		return it.Checks()
	}
	return filter([]Check{subject.Entry().Check}, func(check Check) bool { return check.Run != "" })
}

// awaits orders a job if any of the checks has no result that counts, and reports whether it did.
func (t *turn) awaits(it *Item, checks []Check, job Job) bool {
	it.tree()
	job.Item = it.ID
	if it.Record.Work != nil {
		job.Since = new(it.since())
	}
	job.Checks = checks
	due := slices.ContainsFunc(checks, func(check Check) bool {
		_, settled := job.Settled(check, t.facts)
		return !settled
	})
	if due {
		t.decision.Job = &job
	}
	return due
}

// failures describes each of the checks that fails on the current tree.
func (t *turn) failures(checks []Check) fault.Problems {
	var failed fault.Problems
	for _, check := range checks {
		if result, _ := t.facts.Result(check); result.Failure != "" {
			failed = append(failed, result.Problem(check))
		}
	}
	return failed
}

// testClaim holds a claim against its checks, and reports whether they are still running.
func (t *turn) testClaim(it *Item) (running bool) {
	claim, subject := it.claim(), it.subject()
	if claim == nil || t.offline {
		return claim != nil && !claim.Checked
	}
	checks := it.dueChecks()
	if t.awaits(it, checks, Job{Fresh: claim.At, Prove: it.unprovable() == ""}) {
		return true
	}
	switch failed := t.failures(checks); {
	case len(failed) > 0:
		t.failClaim(it, claim, failed)
	case !claim.Checked && claim.NoChange == "" && it.unchanged():
		t.dropClaim(it, fault.InvalidArtifact, "no file has changed",
			fault.Problems{{Path: "/no_change", Message: "is needed when the tree is as it was: make the change, or say why none is needed"}})
	case subject == it:
		const mostRepaired = 20
		repaired := unique(slices.Concat(it.Record.Repaired, it.Record.Findings))
		it.Record.Repaired = repaired[max(0, len(repaired)-mostRepaired):]
		it.Record.Findings, it.Record.Failures, it.localNotes().Claim = nil, 0, nil
		it.move("", claim.transition())
	case len(it.Flow.Names(Reviewing)) == 0:
		t.finishTask(it, nil)
	default:
		claim.Checked = true
	}
	it.settle()
	return false
}

func (it *Item) unchanged() bool {
	return it.tree().ID == it.subject().Record.Rejected || len(it.graph.facts.Changes(it.since()).Paths) == 0
}

func (t *turn) failClaim(it *Item, claim *Claim, failed fault.Problems) {
	if subject := it.subject(); !claim.Checked { // a tree that moved during a review costs no attempt
		subject.Record.Failures++
		t.touch(subject)
	}
	t.dropClaim(it, fault.CheckFailed, fmt.Sprintf("%s failed, so nothing was closed. Fix the code; if the check itself is wrong, "+
		"send `back: {to: %s, reason: …}`", prose.Count(len(failed), "check"), it.Flow.field(Children)), failed)
}

// dropClaim returns to the implementer, whose ticket stays valid.
func (t *turn) dropClaim(it *Item, code fault.Code, message string, found fault.Problems) {
	notes := it.localNotes()
	notes.Claim, notes.FailedFor, notes.Failure = nil, it.round(), found
	it.settle()
	t.setback = &fault.Refusal{Code: code, Message: message, Remedy: "prism lifecycle submit " + it.ticket(), Problems: found}
	if obstacle := it.exhausted(); obstacle != nil {
		t.setback.Message, t.setback.Remedy = obstacle.Cause, obstacle.Remedy
	}
}

func (c *Claim) transition() Transition {
	return Transition{By: c.By, Event: OnArtifact, Why: c.Summary + when(c.NoChange != "", " No change: "+c.NoChange), Sent: c.Sent}
}

// endRound writes the claim and its review, if there was one, on the Task.
func (t *turn) endRound(it *Item, review *Transition, to StepName) *Item {
	task, claimed := it.subject(), it.claim().transition()
	claimed.From, claimed.To = it.Flow.Names(Implementing)[0], to
	if review != nil {
		claimed.To, review.From, review.To = it.step, it.step, to
	}
	task.log(claimed)
	if review != nil {
		task.log(*review)
	}
	task.Record.Revision++
	task.Record.Failures, it.localNotes().Claim = 0, nil
	t.commitOn(task)
	return task
}

// finishTask closes the current Task, whose check has passed on the current tree.
func (t *turn) finishTask(it *Item, review *Transition) {
	tree, check := it.tree(), it.subject().Entry().Check
	completion := &Completion{Tree: tree.ID, Check: check, Proof: t.proof(it), Reviewed: review != nil}
	if check.Run != "" {
		result, _ := t.facts.Result(check)
		completion.Flaky = result.Flaky
	}
	task := t.endRound(it, review, Done)
	task.Record.Byproducts = append(task.Record.Byproducts, without(tree.Byproducts, it.byproducts())...)
	task.Status, task.Record.Completion, task.Record.Findings, task.Record.Rejected = StatusClosed, completion, nil, ""
	it.markHere()
}

// markHere makes the next step's changes count from now.
func (it *Item) markHere() {
	mark := it.tree().Mark
	it.localNotes().Since = &mark
}

// unprovable is the reason why the current step has no control run, or "" if it has one.
func (it *Item) unprovable() string {
	finished := func(task *Item) bool { return task.Record.Completion != nil }
	switch task := it.subject(); {
	case task == it:
		return "it is no Task"
	case task.Entry().Check.Run == "":
		return "it has no command, so nothing was run"
	case !it.graph.facts.Settings().Proof:
		return "proof is off in this project"
	case it.localNotes().Since == nil && slices.ContainsFunc(it.Children, finished):
		return "its changes can no longer be told from those of earlier Tasks"
	default:
		return ""
	}
}

func (t *turn) proof(it *Item) Proof {
	if reason := it.unprovable(); reason != "" {
		return Proof{Reason: reason}
	}
	proof, _ := t.facts.Proof(it.subject().Entry().Check, it.since())
	return proof
}

// Notes is what Prism remembers of an item outside the store. Losing it repeats a step at worst.
type Notes struct {
	Claim *Claim `json:"claim,omitempty"`
	// Since is the tree at the end of the last Task, so that a review shows one Task's work.
	Since *Mark `json:"since,omitempty"`
	// Briefed and Moved are the trees of the last two briefs for the step that BriefedFor names.
	BriefedFor string `json:"briefed_for,omitempty"`
	Briefed    string `json:"briefed,omitempty"`
	Moved      string `json:"moved,omitempty"`
	// Failure is the last failed check of the step that FailedFor names.
	FailedFor string          `json:"failed_for,omitempty"`
	Failure   []fault.Problem `json:"failure,omitempty"`
}

// Claim is an implementer's word that the work is done. It closes nothing until the checks agree.
type Claim struct {
	// For names the Task and round.
	For      string    `json:"for"`
	Sent     string    `json:"sent"`
	By       string    `json:"by"`
	At       time.Time `json:"at"`
	Summary  string    `json:"summary"`
	NoChange string    `json:"no_change,omitempty"`
	Checked  bool      `json:"checked,omitempty"`
}

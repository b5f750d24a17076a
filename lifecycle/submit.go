package lifecycle

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/prose"
)

// Submit hands in the artifact for the step that a ticket names.
type Submit struct {
	Ticket   string
	Artifact []byte
	// At is when it was sent. A check that failed before then runs again.
	At time.Time
	// Committed answers an earlier decision's CommitOrder.
	Committed *Commit
}

// LooksFar guesses whether the artifact leads to a gate or a verdict, where a partial snapshot will not do.
// A wrong guess costs only time.
func (e Submit) LooksFar() bool {
	return slices.ContainsFunc([]string{"tasks", "stories", "verdict"}, func(field string) bool { return bytes.Contains(e.Artifact, []byte(field)) })
}

// submission is a Submit that has the right ticket.
type submission struct {
	*turn
	Submit
	it       *Item
	artifact *Artifact
	found    fault.Problems
	sent     string
}

func (e Submit) happen(t *turn, it *Item) *fault.Refusal {
	t.continuing = true
	document := readDocument(e.Artifact)
	s := &submission{turn: t, Submit: e, it: it, sent: fingerprint(e.Ticket, string(encode(document.value)))}
	if it.alreadySent(s.sent) {
		return nil
	}
	step, ticket := it.Step(), it.ticket()
	tree, current := strings.CutPrefix(e.Ticket, ticket)
	bound := step.Kind == Reviewing || step.Kind == Judging
	schema := it.Flow.Schema(step)
	if step.Kind == Judging {
		t.needAll() // a child attached through bd has an ID outside the family
	}
	if !current || tree != "" && !bound || !it.Open() || schema == nil {
		return fault.Refuse(fault.StaleTicket, it.nextCommand(), "%s is not the current ticket: the step or the plan has changed, and nothing was saved", e.Ticket)
	}
	if obstacle := t.obstacle(it); obstacle != nil {
		return obstacle.refusal()
	}
	if s.artifact, s.found = document.parse(schema); s.artifact == nil {
		return s.invalid()
	}
	if s.artifact.Back != nil {
		return s.back()
	}
	if bound && tree != treeSuffix(it.tree().ID) {
		return fault.Refuse(fault.TreeChanged, it.nextCommand(), "files changed after this brief was written, so its verdict is void")
	}
	refusal := s.take(step.Kind)
	if refusal == nil && !t.decision.Again {
		it.settle()
	}
	return refusal
}

func (s *submission) take(kind Kind) *fault.Refusal {
	switch kind {
	case Planning:
		return s.plan()
	case Answering:
		return s.answer()
	case Approving:
		return s.reply()
	case Reviewing:
		return s.review()
	case Judging:
		return s.judge()
	default:
		return s.claimDone()
	}
}

// invalid is the refusal for the problems found so far, or nil if there are none.
func (s *submission) invalid() *fault.Refusal {
	const mostProblems = 200
	if len(s.found) == 0 {
		return nil
	}
	return fault.Refuse(fault.InvalidArtifact, "prism lifecycle submit "+s.Ticket, "the %s artifact has %s, and nothing was saved",
		s.it.step, prose.Count(len(s.found), "problem")).With(s.found[:min(len(s.found), mostProblems)])
}

func (s *submission) transition(event Trigger, why string) Transition {
	return Transition{By: s.facts.Actor(), Event: event, Why: why, Sent: s.sent}
}

// alone reports any field beside the one that replaces the step's artifact: it would be lost.
func (s *submission) alone(field string, only Artifact) {
	if string(encode(only)) != string(encode(*s.artifact)) {
		s.found.Add("/"+field, "must be sent alone")
	}
}

func (s *submission) back() *fault.Refusal {
	it, back := s.it, s.artifact.Back
	s.alone("back", Artifact{Back: back, Summary: when(it.Step().Kind != Planning, s.artifact.Summary)})
	to, known := it.Flow.placeOf(back.To)
	if known && len(s.found) == 0 && !it.move(to, s.transition(OnBack, back.Reason)) {
		s.found.Add("/back/to", "%s does not come before %s", to, it.step)
	}
	it.Record.Feedback = append(it.Record.Feedback, back.Reason)
	s.continuing = false
	return s.invalid()
}

func (s *submission) plan() *fault.Refusal {
	it := s.it
	if s.artifact.Questions != nil {
		return s.ask()
	}
	last, found := it.revise(s.artifact)
	if s.found.Merge(found); len(s.found) > 0 {
		return s.invalid()
	}
	it.Record.Home, it.Record.Rounds, s.heard = s.facts.Root(), 0, last
	it.localNotes().Claim = nil // or its failed check would be this plan's refusal
	for transition := s.transition(OnArtifact, ""); ; transition.Sent = "" {
		passed := it.Step()
		if it.move("", transition); slices.Contains(passed.Writes, last) || it.Step().Kind != Planning {
			return nil
		}
	}
}

// reply takes what an agent reports the person to have said at the gate. That is never an approval.
func (s *submission) reply() *fault.Refusal {
	it, artifact := s.it, s.artifact
	if artifact.Decision == decisionApprove {
		return fault.Refuse(fault.HumanRequired, it.approveCommand(), "only a person can approve: show them the gate, and stop")
	}
	if artifact.Decision == decisionRefine && artifact.Feedback == "" {
		s.found.Merge(fault.Problems{{Path: "/feedback", Message: "is missing: say what the person wants changed"}})
	}
	if len(s.found) == 0 && artifact.Decision == decisionRefine {
		it.refine(s.transition(OnRefine, artifact.Feedback))
	}
	return s.invalid()
}

func (s *submission) claimDone() *fault.Refusal {
	if len(s.found) == 0 {
		s.it.localNotes().Claim = &Claim{
			For: s.it.round(), Sent: s.sent, By: s.facts.Actor(), At: s.At,
			Summary: s.artifact.Summary, NoChange: s.artifact.NoChange,
		}
	}
	return s.invalid()
}

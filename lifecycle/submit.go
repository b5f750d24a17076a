package lifecycle

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/lifecycle/artifact"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/workflow"
)

// Submit hands in the artifact for the step that a ticket names.
type Submit struct {
	Ticket   string
	Artifact []byte
	// At is when it was sent. A check that failed before then runs again.
	At time.Time
}

// LikelyNeedsAll guesses whether the artifact leads to a gate or a verdict, where a partial snapshot will not do.
// A wrong guess costs only time.
func (e Submit) LikelyNeedsAll() bool {
	return slices.ContainsFunc([]string{"tasks", "stories", "verdict"}, func(field string) bool {
		return bytes.Contains(e.Artifact, []byte(field))
	})
}

// TicketItem is the ID of the item that a ticket belongs to.
func TicketItem(ticket string) (string, bool) {
	id, rest, _ := strings.Cut(ticket, "@")
	return id, id != "" && rest != ""
}

// treeSuffix ends a verdict's ticket, and binds it to the tree that its brief showed.
func treeSuffix(tree string) string {
	const length = 8
	return prose.When(tree != "", "-"+tree[:min(len(tree), length)])
}

// submission is a Submit being decided on.
type submission struct {
	*decision
	Submit
	it       *item.Item
	artifact *artifact.Artifact
	found    fault.Problems
	// sent identifies the ticket and the artifact, so that sending them again is harmless.
	sent string
}

func (e Submit) apply(d *decision, it *item.Item) *fault.Refusal {
	d.reader.continuing = true
	document := artifact.Read(e.Artifact)
	s := &submission{decision: d, Submit: e, it: it, sent: record.Fingerprint(e.Ticket, document.Canonical())}
	if it.Received(s.sent) {
		return nil
	}
	step := it.Step()
	if step.Closes() {
		d.graph.NeedAll() // a child attached through bd has an ID outside the family
	}
	tree, current := strings.CutPrefix(e.Ticket, it.Ticket())
	if !current || tree != "" && !step.Traits().Judges || !it.Open() || !step.TakesArtifact() {
		return s.stale()
	}
	if found := d.blockerOf(it); found != nil {
		return found.Refusal()
	}
	d.holdWorkTree(it)
	if s.artifact, s.found = document.Parse(Schema(it.Flow, step)); s.artifact == nil {
		return s.invalid()
	}
	if s.artifact.Back != nil {
		return s.goBack()
	}
	if refusal := s.takeChoices(); refusal != nil {
		return refusal
	}
	if step.Traits().Judges && !s.sawThisTree(tree) {
		if len(s.artifact.Include)+len(s.artifact.Exclude) == 0 {
			return treeChanged(it.ID)
		}
		d.result.Setback = treeChanged(it.ID) // the choices stand
		return nil
	}
	refusal := kindOf(it).take(s)
	if refusal == nil {
		d.fireDueRules(it)
	}
	return refusal
}

func (s *submission) stale() *fault.Refusal {
	return fault.Refuse(fault.StaleTicket, remedy.Next(s.it.ID),
		"%s is not the current ticket: the step or the plan has changed, and nothing was saved", s.Ticket)
}

// invalid is the refusal for the problems found so far and these, or nil if there are none.
func (s *submission) invalid(more ...fault.Problem) *fault.Refusal {
	const mostProblems = 200
	if s.found.Merge(more); len(s.found) == 0 {
		return nil
	}
	refusal := fault.Refuse(fault.InvalidArtifact, remedy.Submit(s.Ticket),
		"the %s artifact has %s, and nothing was saved", s.it.At, prose.Count(len(s.found), "problem"))
	return refusal.With(s.found[:min(len(s.found), mostProblems)])
}

func (s *submission) move(trigger workflow.Trigger, why string) move {
	m := moveOn(trigger, s.facts.Actor(), why)
	m.sent = s.sent
	return m
}

// goBack returns to a planning step, from any step of an agent's.
func (s *submission) goBack() *fault.Refusal {
	it, back := s.it, s.artifact.Back
	only := artifact.Artifact{Back: back, Summary: prose.When(!it.Step().Plans(), s.artifact.Summary)}
	if refusal := s.invalid(s.artifact.Alone("back", only)...); refusal != nil {
		return refusal
	}
	m := s.move(workflow.OnBack, back.Reason)
	m.Blames = it.Flow.WriterNamed(back.To)
	if s.fire(it, m, func(workflow.Rule) {
		it.Record.Feedback, s.reader.continuing = append(it.Record.Feedback, back.Reason), false
		if it.Step().Traits().Judges {
			it.Record.Objections = record.LatestFindings(it.Record.Objections, []record.Finding{{Text: back.Reason}})
		}
	}) != nil {
		return s.invalid(fault.Problem{Path: "/back/to", Message: fmt.Sprintf("%s does not come before %s", m.Blames, it.At)})
	}
	return nil
}

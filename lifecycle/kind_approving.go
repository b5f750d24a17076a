package lifecycle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"prism/approval"
	"prism/internal/fault"
	"prism/internal/lists"
	"prism/lifecycle/artifact"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// GateStep defines the step at which a person decides on the plan.
func GateStep(phase string) workflow.Step {
	return workflow.Step{Name: workflow.Gate, Kind: approving{}, Phase: phase, Role: "person"}
}

type approving struct{ noArtifact }

func (approving) Traits() workflow.Traits {
	return workflow.Traits{Stage: workflow.AtGate, By: workflow.Person}
}

func (approving) schema(_ *workflow.Workflow, step workflow.Step) *artifact.Schema {
	return artifact.DecisionSchema(step)
}

func (approving) advance(d *decision, it *item.Item) position {
	d.graph.NeedAll()
	return position{Item: it, state: view.AtGate}
}

// gate is what a person is shown.
func (d *decision) gate(it *item.Item) *view.Gate {
	gate := view.GateOf(it)
	gate.Terminal, gate.Display.Criteria = d.approveCommand(it), gate.Display.Criteria || d.reader.criteria
	cautions := &gate.Cautions
	cautions.Omitted = lists.Without(d.projectChecks(), append(it.Checks(), record.Skipped(it.Record.Skips)...))
	cautions.Settings = d.facts.Settings().ChangedFrom(d.settingsOf(it))
	if work := it.Record.Work; work != nil && !work.Provisional {
		cautions.Earlier = slices.Sorted(maps.Keys(work.Modified))
		if work.Root == d.facts.Place().Root {
			cautions.Own = lists.Without(d.facts.Modified(), slices.Concat(cautions.Earlier, it.Byproducts()))
		}
	} else if !it.IsEpic() {
		cautions.Earlier = d.facts.Modified()
	}
	return gate
}

func (d *decision) approveCommand(it *item.Item) string {
	return remedy.Approve(it.ID, d.facts.Settings().Signed)
}

// take hears what an agent reports the person to have said. That is never an approval.
func (approving) take(s *submission) *fault.Refusal {
	if s.artifact.Decision == artifact.DecisionApprove {
		return fault.Refuse(fault.HumanRequired, s.approveCommand(s.it),
			"only a person can approve: show them the gate, and stop")
	}
	if refusal := s.invalid(s.artifact.CheckDecision()...); refusal != nil {
		return refusal
	}
	if s.artifact.Decision == artifact.DecisionRefine {
		return s.refine(s.it, s.move(workflow.OnRefine, s.artifact.Feedback))
	}
	return s.fire(s.it, s.move(workflow.OnWithhold, ""), noEffect)
}

// Approve grants a person's approval of the plan with this digest.
// The engine admits it only from a channel that counts.
type Approve struct {
	Digest string
	// Grant says how the approval arrived. Its Sum, By and At are filled in here if they are empty.
	Grant approval.Grant
}

func (e Approve) apply(d *decision, it *item.Item) *fault.Refusal {
	d.byPerson = true
	it, refusal := d.approvable(it, e.Digest)
	if refusal != nil || it.Step().NeedsApproval() { // this plan is approved already
		return refusal
	}
	if found := d.blockerOf(it); found != nil {
		return found.Refusal()
	}
	d.graph.NeedAll()
	plan, grant := it.Plan(), e.Grant
	grant.Sum, grant.At = cmp.Or(grant.Sum, plan.Sum()), cmp.Or(grant.At, d.facts.Now())
	grant.By = cmp.Or(grant.By, d.facts.Actor())
	m := moveOn(workflow.OnApprove, grant.By, "plan "+plan.Digest()+", by "+string(grant.Channel))
	m.Grant = grant
	if d.fire(it, m, func(workflow.Rule) {
		it.Record.Approval, it.Record.Seen = &grant, &plan
		it.Record.Settings = new(d.facts.Settings().Settings)
		it.Record.Repaired = nil // the new plan may want otherwise
		it.Notes().Claim = nil   // an old one could close a Task before this approval is saved
		item.ResetLoops(it)
	}) != nil {
		return fault.Refuse(fault.HumanRequired, d.approveCommand(it),
			"this project counts only approvals that are signed with an allowed key")
	}
	d.fireDueRules(it)
	return nil
}

// approvable returns the item whose plan has this digest: this one or, for an Epic, the Story whose gate it shows.
func (d *decision) approvable(it *item.Item, digest string) (*item.Item, *fault.Refusal) {
	named := strings.EqualFold(strings.TrimSpace(digest), it.Plan().Digest())
	drafting := it.Step().Stage() == workflow.BeforeGate
	switch {
	case it.Unreadable != nil:
		return nil, it.Unreadable
	case it.Invalid != nil:
		return nil, it.Invalid.Refusal()
	case !it.Open() || drafting && named:
		return nil, wrongStep(it, "approved")
	case named:
		return it, nil
	case drafting:
		return nil, fault.Refuse(fault.StaleDigest, remedy.Next(it.ID),
			"the plan of %s is being written, so there is none to approve", it.ID)
	case delivered(it) != nil:
		d.prepare(delivered(it))
		return d.approvable(delivered(it), digest)
	default:
		return nil, fault.Refuse(fault.StaleDigest, d.approveCommand(it),
			"%q is not the digest of the plan as it stands: look at it again", digest)
	}
}

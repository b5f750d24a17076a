package lifecycle

import (
	"slices"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/lifecycle/artifact"
	"prism/lifecycle/brief"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// PlanningStep defines a step that writes sections of the plan.
// If an earlier step writes them too, it is a second look, which no artifact can pass over.
func PlanningStep(name workflow.StepName, phase, role string, writes ...workflow.Section) workflow.Step {
	return workflow.Step{Name: name, Kind: planning{}, Phase: phase, Role: role, Writes: writes}
}

type planning struct{ agentStep }

func (planning) Traits() workflow.Traits { return workflow.Traits{By: workflow.Agent} }

func (planning) schema(flow *workflow.Workflow, step workflow.Step) *artifact.Schema {
	return artifact.PlanSchema(flow, step)
}

func (planning) brief(d *decision, it *item.Item, words brief.Writer) brief.Parts {
	step, sent := it.Step(), d.reader.sent
	if looksAgain(it) {
		sent = "" // it is about what was just sent, which another reader may have to judge
	}
	v := view.Planning{
		Feedback: it.Record.Feedback, Texts: view.PlanTexts(it, sent),
		ProjectChecks: it.Record.ProjectChecks, Skips: it.Record.Skips,
		ChildField: it.Flow.Field(workflow.Children), Children: lists.Map(it.Children, view.ChildOf),
		Keepable:    lists.Map(lists.Filter(workflow.Sections[step.Writes[0].Index():], it.Has), it.Flow.Field),
		HasChildren: it.Has(workflow.Children), WritesChildren: slices.Contains(step.Writes, workflow.Children),
		WritesRequirements: step.Writes[0] == workflow.Requirements, Steps: []workflow.Step{step},
	}
	if justStarted := d.reader.continuing && it.Record.Revision == 1; v.WritesRequirements && !justStarted {
		v.Request = it.Record.Request
	}
	if sent == "" {
		v.Epic, v.Answered = view.EpicOf(it), it.Record.Questions
	} else {
		v.ToCover = it.RequirementIDs()
	}
	if !it.EverApproved() {
		v.ProjectChecks = d.projectChecks()
	}
	v.OwnChecks = lists.Without(it.Record.Checks, slices.Concat(it.Record.ProjectChecks, v.ProjectChecks))
	v.ProjectChecks = lists.Without(v.ProjectChecks, record.Skipped(v.Skips))
	v.Unusable = view.UnusableOf(v.ProjectChecks)
	for _, section := range lists.Filter(workflow.Sections[step.Writes[len(step.Writes)-1].Index()+1:], it.Has) {
		later, _ := it.Flow.Step(it.Flow.Writer(section))
		v.Steps = append(v.Steps, later)
	}
	return words.Planning(v)
}

// looksAgain reports whether a planning step's sections have been written by an earlier one.
func looksAgain(it *item.Item) bool { return it.Flow.Writer(it.Step().Writes[0]) != it.At }

func (planning) take(s *submission) *fault.Refusal {
	it := s.it
	if s.artifact.Questions != nil {
		return ask(s)
	}
	draft, last, found := s.artifact.Revise(s.planningOf(it))
	if last == workflow.Children {
		s.graph.NeedAll()
	}
	if refusal := s.invalid(found...); refusal != nil {
		return refusal
	}
	refusal := s.fire(it, s.move(workflow.OnArtifact, ""), func(workflow.Rule) {
		it.Description, it.Acceptance, it.Design, it.Record = draft.Description, draft.Acceptance, draft.Design, draft.Record
		it.Record.Home, it.Record.Rounds, s.reader.sent = s.facts.Place().Root, 0, last
		if last == workflow.Children && !it.IsEpic() {
			it.Record.Setup = s.facts.Settings().Setup
		}
		it.Notes().Claim = nil // or its failed check would be this plan's refusal
	})
	// The artifact does for every later step whose sections it has sent or kept.
	for refusal == nil && it.Step().Plans() && !looksAgain(it) && it.Step().Writes[0].Index() <= last.Index() {
		refusal = s.fire(it, moveOn(workflow.OnArtifact, s.facts.Actor(), ""), noEffect)
	}
	return refusal
}

func (d *decision) planningOf(it *item.Item) artifact.Planning {
	return artifact.Planning{
		Draft: artifact.Draft{Description: it.Description, Acceptance: it.Acceptance, Design: it.Design, Record: it.Record},
		Flow:  it.Flow, Step: it.Step(), Has: it.Has, Exists: d.facts.Exists,
		NewChildID: it.NewChildID, ProjectChecks: d.projectChecks(), EverApproved: it.EverApproved(),
		Child: func(id string) *artifact.StoredChild {
			child := d.graph.Item(id)
			if child == nil {
				return nil
			}
			return &artifact.StoredChild{Open: child.Open(), WaitsFor: child.WaitsFor, Mirror: child.Record.Mirror}
		},
	}
}

func (d *decision) projectChecks() []record.Check {
	return lists.Map(d.facts.Settings().Checks, record.CheckOf)
}

package lifecycle

import (
	"prism/internal/fault"
	"prism/lifecycle/artifact"
	"prism/lifecycle/blocker"
	"prism/lifecycle/brief"
	"prism/lifecycle/item"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Kind is a sort of step: all that differs from one sort to another. A new one is a type that embeds agentStep.
type Kind interface {
	workflow.Kind
	// schema is that of the step's artifact, or nil if it takes none.
	schema(flow *workflow.Workflow, step workflow.Step) *artifact.Schema
	// exhausted reports a loop that has used all its rounds.
	exhausted(it *item.Item) *blocker.Blocker
	// advance sends the machine whatever the facts allow, and says who the step then waits for.
	advance(d *decision, it *item.Item) position
	// brief words the step's view.
	brief(d *decision, it *item.Item, words brief.Writer) brief.Parts
	// take checks an artifact, and sends the machine the event that it amounts to.
	take(s *submission) *fault.Refusal
}

func kindOf(it *item.Item) Kind { return it.Step().Kind.(Kind) }

// Schema is the JSON Schema of a step's artifact, or nil if the step takes none.
func Schema(flow *workflow.Workflow, step workflow.Step) *artifact.Schema {
	return step.Kind.(Kind).schema(flow, step)
}

// agentStep is what holds for a kind unless it says otherwise: it has no limit, and waits for an agent.
type agentStep struct{}

func (agentStep) exhausted(*item.Item) *blocker.Blocker { return nil }

func (agentStep) advance(_ *decision, it *item.Item) position {
	return position{Item: it, state: view.Working}
}

// noArtifact is the part of a kind that nobody hands anything in for.
type noArtifact struct{ agentStep }

func (noArtifact) schema(*workflow.Workflow, workflow.Step) *artifact.Schema { return nil }
func (noArtifact) brief(*decision, *item.Item, brief.Writer) brief.Parts     { return brief.Parts{} }
func (noArtifact) take(s *submission) *fault.Refusal                         { return s.stale() }

// ended is the kind of Done and Cancelled.
type ended struct{ noArtifact }

func (ended) Traits() workflow.Traits { return workflow.Traits{Stage: workflow.Ended} }

// Package epic defines the workflow for an initiative that takes several Stories.
// It is a table of steps and rules; package lifecycle runs it.
package epic

import (
	"embed"

	"prism/lifecycle"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
	"prism/story"
)

// The steps beyond those that every workflow has.
const (
	Frame        workflow.StepName = "frame"
	Architecture workflow.StepName = "architecture"
	Roadmap      workflow.StepName = "roadmap"
	Delivery     workflow.StepName = "delivery"
	Validation   workflow.StepName = "validation"
)

//go:embed briefs
var briefs embed.FS

// Workflow delivers one Story at a time, each behind its own gate.
var Workflow = lifecycle.Define(workflow.Workflow{
	Name: "epic", Type: record.TypeEpic, Stories: story.Full,
	Phases:         []string{"frame", "architecture", "roadmap", "approval", "delivery", "validation"},
	NeedsDecisions: true,
	Display: workflow.GateDisplay{
		Design: "Architecture summary", Children: "Story roadmap",
		Scope: "This decision covers the architecture, the roadmap and the commands above. " +
			"Each Story still needs its own approval.",
	},
	Table: workflow.Table{
		Steps: []workflow.Step{
			lifecycle.PlanningStep(Frame, "frame", "analyst", workflow.Requirements),
			lifecycle.PlanningStep(Architecture, "architecture", "architect", workflow.Design),
			lifecycle.PlanningStep(Roadmap, "roadmap", "planner", workflow.Children),
			lifecycle.GateStep("approval"),
			{Name: Delivery, Kind: lifecycle.Delivering, Phase: "delivery"},
			{Name: Validation, Kind: lifecycle.Judging, Phase: "validation", Role: "verifier"},
		},
		Rules: []workflow.Rule{
			{On: workflow.OnGuard, From: workflow.From(Delivery), To: Validation, Guard: workflow.AllClosed},
			{On: workflow.OnGuard, From: workflow.From(Validation), To: Delivery, Guard: workflow.OpenChild},
			{On: workflow.OnAccept, From: workflow.From(Validation), To: workflow.Done, Guard: workflow.Approved},
			{On: workflow.OnGap, From: workflow.From(Validation), To: Delivery},
		},
	},
}, briefs)

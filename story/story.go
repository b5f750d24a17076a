// Package story defines the two workflows for one change: the full Story and Light.
// They are tables of steps and rules; package lifecycle runs them.
package story

import (
	"embed"

	"prism/lifecycle"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// The steps beyond those that every workflow has.
const (
	Specify   workflow.StepName = "specify"
	Design    workflow.StepName = "design"
	Breakdown workflow.StepName = "breakdown"
	Plan      workflow.StepName = "plan"
	Implement                   = workflow.Implement
	Review                      = workflow.Review
	Verify    workflow.StepName = "verify"
	Repair    workflow.StepName = "repair"
)

//go:embed briefs
var briefs embed.FS

type step = workflow.Step

var (
	phases = []string{"specify", "design", "breakdown", "human", "apply", "verify"}
	from   = workflow.From

	specify   = lifecycle.PlanningStep(Specify, "specify", "analyst", workflow.Requirements)
	design    = lifecycle.PlanningStep(Design, "design", "architect", workflow.Design)
	breakdown = lifecycle.PlanningStep(Breakdown, "breakdown", "planner", workflow.Children)
	plan      = lifecycle.PlanningStep(Plan, "specify", "planner", workflow.Sections...)
	gate      = lifecycle.GateStep("human")
	implement = step{Name: Implement, Kind: lifecycle.Implementing, Phase: "apply", Role: "implementer"}
	review    = step{Name: Review, Kind: lifecycle.Reviewing, Phase: "apply", Role: "reviewer"}
	verify    = step{Name: Verify, Kind: lifecycle.Judging, Phase: "verify", Role: "verifier"}
	repair    = step{Name: Repair, Kind: lifecycle.Repairing, Phase: "apply", Role: "implementer"}
)

func gateDisplay(criteria bool) workflow.GateDisplay {
	return workflow.GateDisplay{
		Criteria: criteria, Design: "Design summary", Children: "Task summary",
		Scope: "One decision covers the design, the Tasks and the commands above.",
	}
}

// finishing is the way from the last Task to the commit, which both workflows share.
var finishing = []workflow.Rule{
	{On: workflow.OnGuard, From: from(Implement), To: Verify, Guard: workflow.AllClosed},
	{On: workflow.OnGuard, From: from(Implement), To: Repair, Guard: workflow.GapRemains},
	{On: workflow.OnGuard, From: from(Verify, Repair), To: Implement, Guard: workflow.OpenChild},
	{On: workflow.OnAccept, From: from(Verify), To: workflow.Stay, Guard: workflow.Approved},
	{On: workflow.OnUnfit, From: from(Verify), To: Repair, Guard: workflow.CodeAtFault},
	{On: workflow.OnUnfit, From: from(Verify), To: workflow.Stay},
	{On: workflow.OnCommit, From: from(Verify), To: workflow.Done, Guard: workflow.Approved},
	{On: workflow.OnCommit, From: from(workflow.Done), To: workflow.Stay},
	{On: workflow.OnGap, From: from(Verify), To: Repair},
	{On: workflow.OnArtifact, From: from(Repair), To: workflow.Stay},
	{On: workflow.OnFail, From: from(Repair), To: workflow.Stay},
	{On: workflow.OnPass, From: from(Repair), To: Verify},
	{On: workflow.OnReopen, From: from(workflow.Done), To: Repair},
}

// Full plans in three steps, and has every Task reviewed.
var Full = lifecycle.Define(workflow.Workflow{
	Name: "story", Type: record.TypeStory, Phases: phases, Tasks: workflow.ReviewedTasks,
	Limits:         workflow.Limits{Questions: 5, Reviews: 5, Failures: 5},
	NeedsDecisions: true,
	Display:        gateDisplay(false),
	Table: workflow.Table{
		Steps: []step{specify, design, breakdown, gate, implement, review, verify, repair},
		Rules: append([]workflow.Rule{
			{On: workflow.OnGuard, From: from(Implement), To: Review, Guard: workflow.ReviewDue},
			{On: workflow.OnGuard, From: from(Review), To: Implement, Guard: workflow.ReviewOver},
		}, finishing...),
	},
}, briefs)

// Light plans in one step and has no reviews, behind the same gate and checks.
var Light = lifecycle.Define(workflow.Workflow{
	Name: "light", Type: record.TypeStory, Phases: phases, Tasks: workflow.CheckedTasks,
	Display: gateDisplay(true),
	Table:   workflow.Table{Steps: []step{plan, gate, implement, verify, repair}, Rules: finishing},
}, briefs)

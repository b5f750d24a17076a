package workflow

import "slices"

// Trigger is what an event is, as far as the rules care.
type Trigger string

// The triggers. OnGuard stands for no event: its rules fire as soon as their guard holds.
// OnStart and OnAdopt begin a history, so no rule has them.
const (
	OnGuard    Trigger = "auto"
	OnStart    Trigger = "start"
	OnAdopt    Trigger = "adopt"
	OnArtifact Trigger = "submit"
	OnQuestion Trigger = "ask"
	OnApprove  Trigger = "approve"
	OnWithhold Trigger = "withhold"
	OnRefine   Trigger = "refine"
	OnBack     Trigger = "back"
	OnRequest  Trigger = "new request"
	OnPass     Trigger = "checks pass"
	OnFail     Trigger = "checks fail"
	OnAccept   Trigger = "accept"
	OnReject   Trigger = "reject"
	OnGap      Trigger = "gap"
	OnCommit   Trigger = "commit"
	OnUnfit    Trigger = "commit refused"
	OnInclude  Trigger = "include"
	OnExclude  Trigger = "exclude"
	OnRetry    Trigger = "retry"
	OnCancel   Trigger = "cancel"
	OnReopen   Trigger = "reopen"
)

// Rule allows a move from any of some steps to another. Of the rules for one trigger, the first whose guard holds wins.
type Rule struct {
	On    Trigger
	From  []StepName
	To    StepName
	Guard Guard
}

// Stay is the destination of a rule that has effects, but leaves the step as it is.
const Stay StepName = ""

// From lists the steps that a rule leaves.
func From(steps ...StepName) []StepName { return steps }

// WithSharedRules returns the workflow with the rules for planning, the gate and giving up before its own.
func (w Workflow) WithSharedRules() *Workflow {
	planning, closing, approved := w.Names(Step.Plans), w.Names(Step.Closes), w.Names(Step.NeedsApproval)
	drafting, gated := slices.Concat(planning, From(Answer)), slices.Concat(From(Gate), approved)
	open := slices.Concat(drafting, gated)

	var shared []Rule
	for i, next := range slices.Concat(planning[1:], From(Gate)) {
		shared = append(shared, Rule{On: OnArtifact, From: From(planning[i]), To: next})
	}
	shared = append(shared, Rule{On: OnQuestion, From: planning, To: Answer})
	for i, step := range planning {
		shared = append(shared, Rule{On: OnArtifact, From: From(Answer), To: step, Guard: AskedAt(step)})
		if w.WriterNamed(string(step)) == step {
			shared = append(shared,
				Rule{On: OnBack, From: slices.Concat(planning[i+1:], approved), To: step, Guard: Blames(step)},
				Rule{On: OnGap, From: closing, To: step, Guard: Blames(step)})
		}
	}
	w.Rules = slices.Concat(shared, []Rule{
		{On: OnGuard, From: From(Gate), To: w.Writer(Requirements), Guard: Unspecified},
		{On: OnGuard, From: From(Gate), To: w.Writer(Children), Guard: Childless},
		{On: OnApprove, From: From(Gate), To: approved[0], Guard: GrantCounts},
		{On: OnWithhold, From: From(Gate), To: Stay},
		{On: OnGuard, From: From(Gate), To: approved[0], Guard: Approved},
		{On: OnGuard, From: approved, To: Gate, Guard: NotApproved},
		{On: OnRefine, From: gated, To: w.Writer(Design)},
		{On: OnRefine, From: drafting, To: Stay},
		{On: OnRequest, From: open[:1], To: Stay},
		{On: OnRequest, From: open[1:], To: w.First()},
		{On: OnRetry, From: open, To: Stay},
		{On: OnInclude, From: open, To: Stay},
		{On: OnExclude, From: open, To: Stay},
		{On: OnCancel, From: open, To: Cancelled},
		{On: OnGuard, From: From(Cancelled), To: w.First(), Guard: Reopened},
		{On: OnGuard, From: From(Done), To: approved[0], Guard: Reopened},
	}, w.Rules)
	return &w
}

package workflow

// The steps of a Task, besides Done and Cancelled. A Story is at the step of its current Task.
const (
	Implement StepName = "implement"
	Review    StepName = "review"
)

// ReviewedTasks is the table of a Task that closes once its check has passed and a review has accepted it.
var ReviewedTasks = &Table{
	Steps: []Step{{Name: Implement}, {Name: Review}, {Name: Done}, {Name: Cancelled}},
	Rules: []Rule{
		{On: OnArtifact, From: From(Implement), To: Stay},
		{On: OnPass, From: From(Implement), To: Review},
		{On: OnFail, From: From(Implement), To: Stay},
		{On: OnFail, From: From(Review), To: Implement},
		{On: OnAccept, From: From(Review), To: Done},
		{On: OnReject, From: From(Review), To: Implement},
		{On: OnCancel, From: From(Implement, Review), To: Cancelled},
		{On: OnReopen, From: From(Cancelled, Done), To: Implement},
	},
}

// CheckedTasks is the table of a Task that closes on its check alone.
var CheckedTasks = &Table{
	Steps: []Step{{Name: Implement}, {Name: Done}, {Name: Cancelled}},
	Rules: []Rule{
		{On: OnArtifact, From: From(Implement), To: Stay},
		{On: OnPass, From: From(Implement), To: Done},
		{On: OnFail, From: From(Implement), To: Stay},
		{On: OnCancel, From: From(Implement), To: Cancelled},
		{On: OnReopen, From: From(Cancelled, Done), To: Implement},
	},
}

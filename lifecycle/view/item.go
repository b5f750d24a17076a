package view

import (
	"cmp"
	"slices"
	"time"

	"prism/approval"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Item is all that an item's page and its report show.
type Item struct {
	Card
	Stages      []Stage `json:"stages"`
	Description string  `json:"description"`
	Acceptance  string  `json:"acceptance"`
	Design      string  `json:"design"`
	// Children are in the order of work, with the dropped ones last.
	Children []Child    `json:"children"`
	Critical []string   `json:"critical"`
	Trace    []TraceRow `json:"trace"`
	// Checks are those for the whole item.
	Checks []FinalCheck `json:"checks"`
	// Unnoticed are the faults with which its Tasks' checks still pass.
	Unnoticed []record.Fault `json:"unnoticed,omitempty"`
	// Skips are the project's checks that the plan leaves out.
	Skips []record.Skip `json:"skips,omitempty"`
	// Approval is set while one holds.
	Approval *approval.Grant `json:"approval,omitempty"`
	// Gate is set while the item's own plan waits for a person.
	Gate      *Gate             `json:"gate,omitempty"`
	Questions []record.Question `json:"questions"`
	Feedback  []string          `json:"feedback"`
	Findings  []string          `json:"findings"`
	Evidence  []record.Evidence `json:"evidence"`
	History   []HistoryLine     `json:"history"`

	Requirements Requirements `json:"-"`
	// Outcome is set once the item is verified. Earlier is what it had committed before it was reopened.
	Outcome *record.Outcome   `json:"-"`
	Earlier []record.Delivery `json:"-"`
	// Stories says what came of each child of an Epic.
	Stories []Delivered `json:"-"`
}

// ItemOf describes an item, but for its Card and its Gate, which depend on more than the store.
func ItemOf(it *item.Item) Item {
	order, critical := item.Order(it.Live()).Sorted()
	v := Item{
		Stages: stagesOf(it), Description: it.Description, Acceptance: it.Acceptance, Design: it.Design,
		Children: lists.Map(it.Children, ChildOf), Critical: critical, Trace: traceOf(it),
		Checks: lists.Map(it.Record.Checks, func(check record.Check) FinalCheck {
			return FinalCheck{check, finalResult(it, check)}
		}),
		Unnoticed: unnoticedIn(lists.Map(it.Live(), ChildOf)),
		Skips:     it.Record.Skips, Questions: it.Record.Questions, Feedback: it.Record.Feedback,
		Findings: lists.Strings(it.Subject().Record.Findings), History: HistoryOf(it),
		Requirements: RequirementsOf(it, nil), Outcome: it.Record.Outcome, Earlier: it.Record.Earlier,
	}
	place := func(child Child) int { return slices.Index(append(order, child.Key), child.Key) }
	slices.SortStableFunc(v.Children, func(a, b Child) int { return place(a) - place(b) })
	if it.Approved() {
		v.Approval = it.Record.Approval
	}
	if v.Outcome != nil {
		v.Evidence = v.Outcome.Evidence
	}
	if it.IsEpic() {
		v.Stories = lists.Map(it.Live(), DeliveredBy)
	}
	return v
}

// Stage is one phase of an item's way.
type Stage struct {
	Phase string              `json:"phase"`
	Steps []workflow.StepName `json:"steps"`
	// Seconds is the time spent there before the item's last move.
	Seconds float64 `json:"seconds"`
}

func stagesOf(it *item.Item) []Stage {
	spent := map[string]time.Duration{}
	var phase string
	var since time.Time
	for _, line := range it.Record.History {
		spent[phase] += line.At.Sub(since)
		step, _ := it.Flow.Step(line.To)
		// An answer has no phase of its own: its time is the asker's.
		if phase, since = cmp.Or(step.Phase, phase), line.At; step.Stage() == workflow.Ended {
			phase = ""
		}
	}
	return lists.Map(it.Flow.Phases, func(phase string) Stage {
		steps := it.Flow.Names(func(step workflow.Step) bool { return step.Phase == phase && step.Stage() != workflow.Ended })
		return Stage{phase, steps, spent[phase].Seconds()}
	})
}

// FinalCheck is a check for the whole item, and its result on the final tree.
type FinalCheck struct {
	record.Check
	Result FinalResult `json:"result"`
}

// FinalResult is how a check did on the final tree.
type FinalResult string

// The results.
const (
	NotYetRun   FinalResult = "not yet run on the final tree"
	Passed      FinalResult = "passed"
	PassedFlaky FinalResult = "passed, flaky"
)

func finalResult(it *item.Item, check record.Check) FinalResult {
	switch outcome := it.Record.Outcome; {
	case outcome == nil || !slices.Contains(outcome.Passed, check):
		return NotYetRun
	case slices.Contains(outcome.Flaky, check):
		return PassedFlaky
	default:
		return Passed
	}
}

// TraceRow is one child that covers one requirement. A child that covers none has a row without one.
type TraceRow struct {
	Requirement string         `json:"requirement"`
	ID          string         `json:"-"`
	Key         string         `json:"key"`
	Title       string         `json:"title"`
	Check       string         `json:"check"`
	Manual      string         `json:"manual"`
	Result      string         `json:"result"`
	Proven      bool           `json:"proven"`
	Faults      *record.Faults `json:"faults,omitempty"`
}

// traceOf follows each requirement to the children that cover it, their checks and the results.
func traceOf(it *item.Item) (rows []TraceRow) {
	ids := it.RequirementIDs()
	covering := map[string][]TraceRow{}
	for _, child := range lists.Filter(it.Live(), func(child *item.Item) bool { return child.Entry() != nil }) {
		c := ChildOf(child)
		row := TraceRow{
			ID: c.ID, Key: c.Key, Title: child.Title, Check: c.Check.Run, Manual: c.Manual, Result: string(c.Standing),
		}
		if child.IsTask() {
			row.Result = prose.When(c.Check.Run != "" && !c.Open, string(finalResult(it, c.Check))+"; ") + c.ProofLine()
			row.Proven, row.Faults = c.Proof().Proven, c.Proof().Faults
		}
		covered := lists.Filter(c.Covers, func(id string) bool { return slices.Contains(ids, id) })
		if len(covered) == 0 {
			covered = []string{""}
		}
		for _, row.Requirement = range covered {
			covering[row.Requirement] = append(covering[row.Requirement], row)
		}
	}
	for _, id := range append(slices.Clone(ids), "") {
		rows = append(rows, covering[id]...)
	}
	return rows
}

// HistoryLine is a transition, and the issue that it happened to.
type HistoryLine struct {
	record.Transition
	Item string `json:"item"`
	Task string `json:"task,omitempty"`
}

// HistoryOf merges the transitions of an item and its Tasks, oldest first.
func HistoryOf(it *item.Item) []HistoryLine {
	history := []HistoryLine{}
	for _, each := range append(lists.Filter(it.Children, (*item.Item).IsTask), it) {
		for _, line := range each.Record.History {
			line.Sent = ""
			history = append(history, HistoryLine{line, each.ID, prose.When(each != it, each.Key())})
		}
	}
	slices.SortStableFunc(history, func(a, b HistoryLine) int { return a.At.Compare(b.At) })
	return history
}

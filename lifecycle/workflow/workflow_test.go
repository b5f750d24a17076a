package workflow_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/epic"
	"prism/lifecycle"
	"prism/lifecycle/artifact"
	"prism/lifecycle/workflow"
	"prism/story"
)

var catalog = workflow.Catalog{story.Full, story.Light, epic.Workflow}

func TestTheTablesAreSound(t *testing.T) {
	for _, flow := range catalog {
		assert.NoError(t, flow.Validate(), flow.Name)
	}
	assert.Equal(t, []string{"analyst", "architect", "planner", "implementer", "reviewer", "verifier"}, catalog.Roles())
}

func TestAFlawInATableIsNamed(t *testing.T) {
	from := workflow.From
	withRule := func(rule workflow.Rule) func(*workflow.Workflow) {
		return func(w *workflow.Workflow) { w.Rules = append(w.Rules, rule) }
	}
	for want, spoil := range map[string]func(*workflow.Workflow){
		"implement can be reached unapproved": withRule(workflow.Rule{On: "skip", From: from("design"), To: "implement"}),
		"names [nowhere], which is no step":   withRule(workflow.Rule{On: "skip", From: from("design"), To: "nowhere"}),
		"would fire for ever": withRule(workflow.Rule{
			On: workflow.OnGuard, From: from("design"), To: "gate",
		}),
		"an earlier rule takes every cancel": withRule(workflow.Rule{
			On: workflow.OnCancel, From: from("gate"), To: "design",
		}),
		"two steps have one name":       func(w *workflow.Workflow) { w.Steps[1].Name = w.Steps[0].Name },
		"briefs/design.md needs a text": func(w *workflow.Workflow) { w.Steps[1].Brief = "" },
		"design is in no known phase":   func(w *workflow.Workflow) { w.Steps[1].Phase = "dream" },
		"no step writes the design":     func(w *workflow.Workflow) { w.Steps = w.Steps[:1] },
		"must be Tasks or Stories":      func(w *workflow.Workflow) { w.Tasks = nil },
		"no rule leads to island": func(w *workflow.Workflow) {
			w.Steps = append(w.Steps, workflow.Step{Name: "island"})
		},
	} {
		flow := *story.Full
		flow.Steps, flow.Rules = slices.Clone(flow.Steps), slices.Clone(flow.Rules)
		spoil(&flow)
		assert.ErrorContains(t, flow.Validate(), want)
	}
}

// Each rule in turn is the only guarded one that holds. The machine must take it, or an unguarded one before it.
func TestGuardsChooseTheRuleAndOnlyThenDoesItsEffectRun(t *testing.T) {
	tables := []workflow.Table{*workflow.ReviewedTasks, *workflow.CheckedTasks}
	for _, flow := range catalog {
		tables = append(tables, flow.Table)
	}
	for _, table := range tables {
		table.Rules = slices.Clone(table.Rules)
		holding, effects := -1, []workflow.Rule(nil)
		for i, rule := range table.Rules {
			if rule.Guard.Holds != nil {
				table.Rules[i].Guard.Holds = func(workflow.Subject, workflow.Event) bool {
					require.Empty(t, effects, "no guard is asked after an effect")
					return i == holding
				}
			}
		}
		for chosen, rule := range table.Rules {
			for _, step := range table.Steps {
				for _, holding = range []int{chosen, -1} {
					effects = nil
					taken := table.Fire(step.Name, workflow.Event{On: rule.On}, nil, func(rule workflow.Rule) {
						effects = append(effects, rule)
					})
					want := -1
					for i, other := range slices.Backward(table.Rules) {
						if other.On == rule.On && slices.Contains(other.From, step.Name) && (other.Guard.Holds == nil || i == holding) {
							want = i
						}
					}
					require.Equal(t, want >= 0, taken, "%s on %s", step.Name, rule.On)
					if require.Len(t, effects, map[bool]int{true: 1}[taken]); taken {
						assert.Equal(t, table.Rules[want].To, effects[0].To, "%s on %s", step.Name, rule.On)
					}
				}
			}
		}
	}
}

func TestEveryShapeIsWrongOnlyInItsPlaceholders(t *testing.T) {
	for _, flow := range catalog {
		for _, step := range flow.Steps {
			schema := lifecycle.Schema(flow, step)
			require.Equal(t, step.TakesArtifact(), schema != nil, step.Name)
			if !step.Delegable() {
				continue
			}
			_, shape := step.Text()
			_, problems := artifact.Read([]byte(shape)).Parse(schema)
			hasPlaceholder := regexp.MustCompile(`(?m)^[^#\n]*<`).MatchString(shape)
			assert.Equal(t, hasPlaceholder, len(problems) > 0, step.Name)
			for _, problem := range problems {
				assert.Regexp(t, "is a placeholder|must be one name", problem.Message, "%s %s", step.Name, problem.Path)
			}
		}
	}
}

func TestTheDiagramLeavesOutWhatTheTableHas(t *testing.T) {
	diagram, table := story.Full.Diagram(), story.Full.RuleTable()
	assert.Contains(t, diagram, "gate -->|approve| implement")
	assert.NotContains(t, diagram, "cancel")
	assert.Contains(t, table, "| gate | approve | the approval counts | implement |")
	assert.Contains(t, table, "| gate | withhold |  | (stays) |")
}

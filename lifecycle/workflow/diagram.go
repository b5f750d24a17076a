package workflow

import (
	"cmp"
	"fmt"
	"slices"

	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
)

// Diagram draws the way forward as Mermaid. Moves that leave many steps, such as back and cancel,
// would bury it: RuleTable has those.
func (t *Table) Diagram() string {
	drawn := []string{"flowchart TB"}
	for _, step := range t.Steps {
		if step.Traits().By == Person {
			drawn = append(drawn, fmt.Sprintf("  %s{{%q}}", step.Name, string(step.Name)+" (a person)"))
		} else if step.Name == Done {
			drawn = append(drawn, fmt.Sprintf("  %s([%[1]s])", step.Name))
		}
	}
	for _, rule := range lists.Filter(t.Rules, t.leadsForward) {
		label := string(rule.On)
		if rule.On == OnGuard {
			label = rule.Guard.Name
		}
		drawn = append(drawn, fmt.Sprintf("  %s -->|%s| %s", rule.From[0], label, rule.To))
	}
	return markdown.Fenced("mermaid", prose.Lines(drawn...))
}

func (t *Table) leadsForward(rule Rule) bool {
	from := rule.From[0]
	switch {
	case rule.To == Stay || from == Cancelled || slices.Contains([]Trigger{OnBack, OnCancel, OnRequest}, rule.On):
		return false
	case rule.On == OnGuard:
		return len(rule.From) == 1 && from != Gate && from != Done
	default:
		return from != Answer || rule.To == t.First()
	}
}

// RuleTable lists every rule.
func (t *Table) RuleTable() string {
	return markdown.Table([]string{"From", "On", "If", "To"}, lists.Map(t.Rules, func(rule Rule) []string {
		from := lists.Map(rule.From, func(step StepName) string { return string(step) })
		return []string{prose.List(from), string(rule.On), rule.Guard.Name, string(cmp.Or(rule.To, "(stays)"))}
	}))
}

package view

import (
	"encoding/json"
	"fmt"
	"strings"

	"prism/approval"
	"prism/internal/check/script"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Gate is what a person decides on. Its JSON leaves out what an Item has too.
type Gate struct {
	Delta    *Delta    `json:"delta,omitempty"`
	Cautions Cautions  `json:"cautions"`
	Commands []Command `json:"commands"`
	Scope    string    `json:"scope"`
	// Terminal is the command that approves the plan there.
	Terminal string `json:"terminal"`

	Display                         workflow.GateDisplay `json:"-"`
	Description, Acceptance, Design string               `json:"-"`
	Children                        []Child              `json:"-"`
	// Order is that of the Tasks, and Critical the longest chain among the children.
	Order, Critical []string       `json:"-"`
	Checks, Setup   []record.Check `json:"-"`
}

// Command is one that an approval lets Prism run.
type Command struct {
	Label string `json:"label"`
	Run   string `json:"run"`
}

// Delta leads a gate that the person has been to before.
type Delta struct {
	Heading     string                `json:"heading"`
	Differences []approval.Difference `json:"differences"`
	// SinceApproval is set if the earlier plan was approved, and not merely sent back.
	SinceApproval bool `json:"-"`
}

// GateOf describes an item's plan, with the cautions that the plan alone gives.
func GateOf(it *item.Item) *Gate {
	plan := it.Plan()
	gate := &Gate{
		Cautions: cautionsOf(it), Scope: it.Flow.Display.Scope, Display: it.Flow.Display,
		Description: it.Description, Acceptance: it.Acceptance, Design: it.Design,
		Children: lists.Map(it.Children, ChildOf), Checks: it.Record.Checks,
		Setup: lists.Map(it.Record.Setup, record.CheckOf),
		Commands: lists.Map(plan.Commands, func(command approval.Command) Command {
			return Command{command.Label(), command.Run}
		}),
	}
	if gate.Order, gate.Critical = item.Order(it.Live()).Sorted(); it.IsEpic() {
		gate.Order = nil // Stories go by priority
	}
	if gate.Cautions.Distrusted = it.HasDistrustedGrant(); gate.Cautions.Distrusted {
		return gate // nobody here is known to have seen any of it
	}
	if seen := it.Record.Seen; seen != nil {
		gate.Delta = &Delta{"What changed since you sent it back", approval.Delta(*seen, plan), it.EverApproved()}
		if gate.Delta.SinceApproval {
			gate.Delta.Heading = "What changed since the last approval"
		}
	}
	return gate
}

// Cautions are what a person might otherwise approve without noticing.
type Cautions struct {
	// Distrusted is set if the item has an approval that does not count here.
	Distrusted bool
	// Unchecked names the Tasks that have neither a command nor a manual check.
	Unchecked []string
	// Broad is an only child that covers many requirements.
	Broad   *record.Entry
	Waiting []OutsideWait
	// Skips are the project's checks that the plan leaves out. Omitted are those that it was written without.
	Skips    []record.Skip
	Omitted  []record.Check
	Unusable []Unusable
	// Settings are those that have changed since the last approval.
	Settings []string
	// Earlier and Own are modified paths: from before the work, and from the work itself.
	Earlier, Own []string
}

// OutsideWait is a child that waits for an issue outside the plan.
type OutsideWait struct{ Key, ID, Title string }

// Unusable is a command that no planner could send as a check. It came from the settings, or from an earlier release.
type Unusable struct {
	Check record.Check
	Why   error
}

func (u Unusable) String() string { return fmt.Sprintf("%s %v.", u.Check, u.Why) }

// UnusableOf picks those from some checks.
func UnusableOf(checks []record.Check) (unusable []Unusable) {
	for _, check := range checks {
		if err := script.Validate(check.Run); err != nil {
			unusable = append(unusable, Unusable{check, err})
		}
	}
	return unusable
}

func cautionsOf(it *item.Item) (c Cautions) {
	const manyRequirements = 5
	c.Skips, c.Unusable = it.Record.Skips, UnusableOf(it.Checks())
	live := it.Live()
	for _, child := range live {
		entry := child.Entry()
		if child.IsTask() && entry.Check.Run == "" && entry.Manual == "" {
			c.Unchecked = append(c.Unchecked, entry.Key)
		}
		if child.Open() && len(entry.Covers) >= manyRequirements && len(live) == 1 {
			c.Broad = entry
		}
		for _, other := range lists.Without(child.OpenBefore(), it.Children) {
			c.Waiting = append(c.Waiting, OutsideWait{entry.Key, other.ID, other.Title})
		}
	}
	return c
}

// Sentences words each caution, for the page as for the terminal.
func (c Cautions) Sentences() []string {
	said := []string{prose.When(len(c.Unchecked) > 0,
		"No check: "+prose.List(c.Unchecked)+". Prism can run nothing for these; a verdict alone decides.")}
	if c.Broad != nil {
		said = append(said, fmt.Sprintf("%s alone covers %d requirements: ask for a split if they are separable.",
			c.Broad.Key, len(c.Broad.Covers)))
	}
	if len(c.Settings) > 0 {
		said = append(said, "This approval takes in settings that have changed: "+strings.Join(c.Settings, "; ")+".")
	}
	for _, wait := range c.Waiting {
		said = append(said, fmt.Sprintf("%s is blocked by %s (%s).", wait.Key, wait.ID, prose.OneLine(wait.Title)))
	}
	for _, skip := range c.Skips {
		said = append(said, "This plan skips the project's check "+skip.String())
	}
	said = append(said, lists.Strings(c.Unusable)...)
	said = append(said,
		prose.When(c.Distrusted, "Its earlier approval does not count here: it came with the repository, or lacks a "+
			"signature that this project accepts."),
		prose.Labelled("In the project's checks now, but not in this plan", prose.List(lists.Strings(c.Omitted))),
		prose.Labelled("Already modified, and not Prism's to commit", prose.SomeOf(c.Earlier, 20)),
		prose.Labelled("Already modified since the work began, and to be committed with it", prose.SomeOf(c.Own, 20)))
	return lists.Without(said, []string{""})
}

// MarshalJSON gives the sentences.
func (c Cautions) MarshalJSON() ([]byte, error) { return json.Marshal(c.Sentences()) }

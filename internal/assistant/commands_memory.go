package assistant

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"prism/internal/fault"
	"prism/internal/memory"
)

func (c *Chat) teach(ctx context.Context, rule string) error {
	if rule == "" {
		return usage("/teach")
	}
	stored, err := c.memory.Teach(ctx, memory.Lesson{Text: rule, Scope: memory.Global, Model: c.model.Name})
	return c.confirm("A rule for "+c.model.Name, stored, err)
}

func (c *Chat) remember(ctx context.Context, fact string) error {
	if fact == "" {
		return usage("/remember")
	}
	stored, err := c.memory.Remember(ctx, fact)
	return c.confirm("In the memo", stored, err)
}

func (c *Chat) confirm(where string, stored memory.Stored, err error) error {
	if stored.Known {
		where += " already"
	}
	if err == nil {
		c.say(Notice, "%s: %s", where, stored.Line())
	}
	return err
}

func (c *Chat) listRules(ctx context.Context, _ string) error {
	rules, err := c.memory.Rules(ctx, c.model.Name)
	if err != nil {
		return err
	}
	var lines []string
	for i, rule := range rules {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, rule.Line()))
	}
	c.say(Output, "%s", cmp.Or(strings.Join(lines, "\n"), "There are no rules. /teach adds one."))
	return nil
}

func (c *Chat) forget(ctx context.Context, argument string) error {
	rules, err := c.memory.Rules(ctx, c.model.Name)
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(argument)
	if number < 1 || number > len(rules) {
		return &fault.Failure{Err: usage("/forget"), Remedy: "/rules lists the numbers"}
	}
	rule, err := c.memory.Forget(ctx, rules[number-1].ID)
	return c.confirm("Forgotten", memory.Stored{Engram: rule}, err)
}

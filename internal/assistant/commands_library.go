package assistant

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"prism/internal/assistant/library"
)

func describe(entry library.Entry, note string) string {
	if entry.Broken != nil {
		return fmt.Sprintf("- **%s** cannot be used: %v", entry.Name, entry.Broken)
	}
	if entry.FromProject {
		note += ", from the repository"
	}
	return fmt.Sprintf("- **%s** (%s): %s", entry.Name, note, entry.Description)
}

func describeAgent(agent library.Agent) string {
	if agent.Inherits {
		return describe(agent.Entry, "asks you")
	}
	return describe(agent.Entry, "read-only")
}

func (c *Chat) useAgent(ctx context.Context, argument string) error {
	name, task := cutWord(argument)
	if name == "" {
		var lines []string
		for _, agent := range c.library.Agents() {
			lines = append(lines, describeAgent(agent))
		}
		c.say(Document, "%s", strings.Join(lines, "\n"))
		return nil
	}
	agent, err := library.Find("agent", c.library.Agents(), name)
	if err != nil {
		return err
	}
	if task != "" {
		return c.send(ctx, fmt.Sprintf("Call the Agent tool with the agent %q for this task: %s", agent.Name, task))
	}
	c.say(Document, "%s\n\n%s", describeAgent(agent), agent.Body)
	return nil
}

func (c *Chat) toggleSkill(_ context.Context, name string) error {
	skills := c.library.Skills()
	if strings.EqualFold(name, "clear") {
		clear(c.passive)
	} else if name != "" {
		skill, err := library.Find("skill", skills, name)
		if err != nil {
			return err
		}
		if !skill.Passive {
			return fmt.Errorf("%s is not a passive skill: /run %[1]s sends it", skill.Name)
		}
		c.passive[skill.Name] = !c.passive[skill.Name]
	}
	var lines []string
	for _, skill := range skills {
		note := "for /run"
		if c.passive[skill.Name] {
			note = "passive, on"
		} else if skill.Passive {
			note = "passive, off"
		}
		lines = append(lines, describe(skill.Entry, note))
	}
	c.say(Document, "%s", cmp.Or(strings.Join(lines, "\n"),
		"There are no skills. Write one as `skills/NAME.md`, here or in `"+c.library.Home+"`."))
	return nil
}

func (c *Chat) runSkill(ctx context.Context, argument string) error {
	name, task := cutWord(argument)
	if name == "" {
		return usage("/run")
	}
	skill, err := library.Find("skill", c.library.Skills(), name)
	if err != nil {
		return err
	}
	text, err := skill.Text(cutWord(task))
	if err != nil { // its first word is no section
		text, _ = skill.Text("", task)
	}
	return c.send(ctx, text)
}

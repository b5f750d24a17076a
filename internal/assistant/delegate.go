package assistant

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"prism/internal/assistant/library"
	"prism/internal/assistant/provider"
	"prism/internal/assistant/session"
	"prism/internal/assistant/tools"
	"prism/internal/prose"
)

const readOnly = "this agent may only read the project: use Read, Grep and Glob"

// delegate has a subagent do a task in a conversation of its own. It has the standing permissions that are given,
// and none of its parent's "always".
func (a *agent) delegate(
	ctx context.Context, definition library.Agent, model provider.Model, allowed []string, task string,
) (string, error) {
	child := &agent{
		model: model, maxTokens: a.maxTokens, system: definition.Body + "\nWorking directory: " + a.workspace.Dir,
		workspace: a.workspace.Fresh(), session: &session.Session{}, ui: toolCallsOnly{a.ui, definition.Name},
		rounds: definition.MaxTurns, meter: a.meter,
		permissions: &permissions{noWrites: readOnly, noAsking: readOnly},
	}
	child.workspace.Budget = resultBudget(model.Window)
	if definition.Inherits {
		child.permissions = &permissions{allowed: slices.Clone(allowed), noWrites: a.permissions.noWrites}
	}
	child.tools = child.usableTools()
	if definition.Tools != nil {
		child.tools = slices.DeleteFunc(child.tools, func(tool tools.Tool) bool {
			return !slices.ContainsFunc(definition.Tools, func(name string) bool { return strings.EqualFold(name, tool.Name) })
		})
	}
	text, err := child.run(ctx, task)
	if err != nil {
		return "", fmt.Errorf("agent %s: %w", definition.Name, err)
	}
	turns := len(slices.DeleteFunc(child.session.History, func(message provider.Message) bool {
		return message.Role != provider.Assistant
	}))
	return fmt.Sprintf("%s\n(%s)", text, prose.Count(turns, "turn")), nil
}

// usableTools leaves out the tools that this agent would always be refused.
func (a *agent) usableTools() []tools.Tool {
	return slices.DeleteFunc(a.workspace.Tools(), func(tool tools.Tool) bool {
		if strings.HasPrefix(tool.Name, "Web") {
			return a.permissions.noAsking != "" && !slices.ContainsFunc(a.permissions.allowed, func(permission string) bool {
				return strings.HasPrefix(strings.ToLower(permission), strings.ToLower(tool.Name))
			})
		}
		return a.permissions.noWrites != "" && slices.Contains([]string{"Edit", "Write", "Verify"}, tool.Name)
	})
}

type agentParameters struct {
	Prompt string `json:"prompt"`
	Agent  string `json:"agent,omitempty"`
}

func (c *Chat) agentTool() tools.Tool {
	const description = "Give a task to a subagent with a fresh context. Read-only ones run in parallel."
	return tools.Define("Agent", description, func(p agentParameters) (tools.Action, error) {
		definition, err := library.Find("agent", c.library.Agents(), cmp.Or(p.Agent, library.Researcher.Name))
		action := tools.Action{
			Subject: definition.Name + ": " + p.Prompt, Writes: definition.Inherits,
			Asks: definition.Inherits || definition.FromProject, Grants: []string{"Agent(" + definition.Name + ")"},
			Detail: origin(definition.Entry),
		}
		action.Run = func(ctx context.Context) (_ string, err error) {
			model := c.model
			if definition.Model != "" {
				if model, err = c.open(ctx, definition.Model, c.model.Server.Kind()); err != nil {
					return "", err
				}
			}
			return c.delegate(ctx, definition, model, c.configured, p.Prompt)
		}
		return action, err
	})
}

func origin(entry library.Entry) string {
	if entry.FromProject {
		return "Its instructions came with this repository: `" + entry.File + "`"
	}
	return "Its instructions are in `" + entry.File + "`"
}

type skillParameters struct {
	Name    string `json:"name"`
	Section string `json:"section,omitempty"`
	Task    string `json:"task,omitempty"`
}

func (c *Chat) skillTool() tools.Tool {
	const description = "Get a skill's instructions, and follow them."
	return tools.Define("useSkill", description, func(p skillParameters) (tools.Action, error) {
		skill, err := library.Find("skill", c.library.Skills(), p.Name)
		if err != nil {
			return tools.Action{}, err
		}
		if skill.Passive {
			return tools.Action{}, fmt.Errorf("%s is passive: only the user switches it on, with /skill", skill.Name)
		}
		text, err := skill.Text(p.Section, p.Task)
		return tools.Action{
			Subject: strings.TrimSpace(skill.Name + " " + p.Section), Detail: origin(skill.Entry), Asks: skill.Asks,
			Grants: []string{"useSkill(" + skill.Name + ")"}, Run: func(context.Context) (string, error) { return text, nil },
		}, err
	})
}

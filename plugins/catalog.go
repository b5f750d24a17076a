// Package plugins generates Prism's packaging for every host from one source, finds where a checkout has drifted
// from it, and installs it for a user.
//
// The source is this file and the folder source. The folders prism, prism-callee, prism-light and opencode are output.
package plugins

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"prism/internal/host"
)

const (
	// Version is the plugins' version. Raise it rarely: any change makes Codex ask to trust the hooks again.
	Version = "1.0.0"
	// Protocol numbers what plugins expect of the binary. Raise it when older plugins would misbehave.
	Protocol = 1

	marketplaceName    = "prism"
	marketplaceSummary = "Prism takes a change from request to verified commit, and a person approves the plan."
	author             = "The Prism authors"
)

//go:embed source
var source embed.FS

// Plugin is one installable unit. Each works without the others.
type Plugin struct {
	Name, Title, Description string
	// Tagline is at most 30 characters, for Codex's list.
	Tagline string
	Skills  []Skill
	// Commands are skills that only a person starts, so that they cost a model's context nothing.
	Commands []Skill
	// MCP registers `prism mcp`.
	MCP bool
}

// All lists the plugin's skills and its commands.
func (p Plugin) All() []Skill { return slices.Concat(p.Skills, p.Commands) }

// Skill is one entry point. Its body is the template named Flat.
type Skill struct {
	// Name is unique within the plugin, and Flat among all plugins.
	Name, Flat         string
	Title, Description string
	// Example is a request that suits the skill.
	Example string
	// StartFlag picks the workflow of a new item.
	StartFlag string
}

// Catalog lists the plugins in order of priority.
var Catalog = []Plugin{
	{
		Name: "prism", Title: "Prism", Tagline: "Request to verified commit",
		Description: "Stories and Epics: requirements, design, your approval, reviewed Tasks and a verified commit.",
		Commands:    skillCommands, MCP: true,
		Skills: []Skill{
			{
				Name: "lifecycle", Flat: "prism-lifecycle", Title: "Prism lifecycle", Example: "Add CSV export",
				Description: "Take a change from request to verified commit with Prism, or resume one. " +
					"Use when the person asks for Prism.",
			},
			{
				Name: "story", Flat: "prism-story", Title: "Prism Story", Example: "Add CSV export",
				Description: "Run one change as a Prism Story. Use when the person asks for a Story.",
			},
			{
				Name: "epic", Flat: "prism-epic", Title: "Prism Epic",
				Example: "Add accounts, billing and invoices", StartFlag: "--epic",
				Description: "Run an initiative of several Stories as a Prism Epic. Use when the person asks for an Epic.",
			},
		},
	},
	{
		Name: "prism-callee", Title: "Prism Callee", Tagline: "Prism, worked by Callee roles",
		Description: "The Prism lifecycle with each step done by a Callee role.",
		Skills: []Skill{{
			Name: "lifecycle", Flat: "prism-callee-lifecycle", Title: "Prism Callee", Example: "Add CSV export",
			Description: "Run a Prism Story or Epic through Callee roles. Use only when the person names Prism Callee.",
		}},
	},
	{
		Name: "prism-light", Title: "Prism Light", Tagline: "One plan, one approval",
		Description: "A short Prism Story for small changes, with the same approval and checks.",
		Skills: []Skill{{
			Name: "lifecycle", Flat: "prism-light", Title: "Prism Light",
			Example: "Fix the date format in the report", StartFlag: "--light",
			Description: "A small change through Prism. Use only when the person names Prism Light.",
		}},
	},
}

// Names lists the plugins' names.
func Names() []string {
	names := make([]string, len(Catalog))
	for i, plugin := range Catalog {
		names[i] = plugin.Name
	}
	return names
}

// Select returns the named plugins, or all of them for no name.
func Select(names []string) ([]Plugin, error) {
	for _, name := range names {
		if !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("%q is not a plugin; they are %s", name, strings.Join(Names(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(Catalog), func(p Plugin) bool {
		return len(names) > 0 && !slices.Contains(names, p.Name)
	}), nil
}

// Invocation is what a person types in a host to start one of the plugin's skills.
func (p Plugin) Invocation(h *host.Host, skill Skill) string {
	name := skill.Name
	if h.Package.Flat {
		name = skill.Flat
	}
	if h.Package.Qualified && name != p.Name {
		name = p.Name + ":" + name
	}
	return h.Package.Sigil + name
}

func (p Plugin) dir() string { return "plugins/" + p.Name }

func (p Plugin) skillPath(skill Skill) string {
	return p.dir() + "/skills/" + skill.Name + "/SKILL.md"
}

func (p Plugin) mirrorPath(skill Skill) string {
	return p.dir() + "/prefixed-skills/" + skill.Flat + "/SKILL.md"
}

// TrimInvocation returns a prompt without the invocation of a Prism skill that it may begin with.
func TrimInvocation(prompt string) string {
	if first, rest, _ := strings.Cut(prompt, " "); slices.Contains(invocations(), first) {
		return rest
	}
	return prompt
}

func invocations() []string {
	var all []string
	for _, h := range host.All {
		for _, plugin := range Catalog {
			for _, skill := range plugin.All() {
				all = append(all, plugin.Invocation(h, skill))
			}
		}
	}
	return all
}

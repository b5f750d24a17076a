package assistant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"prism/internal/config"
	"prism/internal/markdown"
)

type command struct {
	name, arguments, help string
	run                   func(c *Chat, ctx context.Context, argument string) error
}

func commands() []command {
	return []command{
		{"/story", "[--light|--epic] [REQUEST|ID]", "Plan, approve and commit a change", (*Chat).story},
		{"/plan", "[MESSAGE]", "Let the model only read and plan", (*Chat).plan},
		{"/exec-plan", "", "Carry out the plan", (*Chat).executePlan},
		{"/cancel-plan", "", "Drop the plan", (*Chat).cancelPlan},
		{"/model", "[NAME]", "Show the model, or switch to another", (*Chat).changeModel},
		{"/agent", "[NAME [TASK]]", "List agents, show one, or run it", (*Chat).useAgent},
		{"/skill", "[NAME|clear]", "List skills, or switch a passive one", (*Chat).toggleSkill},
		{"/run", "NAME [SECTION] [TASK]", "Send a skill as a message", (*Chat).runSkill},
		{"/teach", "RULE", "Give this model a lasting rule", (*Chat).teach},
		{"/rules", "", "List the rules", (*Chat).listRules},
		{"/forget", "NUMBER", "Drop a rule", (*Chat).forget},
		{"/remember", "FACT", "Add to this project's memo", (*Chat).remember},
		{"/max-tools", "NUMBER", "Offer this model only the first tools", (*Chat).limitTools},
		{"/clear", "", "Delete this conversation", (*Chat).clear},
		{"/help", "", "Show commands and keys", (*Chat).help},
		{"/exit", "", "Quit, as /quit and Ctrl-D do", func(*Chat, context.Context, string) error { return errQuit }},
	}
}

func findCommand(name string) (command, bool) {
	for _, known := range commands() {
		if strings.EqualFold(known.name, name) || known.name == "/exit" && strings.EqualFold(name, "/quit") {
			return known, true
		}
	}
	return command{}, false
}

func usage(name string) error {
	known, _ := findCommand(name)
	return fmt.Errorf("usage: %s %s", name, known.arguments)
}

// Completion is a line that the one being typed may become.
type Completion struct{ Line, Help string }

// Complete offers commands, and the agents, skills and sections that they take. Any goroutine may call it.
func (c *Chat) Complete(line string) (found []Completion) {
	offer := func(help string, words ...string) {
		if candidate := strings.Join(words, " "); strings.HasPrefix(strings.ToLower(candidate), strings.ToLower(line)) {
			found = append(found, Completion{candidate, help})
		}
	}
	switch words := strings.Split(strings.ToLower(line), " "); {
	case !strings.HasPrefix(line, "/"):
	case len(words) == 1:
		for _, known := range commands() {
			offer(known.help, known.name)
		}
	case words[0] == "/agent":
		for _, agent := range c.library.Agents() {
			offer(agent.Description, words[0], agent.Name)
		}
	case words[0] == "/run" || words[0] == "/skill":
		for _, skill := range c.library.Skills() {
			if len(words) == 2 && (words[0] == "/run" || skill.Passive) {
				offer(skill.Description, words[0], skill.Name)
			} else if _, sections := skill.Sections(); words[0] == "/run" {
				for _, section := range sections {
					offer(section.Heading, words[0], skill.Name, section.Word())
				}
			}
		}
	}
	return found
}

func (c *Chat) help(context.Context, string) error {
	var rows [][]string
	for _, known := range commands() {
		rows = append(rows, []string{"`" + known.name + "` " + known.arguments, known.help})
	}
	c.say(Document, "%s", markdown.Table([]string{"Type", "To"}, append(rows, [][]string{
		{"!COMMAND", "Run it in a shell, unseen by the model"},
		{"Esc", "Interrupt"},
		{"Alt-Enter, Ctrl-J", "Begin a new line"},
		{"Up, Down", "Recall earlier messages"},
	}...)))
	return nil
}

func (c *Chat) plan(ctx context.Context, message string) error {
	c.planning = true
	c.say(Notice, "Plan mode: the model may only read. /exec-plan carries out its plan, and /cancel-plan drops it.")
	if message == "" {
		return nil
	}
	return c.send(ctx, message)
}

func (c *Chat) leavePlan() error {
	if !c.planning {
		return errors.New("this is not plan mode: /plan begins it")
	}
	c.planning = false
	return nil
}

func (c *Chat) executePlan(ctx context.Context, _ string) error {
	if err := c.leavePlan(); err != nil {
		return err
	}
	return c.send(ctx, "Carry out the plan.")
}

func (c *Chat) cancelPlan(context.Context, string) error {
	if err := c.leavePlan(); err != nil {
		return err
	}
	c.say(Notice, "The plan is dropped.")
	if c.session.Turns() == 0 {
		return nil
	}
	return c.tellModel("The user dropped the plan. Do not carry it out.")
}

func (c *Chat) changeModel(ctx context.Context, spec string) error {
	if spec != "" {
		if err := c.switchModel(ctx, spec, c.model.Server.Kind()); err != nil {
			return err
		}
	}
	c.say(Notice, "%s", c.describeModel())
	return nil
}

func (c *Chat) limitTools(ctx context.Context, argument string) error {
	limit, _ := strconv.Atoi(argument)
	if limit < 1 {
		return usage("/max-tools")
	}
	err := config.Change("", config.MaxTools, func() ([]string, error) {
		stored, err := config.Load("") // another chat may have set a limit since this one began
		isOwn := func(entry string) bool { return strings.HasPrefix(entry, c.model.Name+"=") }
		others := slices.DeleteFunc(slices.Clone(stored.List(config.MaxTools)), isOwn)
		return append(others, fmt.Sprintf("%s=%d", c.model.Name, limit)), err
	})
	if err != nil {
		return err
	}
	settings, err := config.Load("")
	if err != nil {
		return err
	}
	c.settings = settings
	c.preparePrompt(ctx)
	var names []string
	for _, tool := range c.tools {
		names = append(names, tool.Name)
	}
	c.say(Notice, "%s is offered: %s", c.model.Name, strings.Join(names, ", "))
	return nil
}

func (c *Chat) clear(context.Context, string) error {
	if c.previous != "/clear" {
		c.say(Notice, "Type /clear again to delete this conversation and its saved session.")
		return nil
	}
	c.tokenEstimator.trimmed, c.workspace = 0, c.workspace.Fresh()
	c.say(Notice, "Cleared.")
	return c.session.Clear()
}

package library

import (
	"cmp"
	"fmt"
	"strings"
)

// Skill is a set of instructions.
type Skill struct {
	Entry
	// Passive skills are switched on by the user, and then stand in the system prompt.
	Passive bool
	// Asks is set if the model needs leave to use it, as it does for any that came with the repository.
	Asks bool
}

// Skills lists them all, broken ones too.
func (l Library) Skills() (skills []Skill) {
	for _, entry := range l.entries("skills") {
		skill := Skill{Entry: entry}
		skill.Passive = skill.choice("mode", []string{"invoke"}, []string{"passive"})
		skill.Asks = skill.choice("require_permission", []string{"false", "no"}, []string{"true", "yes"}) || entry.FromProject
		skills = append(skills, skill)
	}
	return skills
}

// Section is the text under one ## heading.
type Section struct{ Heading, Text string }

// Word is the last word of the heading, by which the section can be chosen.
func (s Section) Word() string {
	return strings.ToLower(s.Heading[strings.LastIndex(s.Heading, " ")+1:])
}

// Sections splits the skill into what comes before the first heading, and the rest.
func (s Skill) Sections() (preamble string, sections []Section) {
	fenced := false
	for line := range strings.Lines(s.Body) {
		fenced = fenced != strings.HasPrefix(line, "```")
		if heading, is := strings.CutPrefix(line, "## "); is && !fenced {
			sections = append(sections, Section{Heading: strings.TrimSpace(heading)})
		}
		if len(sections) == 0 {
			preamble += line
		} else {
			sections[len(sections)-1].Text += line
		}
	}
	return preamble, sections
}

// Text is the skill for one task: all of it, or its preamble and one section.
func (s Skill) Text(section, task string) (string, error) {
	text := s.Body
	if section != "" {
		preamble, sections := s.Sections()
		var chosen string
		var headings []string
		for _, candidate := range sections {
			if strings.EqualFold(candidate.Heading, section) || chosen == "" && candidate.Word() == strings.ToLower(section) {
				chosen = candidate.Text
			}
			headings = append(headings, candidate.Heading)
		}
		if chosen == "" {
			return "", fmt.Errorf("%s has no section %q; it has: %s",
				s.Name, section, cmp.Or(strings.Join(headings, ", "), "none"))
		}
		text = strings.TrimSpace(preamble + chosen)
	}
	if task != "" && !strings.Contains(text, "$ARGUMENTS") {
		return text + "\n\nTask: " + task, nil
	}
	return strings.ReplaceAll(text, "$ARGUMENTS", cmp.Or(task, section)), nil
}

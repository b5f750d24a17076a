package skills

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/prose"
	"prism/internal/secret"
)

const (
	triggerClause   = "TRIGGER when"
	dateLayout      = "02-01-2006"
	fromEngram      = "engram"
	shortestText    = 50
	longestContent  = 500_000
	decisionsHeader = "## Key Decisions"
)

var categories = strings.Fields(`architecture execution-control state-memory persistence networking tools
	RAG data-learning
	security monitoring-evaluation operations-deployment`)

// Problems lists all that keeps a skill from being published.
func (s Skill) Problems() []fault.Problem {
	found := s.faults
	require := func(holds bool, format string, args ...any) {
		if !holds && len(s.faults) == 0 {
			found = append(found, fmt.Sprintf(format, args...))
		}
	}
	_, dateErr := time.Parse(dateLayout, s.CommitDate)
	distinct := slices.Compact(slices.Sorted(slices.Values(s.Category)))
	known := !slices.ContainsFunc(s.Category, func(category string) bool { return !slices.Contains(categories, category) })
	require(path.Base(s.Path) == s.Name, "the folder must have the skill's name, %q", s.Name)
	require(len(s.Description) >= shortestText && strings.Contains(s.Description, triggerClause),
		"description must have at least %d characters, and say %q", shortestText, triggerClause)
	require(strings.TrimSpace(s.Author) != "", "author is blank")
	require(isPlainName(s.Repository),
		"repository must be one name of letters, digits, dots and hyphens, without an owner")
	require(len(distinct) > 0 && len(distinct) == len(s.Category) && known,
		"category must list some of these, each once: %s", strings.Join(categories, ", "))
	require(s.Source == "internal" || s.Source == fromEngram || s.Source == "external" ||
		strings.HasPrefix(s.Source, "external "),
		"source must be internal, engram, or external and its address")
	require(dateErr == nil, "commit_date must be DD-MM-YYYY")
	require(s.SourceHash == nil || *s.SourceHash != "" && strings.Trim(*s.SourceHash, "0123456789abcdef") == "",
		"source_hash must be a short commit ID, or null")
	whole := string(s.manifestJSON()) + s.Content
	require(secret.Scrub(whole) == whole,
		"it holds what looks like a credential: write a variable such as $TOKEN in its place")
	for _, file := range s.Files {
		require(!file.holdsSecret(), "%s looks like a credential, or holds one: take that out", file.Path)
	}
	if s.Source != fromEngram { // an engram is one decision, and is not to be padded
		decisions := countDecisions(s.Content)
		require(decisions >= 3 && decisions <= 7,
			"%s must list 3 to 7 under %q, not %d", contentFile, decisionsHeader, decisions)
		for _, heading := range []string{"## Anti-patterns", "## Structural Template"} {
			require(section(s.Content, heading) != "", "%s needs a section %q", contentFile, heading)
		}
	}
	for _, hazard := range s.hazards() {
		require(false, "%s", hazard)
	}
	return problemsAt(s.Path, found)
}

// hazards lists what makes a skill unsafe to put in a folder that hosts load.
func (s Skill) hazards() []string {
	found := s.fileHazards()
	if !isKebabCase(s.Name) || !strings.Contains(s.Name, "-") {
		found = append(found, fmt.Sprintf("the name %q must be two or more words of a-z and 0-9, joined by hyphens", s.Name))
	}
	if len(s.Content) < shortestText || len(s.Content) > longestContent {
		found = append(found, fmt.Sprintf("%s must have %d to %d characters", contentFile, shortestText, longestContent))
	}
	fields, _, err := memory.FrontMatter([]byte(s.Content))
	if err != nil {
		return append(found, contentFile+": "+err.Error())
	}
	// Other keys can give a skill tools and hooks of its own.
	if len(fields) != 2 || fields["name"] != s.Name || fields["description"] == "" {
		found = append(found,
			fmt.Sprintf("the front matter of %s must have only `name: %s` and a description", contentFile, s.Name))
	}
	return found
}

func problemsAt(path string, messages []string) (problems []fault.Problem) {
	for _, message := range messages {
		problems = append(problems, fault.Problem{Path: path, Message: message})
	}
	return problems
}

// isPlainName reports whether a name is safe as one part of a path.
func isPlainName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	return name != "" && name[0] != '.' && strings.Trim(name, allowed) == ""
}

// section is the text under a second-level heading, in any letter case.
func section(content, heading string) string {
	var text strings.Builder
	inside := false
	for line := range strings.Lines(content) {
		if words := prose.OneLine(line); strings.HasPrefix(line, "##") && strings.HasPrefix(words, "## ") {
			inside = strings.EqualFold(strings.TrimRight(words, " #:"), heading)
		} else if inside {
			text.WriteString(line)
		}
	}
	return strings.TrimSpace(text.String())
}

// countDecisions counts the section's subheadings or, without any, its numbered items or else its bullets.
func countDecisions(content string) int {
	var headings, numbered, bullets int
	for line := range strings.Lines(section(content, decisionsHeader)) {
		switch afterNumber := strings.TrimLeft(line, "0123456789"); {
		case strings.HasPrefix(line, "### "):
			headings++
		case afterNumber != line && strings.HasPrefix(afterNumber, ". "):
			numbered++
		case strings.HasPrefix(line, "- "), strings.HasPrefix(line, "* "):
			bullets++
		}
	}
	return cmp.Or(headings, numbered, bullets)
}

// Validate refuses skills with every problem that they have.
func Validate(skills []Skill) error {
	var problems []fault.Problem
	for i, skill := range skills {
		problems = append(problems, skill.Problems()...)
		if slices.ContainsFunc(skills[:i], func(other Skill) bool { return other.Name == skill.Name && skill.Name != "" }) {
			problems = append(problems, fault.Problem{Path: skill.Path, Message: "another skill has this name"})
		}
	}
	if len(problems) == 0 {
		return nil
	}
	return &fault.Refusal{
		Code: fault.InvalidSkill, Message: "not every skill is valid", Remedy: "mend each, then run: prism skills validate",
		Problems: problems,
	}
}

package skills

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/typed"
)

// listing is what a registry holds. A server's has no contents.
type listing struct {
	Skills []Skill `json:"skills"`
	ETag   string  `json:"etag,omitempty"`
}

// list asks a registry for its skills. If that fails, it returns the last that it got beside the error.
func (r Registry) list(ctx context.Context) ([]Skill, error) {
	var cached, found listing
	data, err := os.ReadFile(r.cache())
	if err != nil || json.Unmarshal(data, &cached) != nil {
		cached = listing{}
	}
	if r.Protocol == HTTP {
		found, err = r.listHTTP(ctx, cached)
	} else {
		found, err = r.listGit(ctx)
	}
	if err != nil {
		return cached.Skills, err
	}
	if data, _ = json.Marshal(found); os.MkdirAll(filepath.Dir(r.cache()), 0o700) == nil {
		_ = maybe.WriteFile(r.cache(), data, 0o600) // a sandbox may forbid it, which only costs the offline copy
	}
	return found.Skills, nil
}

// Catalog is the skills on offer.
type Catalog struct {
	Skills []Skill `json:"skills"`
	// Warnings name the registries that could not be reached.
	Warnings []string `json:"warnings"`
}

// Load merges the registries in order; the first skill of a name and repository wins. Where they offer
// none, it takes those of the project, if that is itself a registry, or else its drafts.
func Load(ctx context.Context, project string) (Catalog, error) {
	catalog := Catalog{Skills: []Skill{}, Warnings: []string{}}
	registries, err := Registries()
	for _, registry := range registries {
		skills, err := registry.list(ctx)
		if err != nil {
			catalog.Warnings = append(catalog.Warnings,
				fmt.Sprintf("%s cannot be read, so its last copy, if any, is used: %v", registry.Name, err))
		}
		catalog.add(registry.Name, skills)
	}
	if len(catalog.Skills) > 0 || err != nil || project == "" {
		return catalog, err
	}
	own, err := Local(project)
	if _, missing := os.Stat(filepath.Join(project, "skill-registry.json")); missing == nil {
		own, err = readSkills(project, registryLayout)
	}
	catalog.add("", slices.DeleteFunc(own, func(skill Skill) bool { return len(skill.faults) > 0 }))
	return catalog, err
}

func (c *Catalog) add(registry string, skills []Skill) {
	for _, skill := range skills {
		isSame := func(other Skill) bool { return other.Name == skill.Name && other.Repository == skill.Repository }
		if !slices.ContainsFunc(c.Skills, isSame) {
			skill.Registry = registry
			c.Skills = append(c.Skills, skill)
		}
	}
}

// Match is a skill that fits a question, with the subjects that they share.
type Match struct {
	Skill
	Shared []string `json:"shared"`

	score int
}

// Rank orders the skills that fit a question. A subject in the trigger clause counts double.
// An empty question fits all.
func (c Catalog) Rank(question string) []Match {
	matches := []Match{}
	for _, skill := range c.Skills {
		_, clause, _ := strings.Cut(skill.Description, triggerClause)
		anywhere, inClause := memory.Subjects(skill.Name+" "+skill.Description), memory.Subjects(clause)
		skill.Content, skill.Files = "", nil
		match := Match{Skill: skill, Shared: []string{}}
		for _, subject := range memory.Subjects(question) {
			if slices.Contains(anywhere, subject) {
				match.Shared, match.score = append(match.Shared, subject), match.score+1
			}
			if slices.Contains(inClause, subject) {
				match.score++
			}
		}
		if match.score > 0 || question == "" {
			matches = append(matches, match)
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return b.score - a.score })
	return matches
}

// Fetch returns a skill with its content, if it is safe to install. The name may be REGISTRY/NAME.
func (c Catalog) Fetch(ctx context.Context, name string) (Skill, error) {
	i := slices.IndexFunc(c.Skills, func(skill Skill) bool {
		return strings.EqualFold(skill.Name, name) || strings.EqualFold(skill.Registry+"/"+skill.Name, name)
	})
	if i < 0 {
		return Skill{}, fault.Refuse(fault.InvalidSkill, "prism skills search", "no skill is called %q", name)
	}
	skill := c.Skills[i]
	if skill.Content == "" && skill.Registry != "" {
		registry, err := Named(skill.Registry)
		if err != nil {
			return skill, err
		}
		data, err := registry.fetchHTTP(ctx, skill)
		text, unreadable := typed.Text(data)
		if skill.Content, err = text, cmp.Or(err, unreadable); err != nil {
			return skill, registry.fault(err)
		}
	}
	if hazards := skill.hazards(); len(hazards) > 0 {
		return skill, &fault.Refusal{
			Code: fault.InvalidSkill, Message: "the skill is not safe to install", Remedy: "ask its author to mend it",
			Problems: problemsAt(skill.Path, hazards),
		}
	}
	return skill, nil
}

func (r Registry) fault(err error) error {
	return &fault.Failure{
		Err:    fmt.Errorf("the registry %s: %w", r.Name, err),
		Remedy: "check its address and your access to it: prism registry list",
	}
}

package skills

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"prism/internal/config"
	"prism/internal/confined"
	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/prose"
)

// Promote drafts a skill from an engram that has earned it, without its evidence. An empty name comes from its trigger.
func Promote(ctx context.Context, m *memory.Memory, id, name, author string) (Skill, error) {
	engram, err := m.Get(ctx, id)
	if err != nil {
		return Skill{}, err
	}
	switch {
	case engram.State != memory.Active:
		return Skill{}, fault.Refuse(fault.InvalidSkill, "prism restore "+engram.ID, "%s is %s", engram.ID, engram.State)
	case engram.Source == memory.Fetched:
		return Skill{}, fault.Refuse(fault.InvalidSkill, "prism skills search", "%s came from a registry", engram.ID)
	case !m.Promotable(engram):
		return Skill{}, fault.Refuse(fault.InvalidSkill,
			"wait for more evidence, or lower publish_min_confidence or publish_min_evidence with `prism config`",
			"a skill takes confidence %s and evidence %s, and %s has %v and %d",
			m.Settings.Value(config.PublishMinimum), m.Settings.Value(config.PublishEvidence),
			engram.ID, engram.Confidence, engram.EvidenceCount)
	}
	const longestSummary = 600
	skill := Skill{Manifest: Manifest{
		Name: cmp.Or(name, nameFor(engram)), Author: author, Source: fromEngram,
		CommitDate: m.Now().Format(dateLayout), Category: []string{"architecture"},
		Repository: cmp.Or(strings.Join(asciiWords(path.Base(cmp.Or(m.Project.Remote, m.Project.Name))), "-"), m.Project.ID),
		Description: fmt.Sprintf("%s. %s the work concerns: %s",
			strings.TrimSuffix(prose.Shorten(engram.Line(), longestSummary), "."), triggerClause, engram.Trigger),
	}}
	if engram.Kind == memory.Procedure || engram.Kind == memory.ErrorRecipe {
		skill.Category = []string{"execution-control"}
	}
	skill.Path = path.Join(CodebaseDir, skill.Name)
	skill.Content = fmt.Sprintf("---\nname: %s\ndescription: %q\n---\n\n%s\n\n%s\n",
		skill.Name, skill.Description, decisionsHeader,
		strings.TrimSpace("1. "+strings.ReplaceAll(engram.Text, "\n", "\n   ")+"\n\n"+engram.Details))
	if problems := skill.Problems(); len(problems) > 0 {
		return skill, &fault.Refusal{
			Code: fault.InvalidSkill, Message: "the skill would not be valid",
			Remedy: "prism promote " + engram.ID + " --name TWO-WORDS", Problems: problems,
		}
	}
	root, err := confined.Open(m.Project.Root)
	if err != nil {
		return skill, err
	}
	defer root.Close()
	if _, err := root.Lstat(skill.Path); err == nil {
		switch drafted := readSkill(root, skill.Path); {
		case drafted.Content != skill.Content:
			const remedy = "delete it, or choose another name with --name"
			return skill, fault.Refuse(fault.InvalidSkill, remedy, "%s holds another text already", skill.Path)
		case len(drafted.faults) == 0:
			return drafted, nil // its manifest may have been edited
		}
	}
	return skill, skill.writeText(root, skill.Path)
}

func nameFor(engram memory.Engram) string {
	const mostWords = 5
	words := slices.DeleteFunc(asciiWords(engram.Trigger), func(word string) bool {
		return english.IsStopWord(word) || word[0] <= '9'
	})
	if words = words[:min(len(words), mostWords)]; len(words) < 2 {
		words = append(words, string(engram.Kind))
	}
	return memory.Slug(strings.Join(words, " "))
}

func asciiWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
}

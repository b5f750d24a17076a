package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"prism/internal/config"
)

// Promotable reports whether an engram has earned becoming a skill.
func (m *Memory) Promotable(e Engram) bool {
	return e.State == Active && e.Source != Fetched &&
		e.Confidence >= m.Settings.Number(config.PublishMinimum) && float64(e.EvidenceCount) >= m.Settings.Number(config.PublishEvidence)
}

// Push is what a session is told at its start.
type Push struct {
	// Text is empty if there is no standing rule.
	Text    string   `json:"text"`
	Engrams []string `json:"engrams"`
}

// Push returns the standing rules: the pinned, then corrections, then preferences, each by falling confidence.
func (m *Memory) Push(ctx context.Context) (Push, error) {
	const mostRules, mostReady = 10, 3
	rank := func(e Engram) int { return slices.Index([]bool{e.Pinned, e.Kind == Correction, true}, true) }
	notes := &ranking{wants: func(e Engram) bool { return isActive(e) && e.Model == "" }}
	rules := &ranking{
		few: mostRules, wants: func(e Engram) bool { return notes.wants(e) && e.isRule() },
		order: func(a, b Engram) int { return cmp.Or(rank(a)-rank(b), byConfidence(a, b)) },
	}
	ready := &ranking{few: mostReady, wants: func(e Engram) bool { return notes.wants(e) && e.Scope == Global && m.Promotable(e) }}
	if _, err := m.survey(ctx, notes, rules, ready); err != nil || rules.count == 0 {
		return Push{Engrams: []string{}}, err
	}
	text := "# What Prism has learned about working here\n\n"
	for _, rule := range rules.first {
		if text += "- " + rule.Line(); rule.Kind != Correction {
			text += fmt.Sprintf(" (%.2f)", rule.Confidence)
		}
		text += "\n"
	}
	text += "\n"
	if more := notes.count - len(rules.first); more > 0 {
		text += fmt.Sprintf("Further notes in the memory: %d. On an error or in unfamiliar code, search them with prism_search or `prism search WORDS`. ", more)
	}
	text += "When the person corrects you, or you find something out the hard way, save it with prism_record or `prism learn TEXT`.\n"
	if ready.count > 0 {
		text += "Ready for the person to share with `prism promote`: " + strings.Join(idsOf(ready.first), ", ") + ".\n"
	}
	return Push{text, idsOf(rules.first)}, nil
}

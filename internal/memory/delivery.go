package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"prism/internal/config"
	"prism/internal/lists"
	"prism/internal/prose"
)

const (
	// rulesBudget is the bytes that the standing rules may take in a brief or at a session's start.
	rulesBudget = 3 << 10
	// mostRules is more than fit in that.
	mostRules = 400
	// A brief also has up to mostNotes other engrams that bear on it, in notesBudget bytes.
	mostNotes, notesBudget = 6, 1 << 10
)

// selection is the standing rules that fit the budget, and how many others there are.
type selection struct {
	rules                []Engram
	leftOut, pinsLeftOut int
}

// isByPerson reports whether a person stated or imported the engram, rather than a model.
func (e Engram) isByPerson() bool { return e.Source != Extracted && e.Source != Recorded }

func isDeliverable(e Engram) bool { return isActive(e) && e.Model == "" }

// bullet is the engram as an agent is told it: a rule whole, and anything else in short.
func (e Engram) bullet() string {
	const longestNote = 300
	line := e.Line()
	if !e.isRule() {
		line = prose.Shorten(line, longestNote)
	}
	if line != e.Line() || e.Details != "" {
		line += " (more: `prism memory show " + e.ID + "`)"
	}
	return line
}

// fitting keeps each engram for which the ones before it have left room.
func fitting(engrams []Engram, budget int) (kept []Engram) {
	for _, e := range engrams {
		if size := len("- \n") + len(e.bullet()); size <= budget {
			kept, budget = append(kept, e), budget-size
		}
	}
	return kept
}

func where(engrams []Engram, wanted func(Engram) bool) []Engram {
	return slices.DeleteFunc(slices.Clone(engrams), func(e Engram) bool { return !wanted(e) })
}

// selectRules takes the pins first, then all of a person's rules if they fit, and then the relevant ones.
// What room is left goes to the others: a person's before a model's, corrections first, by falling confidence.
// It fills in any other rankings in the same pass.
func (m *Memory) selectRules(ctx context.Context, relevant []Engram, others ...*ranking) (selection, error) {
	rank := func(e Engram) int {
		own, corrects := e.isByPerson(), e.Kind == Correction
		return slices.Index([]bool{e.Pinned, own && corrects, own, corrects, true}, true)
	}
	isPinned := func(e Engram) bool { return e.Pinned }
	pins := &ranking{wants: func(e Engram) bool { return isDeliverable(e) && e.Pinned }}
	rules := &ranking{
		few:   mostRules,
		wants: func(e Engram) bool { return isDeliverable(e) && e.isRule() },
		order: func(a, b Engram) int { return cmp.Or(rank(a)-rank(b), byConfidence(a, b)) },
	}
	_, err := m.survey(ctx, append(others, rules, pins)...)
	first := where(rules.first, func(e Engram) bool { return e.Pinned || e.isByPerson() })
	if len(fitting(first, rulesBudget)) < len(first) {
		first = where(first, isPinned)
	}
	chosen := fitting(union(union(first, where(relevant, Engram.isRule)), rules.first), rulesBudget)
	return selection{chosen, rules.count - len(chosen), pins.count - len(where(chosen, isPinned))}, err
}

// omission says how many rules were left out and how to get them, or is empty.
func (s selection) omission() string {
	if s.leftOut == 0 {
		return ""
	}
	count := prose.Count(s.leftOut, "more rule")
	if s.pinsLeftOut > 0 {
		count += fmt.Sprintf(" (%d pinned)", s.pinsLeftOut)
	}
	return "Left out for length: " + count + ". `prism search WORDS` finds them, and `prism memory list` shows all."
}

// Briefing returns the lines that a brief on a topic carries: the standing rules, and the notes that bear on it.
func (m *Memory) Briefing(ctx context.Context, topic Topic) ([]string, error) {
	const mostRelevant = 60
	relevant, searchErr := m.Relevant(ctx, topic, mostRelevant)
	selected, err := m.selectRules(ctx, relevant)
	notes := fitting(where(relevant, func(e Engram) bool { return !e.isRule() }), notesBudget)
	lines := lists.Map(slices.Concat(selected.rules, notes[:min(len(notes), mostNotes)]), Engram.bullet)
	if selected.leftOut > 0 {
		lines = append(lines, selected.omission())
	}
	return lines, cmp.Or(err, searchErr)
}

// Promotable reports whether an engram has earned becoming a skill.
func (m *Memory) Promotable(e Engram) bool {
	return e.State == Active && e.Source != Fetched && e.Confidence >= m.Settings.Number(config.PublishMinimum) &&
		float64(e.EvidenceCount) >= m.Settings.Number(config.PublishEvidence)
}

// Push is what a session is told at its start.
type Push struct {
	// Text is empty if there is no standing rule.
	Text    string   `json:"text"`
	Engrams []string `json:"engrams"`
}

// Push returns the standing rules, and says how to use the memory.
func (m *Memory) Push(ctx context.Context) (Push, error) {
	const mostReady = 3
	notes := &ranking{wants: func(e Engram) bool { return isDeliverable(e) && !e.isRule() }}
	ready := &ranking{
		few:   mostReady,
		wants: func(e Engram) bool { return isDeliverable(e) && e.Scope == Global && m.Promotable(e) },
	}
	selected, err := m.selectRules(ctx, nil, notes, ready)
	if err != nil || len(selected.rules)+selected.leftOut == 0 {
		return Push{Engrams: []string{}}, err
	}
	text := "# What Prism has learned about working here\n\n"
	for _, rule := range selected.rules {
		if text += "- " + rule.bullet(); rule.Kind != Correction {
			text += fmt.Sprintf(" (%.2f)", rule.Confidence)
		}
		text += "\n"
	}
	if text += "\n"; selected.leftOut > 0 {
		text += selected.omission() + "\n"
	}
	if notes.count > 0 {
		text += fmt.Sprintf("Further notes in the memory: %d. ", notes.count) +
			"On an error or in unfamiliar code, search them with prism_search or `prism search WORDS`. "
	}
	text += "When the person corrects you, or you find something out the hard way, " +
		"save it with prism_record or `prism learn TEXT`.\n"
	if ready.count > 0 {
		text += "Ready for the person to share with `prism promote`: " + strings.Join(idsOf(ready.first), ", ") + ".\n"
	}
	return Push{text, idsOf(selected.rules)}, nil
}

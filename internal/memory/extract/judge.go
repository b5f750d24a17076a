package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/prose"
	"prism/internal/typed"
	"prism/internal/worker"
)

type verdict struct {
	Candidate     string                 `json:"candidate_id"`
	Decision      memory.Verdict         `json:"decision"`
	Gates         map[memory.Gate]string `json:"gates"`
	Modifications struct{ Text, Trigger string }
	Deprecates    []string
}

// question is a candidate as the judge sees it.
type question struct {
	Candidate    string        `json:"candidate_id"`
	Source       memory.Source `json:"source"`
	Kind         memory.Kind   `json:"kind"`
	Scope        memory.Scope  `json:"scope"`
	Trigger      string        `json:"trigger"`
	Tags         []string      `json:"tags,omitempty"`
	Text         string        `json:"text"`
	Details      string        `json:"details,omitempty"`
	Observations []int64       `json:"observations,omitempty"`
}

// judge gives every undecided candidate its verdict, or none of them.
func (x Extractor) judge(ctx context.Context, model worker.Worker, batch *memory.Batch) error {
	var questions []question
	var texts []string
	var cites []int64
	for _, c := range batch.Candidates {
		if e := c.Engram; c.Decision.Verdict == "" {
			questions = append(questions,
				question{c.Decision.Candidate, e.Source, e.Kind, e.Scope, e.Trigger, e.Tags, e.Text, e.Details, c.Cites})
			texts, cites = append(texts, e.Trigger+" "+e.Text), append(cites, c.Cites...)
		}
	}
	if len(questions) == 0 {
		return nil
	}
	rules, err := constitution()
	known, searchErr := x.knownSection(ctx, texts)
	if err = cmp.Or(err, searchErr); err != nil {
		return err
	}
	answer, err := ask[struct{ Verdicts []verdict }](ctx, model, "judge",
		"\n#"+rules, known, observationSection(cited(*batch, cites)), section("Candidates", questions))
	if err != nil {
		return err
	}
	for i := range batch.Candidates {
		if candidate := &batch.Candidates[i]; candidate.Decision.Verdict == "" {
			given := slices.DeleteFunc(slices.Clone(answer.Verdicts), func(v verdict) bool {
				return v.Candidate != candidate.Decision.Candidate
			})
			decisions := []memory.Verdict{memory.Approved, memory.Modified, memory.Rejected}
			if len(given) != 1 || !slices.Contains(decisions, given[0].Decision) {
				return failed("judge", fmt.Errorf("the reply does not have one valid verdict on %s", candidate.Decision.Candidate))
			}
			x.decide(candidate, given[0])
		}
	}
	return nil
}

// decide holds the judge to its own gates: a candidate that failed one is rejected, unless it was reworded.
func (x Extractor) decide(candidate *memory.Candidate, v verdict) {
	const longestReason = 300
	decision, engram := &candidate.Decision, &candidate.Engram
	decision.Verdict, decision.Deprecates, decision.Failed = v.Decision, v.Deprecates, map[memory.Gate]string{}
	reworded := v.Decision == memory.Modified && v.Modifications.Text+v.Modifications.Trigger != ""
	for _, gate := range memory.Gates {
		reason := prose.Shorten(x.Memory.Scrub(strings.TrimSpace(v.Gates[gate])), longestReason)
		switch {
		case reason == "" || strings.EqualFold(reason, "pass"):
			decision.Passed = append(decision.Passed, gate)
		case reworded && (gate == memory.NoveltyGate || gate == memory.EvidenceGate): // what a narrower claim can mend
			decision.Failed[gate] = reason
		default:
			decision.Reject(gate, reason)
		}
	}
	if decision.Verdict == memory.Rejected {
		decision.Deprecates = nil
	} else if reworded {
		engram.Text = cmp.Or(v.Modifications.Text, engram.Text)
		engram.Trigger = cmp.Or(v.Modifications.Trigger, engram.Trigger)
		x.rejectIfUnfit(candidate)
	}
}

// constitution reads the user's rules for engrams, which start as a copy of Prism's.
func constitution() (string, error) {
	file := memory.Data("constitution.md")
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte(prompt("constitution.md"))
		err = os.WriteFile(file, data, 0o600)
	}
	text, unreadable := typed.Text(data)
	if err = cmp.Or(err, unreadable); err != nil {
		return "", &fault.Failure{Err: fmt.Errorf("%s cannot be used: %w", file, err), Remedy: "edit " + file}
	}
	return text, nil
}

package extract

import (
	"context"
	"fmt"
	"slices"
	"time"

	"prism/internal/memory"
	"prism/internal/prose"
	"prism/internal/worker"
)

const mostCandidates = 12

type proposal struct {
	Candidates []proposed `json:"candidates"`
	Confirms   []struct {
		Engram       string  `json:"engram"`
		Observations []int64 `json:"observations"`
	} `json:"confirms"`
}

type proposed struct {
	Kind                           memory.Kind
	Scope                          memory.Scope
	Text, Trigger, Domain, Details string
	Tags                           []string
	Observations                   []int64
}

func (x Extractor) propose(ctx context.Context, model worker.Worker, batch *memory.Batch) error {
	var texts []string
	for _, o := range batch.Observations {
		texts = append(texts, o.Text)
	}
	known, err := x.knownSection(ctx, texts)
	if err != nil {
		return err
	}
	answer, err := ask[proposal](ctx, model, "propose", known, observationSection(batch.Observations))
	if err != nil {
		return err
	} else if answer.Candidates == nil {
		return failed("propose", unusable("it has no list of candidates"))
	}
	for _, p := range answer.Candidates[:min(len(answer.Candidates), mostCandidates)] {
		addCandidate(batch, x.candidate(p, cited(*batch, p.Observations)))
	}
	for _, confirm := range answer.Confirms {
		evidence := cited(*batch, confirm.Observations)
		repeats := slices.ContainsFunc(batch.Confirmations, func(c memory.Confirmation) bool {
			return c.Engram == confirm.Engram
		})
		if engram, _ := x.Memory.Get(ctx, confirm.Engram); engram.State == memory.Active && len(evidence) > 0 && !repeats {
			setback := slices.ContainsFunc(evidence, func(o memory.Observation) bool { return o.Event.Setback() })
			batch.Confirmations = append(batch.Confirmations,
				memory.Confirmation{Engram: engram.ID, Evidence: quotes(evidence), Repeated: setback})
		}
	}
	batch.Proposed = true
	return nil
}

// addCandidate adds a candidate under a name that no other has.
func addCandidate(batch *memory.Batch, candidate memory.Candidate) {
	isNamesake := func(c memory.Candidate) bool { return c.Decision.Candidate == candidate.Decision.Candidate }
	if slices.ContainsFunc(batch.Candidates, isNamesake) {
		candidate.Decision.Candidate += fmt.Sprint("#", len(batch.Candidates)+1)
	}
	batch.Candidates = append(batch.Candidates, candidate)
}

// addRecordings sends what models have recorded through the same gates.
func (x Extractor) addRecordings(ctx context.Context, batch *memory.Batch) error {
	if batch.Proposed {
		return nil // it has those that there were
	}
	recordings, err := x.Memory.Recordings(ctx, mostCandidates)
	for _, engram := range recordings {
		candidate := memory.Candidate{Engram: engram, Decision: memory.Decision{Candidate: engram.ID}}
		x.rejectIfUnfit(&candidate)
		addCandidate(batch, candidate)
	}
	return err
}

// cited returns the observations of a batch that have some IDs. An invented ID names none.
func cited(batch memory.Batch, ids []int64) []memory.Observation {
	return slices.DeleteFunc(slices.Clone(batch.Observations), func(o memory.Observation) bool {
		return !slices.Contains(ids, o.ID)
	})
}

func quotes(evidence []memory.Observation) (lines []string) {
	const longest = 200
	for _, o := range evidence {
		quote := prose.Shorten(prose.OneLine(o.Text), longest)
		lines = append(lines, fmt.Sprintf("%s %s: %s", o.At.Format(time.DateOnly), o.Event, quote))
	}
	return lines
}

// candidate makes an engram of a proposal. Its confidence and scope follow from the evidence, whatever the model says.
func (x Extractor) candidate(p proposed, evidence []memory.Observation) memory.Candidate {
	candidate := memory.Candidate{Engram: memory.Engram{
		Kind: p.Kind, Scope: memory.InProject, Source: memory.Extracted,
		Text: p.Text, Trigger: p.Trigger, Domain: p.Domain, Details: p.Details,
		Tags: p.Tags, Evidence: quotes(evidence), EvidenceCount: len(evidence), Base: confidence(p.Kind, evidence),
	}}
	for _, o := range evidence {
		candidate.Cites = append(candidate.Cites, o.ID)
		if p.Scope == memory.Global && o.Event.Spoken() {
			candidate.Engram.Scope, candidate.Engram.Evidence = memory.Global, nil // every project would read the quotes
		}
	}
	x.rejectIfUnfit(&candidate)
	candidate.Decision.Candidate = memory.Slug(x.Memory.Scrub(p.Text))
	if len(evidence) == 0 {
		candidate.Decision.Reject(memory.EvidenceGate, "it cites no observation of its batch")
	}
	return candidate
}

func confidence(kind memory.Kind, evidence []memory.Observation) float64 {
	sessions, stated := map[string]bool{}, false
	for _, o := range evidence {
		sessions[o.Session], stated = true, stated || o.Event.Spoken() || o.Event.Setback()
	}
	switch n := len(evidence); {
	case kind == memory.Preference && n < 3, kind == memory.ErrorRecipe && n < 2,
		kind == memory.Procedure && len(sessions) < 2:
		return 0.4 // credible, but thin
	case n > 10:
		return 0.85
	case n >= 5:
		return 0.75
	case stated || kind == memory.Solution:
		return 0.65
	case n > 1:
		return 0.6
	default:
		return 0.4
	}
}

package extract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/prose"
)

var insightTypes = []string{
	"trial_and_error", "user_correction", "design_decision", "domain_knowledge", "non_obvious_solution",
}

// Review has the fast model read the end of a session, or of the latest, and stores its insights
// for the next extraction.
func (x Extractor) Review(ctx context.Context, session string) (counts Counts, err error) {
	latest, err := x.Memory.Recent(ctx, memory.LogFilter{Session: session}, 1)
	switch {
	case err != nil:
		return counts, err
	case len(latest) == 0 && session == "":
		return counts, &fault.Refusal{
			Code: fault.UnknownItem, Message: "no session has been captured or mined here", Remedy: "prism analyze-sessions",
		}
	case len(latest) == 0:
		return counts, &fault.Refusal{
			Code: fault.UnknownItem, Message: fmt.Sprintf("this project has no session %q", session), Remedy: "prism log",
		}
	}
	err = x.attempt(ctx, func() error { return x.review(ctx, latest[0].Session, &counts) })
	return counts, err
}

func (x Extractor) review(ctx context.Context, session string, counts *Counts) error {
	const last, longest, mostInsights = 50, 800, 8
	observations, err := x.Memory.Recent(ctx, memory.LogFilter{Session: session}, last)
	if err != nil {
		return err
	}
	var happened strings.Builder
	for i, o := range observations {
		observations[i].Text = prose.Shorten(o.Text, longest)
		happened.WriteString(observations[i].Text + "\n")
	}
	source := mainSource(observations)
	models, err := x.ChooseModels(source)
	if err != nil {
		return err
	}
	type insight struct {
		Type              string `json:"insight_type"`
		Summary, Evidence string
	}
	answer, err := ask[struct{ Insights []insight }](ctx, models.Fast, "review", observationSection(observations))
	if err != nil {
		return err
	} else if answer.Insights == nil {
		return failed("review", unusable("it has no list of insights"))
	}
	var insights []memory.Observation
	for _, found := range answer.Insights[:min(len(answer.Insights), mostInsights)] {
		o, admitted := x.Memory.CleanObservation(memory.Observation{
			At: x.Memory.Now(), Session: session, Source: source, Event: memory.Insight, Tool: found.Type,
			Text: found.Summary + "\nEvidence: " + found.Evidence,
		})
		if admitted && found.Summary != "" && slices.Contains(insightTypes, found.Type) {
			insights = append(insights, o)
		}
	}
	counts.Insights += len(insights)
	return x.Memory.Reviewed(ctx, session, happened.String(), insights)
}

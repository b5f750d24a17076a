package artifact

import (
	"fmt"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// ClaimSchema is that of an implementer's word that the work is done.
func ClaimSchema(w *workflow.Workflow, step workflow.Step) *Schema {
	return object(Properties{
		"summary":   text("What you changed."),
		"no_change": text("Why no file had to change."),
	}, "summary").forAgent(w, step)
}

// ReviewSchema is that of a verdict on one Task.
func ReviewSchema(w *workflow.Workflow, step workflow.Step) *Schema {
	return object(Properties{
		"verdict":  oneOf("", VerdictAccept, VerdictRepair),
		"findings": findingsSchema("Needed with repair."),
		"summary":  text("Your overall view."),
	}, "verdict").forAgent(w, step)
}

// VerdictSchema is that of a verdict on a whole item.
func VerdictSchema(w *workflow.Workflow, step workflow.Step) *Schema {
	blamable := append([]string{"implementation", w.Phases[len(w.Phases)-2]}, partsOfPlan(w)...)
	return object(Properties{
		"verdict": oneOf("", VerdictPass, VerdictGap),
		"requirements": many("Needed with pass: every requirement.", 0, object(Properties{
			"id":       name(""),
			"evidence": text("What shows that it is met."),
		}, "id", "evidence")),
		"gap":            oneOf("Needed with gap: the earliest thing at fault.", blamable...),
		"findings":       findingsSchema("Needed with gap, the most important first."),
		"summary":        text("Your overall view."),
		"commit_message": command("In the repository's style. Default: the title."),
	}, "verdict").forAgent(w, step)
}

func findingsSchema(description string) *Schema {
	return many(description, 0, object(Properties{
		"severity": oneOf("", "critical", "major", "minor"),
		"where":    text("Such as a.go:3."),
		"text":     text("What is wrong, and what follows from it."),
		"repair":   text("What would mend it."),
	}, "text"))
}

// CheckFindings holds a verdict to its findings: a bad one needs some, and a good one none that matter.
func (a *Artifact) CheckFindings() (found fault.Problems) {
	switch a.Verdict {
	case VerdictRepair, VerdictGap:
		if len(a.Findings) == 0 {
			found.Add("/findings", "is missing: %s needs at least one", a.Verdict)
		}
	case VerdictAccept, VerdictPass:
		if slices.ContainsFunc(a.Findings, record.Finding.Material) {
			found.Add("/verdict", "cannot be %s with a critical or major finding", a.Verdict)
		}
	}
	return found
}

// CheckVerdict holds a verdict on a whole item to the item's requirements, and returns its evidence for them.
func (a *Artifact) CheckVerdict(ids []string) (evidence []record.Evidence, found fault.Problems) {
	if found = a.CheckFindings(); a.Verdict == VerdictGap {
		if a.Gap == "" {
			found.Add("/gap", "is missing: name the earliest thing at fault")
		}
		return nil, found
	}
	var given []string
	for i, requirement := range a.Requirements {
		id := strings.ToUpper(requirement.ID)
		if id != "" && len(ids) > 0 && !slices.Contains(ids, id) {
			found.Add(fmt.Sprintf("/requirements/%d/id", i), "%s is not a requirement", id)
		}
		evidence, given = append(evidence, record.Evidence{ID: id, Text: requirement.Evidence}), append(given, id)
	}
	if missing := lists.Without(ids, given); len(missing) > 0 && a.Verdict == VerdictPass {
		found.Add("/requirements", "has no evidence for %s", prose.List(missing))
	}
	if a.Gap != "" {
		found.Add("/gap", "goes with `verdict: gap`")
	}
	return evidence, found
}

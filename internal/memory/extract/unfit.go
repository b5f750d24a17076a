package extract

import (
	"slices"
	"strings"
	"unicode"

	"prism/internal/memory"
	"prism/internal/prose"
	"prism/internal/secret"
)

// rejectIfUnfit rejects a candidate for what takes no model to see. It runs again on any wording that the judge gives.
func (x Extractor) rejectIfUnfit(candidate *memory.Candidate) {
	e := candidate.Engram
	text := strings.Join(append([]string{e.Text, e.Trigger, e.Domain, e.Details}, e.Tags...), "\n")
	complete, err := x.Memory.Complete(e)
	switch decision := &candidate.Decision; {
	case strings.Contains(x.Memory.Scrub(text), secret.Redacted):
		decision.Reject(memory.ConstitutionGate, "it holds a credential")
	case x.Memory.Blocked(text) != "":
		decision.Reject(memory.SafetyGate, x.Memory.Blocked(text))
	case hidesText(text):
		decision.Reject(memory.SafetyGate, "it holds hidden characters or encoded text")
	case err != nil:
		decision.Reject(memory.ConstitutionGate, err.Error())
	default:
		candidate.Engram = complete
		return
	}
	candidate.Engram = memory.Engram{ID: e.ID, Source: e.Source} // none of its text is kept
}

var longRun = prose.Pattern(`[A-Za-z0-9+]{40,}`)

func hidesText(text string) bool {
	mixed := func(run string) bool {
		return strings.ContainsFunc(run, unicode.IsDigit) && strings.ContainsFunc(run, unicode.IsUpper) &&
			strings.ContainsFunc(run, unicode.IsLower)
	}
	return prose.Harmless(text) != text || strings.Contains(text, "<!--") ||
		slices.ContainsFunc(longRun().FindAllString(text, -1), mixed)
}

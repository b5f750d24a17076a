package memory

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"prism/internal/lists"
	"prism/internal/prose"
	"prism/internal/typed"
)

const evidenceHeading = "## Evidence"

// Markdown is the engram as a file: one-line `key: value` pairs between two rules, then its text.
func (e Engram) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "---\nid: %s\nkind: %s\nscope: %s\nstate: %s\nsource: %s\ntrigger: %q\ndomain: %s\ntags: [%s]\npinned: %t\n",
		e.ID, e.Kind, e.Scope, e.State, e.Source, e.Trigger, e.Domain, strings.Join(e.Tags, ", "), e.Pinned)
	fmt.Fprintf(&out, "confidence: %v\nconfidence_base: %v\nevidence_count: %d\nsuccess_count: %d\nfailure_count: %d\n",
		e.Confidence, e.Base, e.EvidenceCount, e.Successes, e.Failures)
	fmt.Fprintf(&out, "created: %s\nlast_used: %s\nlast_observed: %s\n", e.Created, e.LastUsed, e.LastObserved)
	if e.Model != "" {
		fmt.Fprintf(&out, "model: %s\n", e.Model)
	}
	fmt.Fprintf(&out, "---\n\n%s\n", strings.TrimSpace(escapeHeadings(e.Text)+"\n\n"+e.Details))
	if len(e.Evidence) > 0 {
		fmt.Fprintf(&out, "\n%s\n\n- %s\n", evidenceHeading, strings.Join(e.Evidence, "\n- "))
	}
	return out.String()
}

// escapeHeadings marks the lines of a statement that readBody would take for a title or a section.
func escapeHeadings(text string) string {
	if strings.HasPrefix(text, "#") {
		text = `\` + text
	}
	return strings.ReplaceAll(text, "\n## ", "\n\\## ")
}

// parseEngram reads a file that Markdown wrote, or a person, or the Python program of the same name.
func parseEngram(name string, data []byte) (Engram, error) {
	fields, body, err := FrontMatter(data)
	if err != nil {
		return Engram{}, err
	}
	check := func(key string, valid bool, want string) {
		if fields[key] != "" && !valid {
			err = errors.Join(err, fmt.Errorf("%s must be %s, not %q", key, want, fields[key]))
		}
	}
	choice := func(key string, choices ...string) string {
		value := typed.Key(fields[key])
		check(key, slices.Contains(choices, value), strings.Join(choices, " or "))
		return cmp.Or(value, choices[0])
	}
	number := func(key string, most float64) float64 {
		value, failure := strconv.ParseFloat(fields[key], 64)
		check(key, failure == nil && value >= 0 && value <= most, fmt.Sprintf("a number from 0 to %.0f", most))
		return value
	}
	day := func(key string) string {
		_, failure := time.Parse(time.DateOnly, fields[key])
		check(key, failure == nil, "a date as YYYY-MM-DD")
		return fields[key]
	}
	const mostCounted, usualConfidence = 1e6, 0.5
	e := Engram{
		ID: cmp.Or(fields["id"], strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))), Model: fields["model"],
		Kind:  Kind(strings.Replace(typed.Key(cmp.Or(fields["kind"], string(Preference))), "tool_pattern", string(Procedure), 1)),
		Scope: Scope(choice("scope", string(InProject), string(Global))), State: State(choice("state", string(Active), string(Proposed), string(Archived))),
		Pinned: slices.Contains([]string{"true", "yes"}, choice("pinned", "false", "true", "no", "yes")), Source: Imported,
		Trigger: fields["trigger"], Domain: fields["domain"], Tags: listed(fields["tags"]),
		EvidenceCount: int(number("evidence_count", mostCounted)), Successes: int(number("success_count", mostCounted)), Failures: int(number("failure_count", mostCounted)),
		Base:    cmp.Or(number("confidence_base", 1), number("confidence", 1), usualConfidence),
		Created: day("created"), LastObserved: day("last_observed"), LastUsed: cmp.Or(day("last_used"), fields["last_observed"]),
	}
	if source := Source(typed.Key(fields["source"])); slices.Contains([]Source{Taught, Noted, Recorded, Extracted, Fetched}, source) {
		e.Source = source
	}
	e.readBody(body)
	return e, err
}

func listed(value string) []string {
	items := strings.Split(strings.ReplaceAll(" "+strings.Trim(value, "[]"), " - ", ","), ",")
	return slices.DeleteFunc(lists.Map(items, func(item string) string { return unquoted(strings.TrimSpace(item)) }), func(item string) bool { return item == "" })
}

// readBody takes what precedes the first section for the text, and the sections other than the evidence for details.
func (e *Engram) readBody(body string) {
	part := &e.Text
	for line := range strings.Lines(body) {
		switch trimmed := strings.TrimSpace(line); {
		case strings.EqualFold(trimmed, evidenceHeading):
			part = nil
		case strings.HasPrefix(line, "#") && strings.TrimSpace(e.Text) == "" && strings.HasPrefix(strings.TrimLeft(line, "#"), " "): // a title
		case strings.HasPrefix(line, "## "):
			part, e.Details = &e.Details, e.Details+line
		case part == &e.Text && strings.HasPrefix(line, `\#`):
			e.Text += line[1:]
		case part != nil:
			*part += line
		case trimmed != "":
			e.Evidence = append(e.Evidence, prose.Shorten(strings.TrimPrefix(prose.OneLine(trimmed), "- "), 2*quoteLength))
		}
	}
}

package record

import (
	"strings"

	"prism/approval"
	"prism/internal/lists"
)

// fromFormat1 recovers the Spec, which format 1 kept only as the texts that were laid out from it.
// If a person has edited the description since, there is none, and it is shown as they left it.
func (r *Record) fromFormat1(issue Issue) {
	r.Version = 2
	description, acceptance := approval.Normalize(issue.Description), approval.Normalize(issue.Acceptance)
	const heading = "\n\n## Requirements\n"
	at := strings.LastIndex(description, heading) // the summary is free text, and may have such a heading too
	if at < 0 {
		return
	}
	spec := Spec{Summary: description[:at]}
	sections := map[string][]string{}
	for _, section := range strings.Split(description[at:], "\n\n## ")[1:] {
		name, list, _ := strings.Cut(section, "\n")
		sections[name] = bulletItems(list)
	}
	spec.OutOfScope, spec.Constraints = sections["Out of scope"], sections["Constraints"]
	spec.Assumptions = sections["Assumptions"]
	criteria := map[string][]string{}
	for paragraph := range strings.SplitSeq(acceptance, "\n\n") {
		id, list, _ := strings.Cut(paragraph, "\n")
		criteria[id] = bulletItems(list)
	}
	for _, statement := range sections["Requirements"] {
		id, text, _ := strings.Cut(statement, ": ")
		spec.Requirements = append(spec.Requirements, Requirement{ID: id, Text: text, Acceptance: criteria[id]})
	}
	if TextHash(spec.Description()) == r.Written.Description {
		r.Spec = &spec
	}
}

func bulletItems(list string) []string {
	return lists.Map(strings.Split("\n"+list, "\n- ")[1:], func(item string) string {
		return strings.ReplaceAll(item, "\n  ", "\n")
	})
}

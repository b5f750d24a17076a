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
	fmt.Fprintf(&out, "---\nid: %s\nkind: %s\nscope: %s\nstate: %s\nsource: %s\n"+
		"trigger: %q\ndomain: %s\ntags: [%s]\npinned: %t\n",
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

// escapeHeadings marks the lines of a statement that readBody would take for a heading, or for a marked line.
func escapeHeadings(text string) string { return headingLike().ReplaceAllString(text, `\$0`) }

var (
	trailingComment = prose.Pattern(`\s+#\s.*`)
	headingLike     = prose.Pattern(`(?m)^\\*#`)
	heading         = prose.Pattern(`^(#{1,6})[\t\p{Zs}]+(.*?)(?:[ \t]+#+)?\s*$`)
)

// note is an engram as a file gives it.
type note struct {
	Engram
	// statesID is false if the ID is only the file's name.
	statesID, statesCreated bool
}

// parseNote reads a file that Markdown wrote, or a person, or the Python program of the same name.
func parseNote(name string, data []byte) (note, error) {
	fields, body, err := FrontMatter(data)
	if err != nil {
		return note{}, err
	}
	for key, value := range fields {
		if key != "trigger" && key != "title" { // in free text a # is a character
			fields[key] = trailingComment().ReplaceAllString(value, "")
		}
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
	kind := strings.Replace(typed.Key(cmp.Or(fields["kind"], string(Preference))), "tool_pattern", string(Procedure), 1)
	e := Engram{
		ID: cmp.Or(fields["id"], strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))), Model: fields["model"],
		Kind:   Kind(kind),
		Scope:  Scope(choice("scope", string(InProject), string(Global))),
		State:  State(choice("state", string(Active), string(Proposed), string(Archived))),
		Pinned: slices.Contains([]string{"true", "yes"}, choice("pinned", "false", "true", "no", "yes")), Source: Imported,
		Trigger: fields["trigger"], Domain: fields["domain"], Tags: listed(fields["tags"]),
		EvidenceCount: int(number("evidence_count", mostCounted)),
		Successes:     int(number("success_count", mostCounted)),
		Failures:      int(number("failure_count", mostCounted)),
		Base:          cmp.Or(number("confidence_base", 1), number("confidence", 1), usualConfidence),
		Created:       day("created"), LastObserved: day("last_observed"),
		LastUsed: cmp.Or(day("last_used"), fields["last_observed"]),
	}
	source := Source(typed.Key(fields["source"]))
	if slices.Contains([]Source{Taught, Noted, Recorded, Extracted, Fetched}, source) {
		e.Source = source
	}
	e.readBody(fields["title"], body)
	return note{e, fields["id"] != "", e.Created != ""}, err
}

func listed(value string) []string {
	items := strings.Split(strings.ReplaceAll(" "+strings.Trim(value, "[]"), " - ", ","), ",")
	items = lists.Map(items, func(item string) string { return unquoted(strings.TrimSpace(item)) })
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// readBody takes the titles and what precedes the first section for the text, since a title may be the rule itself.
// The sections other than the evidence are details.
func (e *Engram) readBody(title, body string) {
	titles, part := []string{title}, &e.Text
	fenced, fencesClose := false, strings.Count("\n"+body, "\n```")%2 == 0
	for line := range strings.Lines(body) {
		if fencesClose && strings.HasPrefix(line, "```") {
			fenced = !fenced
		}
		marks, words := "", ""
		if match := heading().FindStringSubmatch(line); match != nil && !fenced {
			marks, words = match[1], prose.OneLine(match[2])
		}
		switch trimmed := strings.TrimSpace(line); {
		case marks == "##" && strings.EqualFold(strings.TrimSuffix(words, ":"), "evidence"):
			part = nil
		case marks != "" && strings.TrimSpace(e.Text) == "":
			titles, part = append(titles, words), &e.Text
		case marks == "##" || marks != "" && part == nil:
			part, e.Details = &e.Details, e.Details+marks+" "+words+"\n"
		case part == &e.Text && line[0] == '\\' && headingLike().MatchString(line):
			e.Text += line[1:]
		case part != nil:
			*part += line
		case trimmed != "":
			quote := listMark().ReplaceAllString(prose.OneLine(trimmed), "")
			e.Evidence = append(e.Evidence, prose.Shorten(quote, 2*quoteLength))
		}
	}
	for _, title := range slices.Backward(titles) {
		e.Text = titled(title, strings.TrimSpace(e.Text))
	}
	e.Details = strings.TrimSpace(e.Details)
}

var listMark = prose.Pattern(`^[-*+] `)

// titled puts a title before a text, unless the text begins by saying the same.
func titled(title, text string) string {
	switch {
	case title == "" || strings.HasPrefix(statement(text)+" ", statement(title)+" "):
		return text
	case text == "" || strings.ContainsAny(title[len(title)-1:], ".:!?"):
		return prose.Join("\n", title, text)
	}
	return title + ":\n" + text
}

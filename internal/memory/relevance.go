package memory

import (
	"context"
	"path"
	"slices"
	"strings"

	"prism/internal/lists"
)

// Topic is a piece of work: what is asked, the files concerned, and any domain besides theirs.
type Topic struct {
	Text   string   `json:"text,omitempty"`
	Files  []string `json:"files,omitempty"`
	Domain string   `json:"domain,omitempty"`
}

// Relevant returns the active engrams that bear on a topic, and no others. One does if it is of the
// domain of a file, shares a subject with the topic in its trigger or tags, or shares two anywhere.
func (m *Memory) Relevant(ctx context.Context, topic Topic, limit int) ([]Engram, error) {
	text, domains := topic.Text, []string{strings.ToLower(topic.Domain)}
	for _, file := range topic.Files {
		text = strings.TrimSuffix(file, path.Ext(file)) + " " + text
		domains = append(domains, domainOf(file))
	}
	wanted := Subjects(topic.Domain + " " + text)
	wanted = wanted[:min(len(wanted), mostTerms)]
	set := lists.Set(wanted)
	if wanted = append(wanted, terms(strings.Join(domains, " "))...); len(wanted) == 0 {
		return []Engram{}, nil
	}
	found, err := m.shortlist(ctx, matching(wanted, "OR"), limit)
	return best(only(found, Active), limit, func(e Engram) float64 {
		score := 2 * shared(e.cue(), set)
		if anywhere := shared(e.cue()+" "+e.body(), set); anywhere > 1 {
			score += anywhere
		}
		if e.Domain != generalDomain && slices.Contains(domains, e.Domain) {
			score += 2
		}
		return float64(score) * (1 + e.Confidence)
	}), err
}

func domainOf(file string) string {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))
	const extensions = "python py,javascript js mjs cjs,typescript ts,react tsx jsx,go go,rust rs," +
		"ruby rb,java java,kotlin kt," +
		"swift swift,c c h,cpp cc cpp hpp,csharp cs,php php,css css scss,html html," +
		"database sql,shell sh bash zsh,infra yml yaml tf,config toml json"
	for row := range strings.SplitSeq(extensions, ",") {
		if names := strings.Fields(row); slices.Contains(names[1:], extension) {
			return names[0]
		}
	}
	return ""
}

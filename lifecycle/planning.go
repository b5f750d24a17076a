package lifecycle

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/lists"
)

// revision is a planning artifact being written into an item.
//
// It changes the item as it checks, since each section is judged against the ones before it.
// A refused decision saves nothing.
type revision struct {
	*Item
	artifact *Artifact
	found    fault.Problems
}

// revise writes the sections that the artifact holds, and returns the last one that it settles.
func (it *Item) revise(artifact *Artifact) (Section, fault.Problems) {
	r := &revision{Item: it, artifact: artifact}
	own := it.Step().Writes
	first, last := slices.Index(sections, own[0]), slices.Index(sections, own[len(own)-1])
	for i, section := range sections {
		if r.holds(section) || r.keeps(section) {
			last = max(last, i)
		}
	}
	writers := []func(){r.writeRequirements, r.writeDesign, r.writeChildren}
	for i, section := range sections[:last+1] {
		field := it.Flow.field(section)
		switch {
		case r.holds(section):
			writers[i]()
		case i < first:
		case !r.keeps(section):
			r.found.Add("/"+field, "is missing%s", when(it.has(section), ": send it, or carry it over with `keep: ["+field+"]`"))
		case !it.has(section):
			r.found.Add("/keep", "there is no %s to keep yet", field)
		}
	}
	if sections[last] == Children {
		r.checkChildren()
	}
	return sections[last], r.found
}

// holds reports whether the artifact has any field of a section.
func (r *revision) holds(section Section) bool {
	a := r.artifact
	switch section {
	case Requirements:
		return a.Summary != "" || a.Requirements != nil || len(a.OutOfScope)+len(a.Constraints)+len(a.Assumptions) > 0
	case Design:
		return a.Design != "" || len(a.Decisions)+len(a.Evidence)+len(a.Files)+len(a.Risks)+len(a.OpenQuestions) > 0
	default:
		return a.Tasks != nil || a.Stories != nil || a.Checks != nil || len(a.Drop) > 0
	}
}

func (r *revision) keeps(section Section) bool {
	return slices.Contains(r.artifact.Keep, r.Flow.field(section))
}

func (r *revision) need(field string, given bool) {
	if !given {
		r.found.Add("/"+field, "is missing: a section is sent whole")
	}
}

func (r *revision) writeRequirements() {
	a := r.artifact
	r.need("summary", a.Summary != "")
	r.need("requirements", a.Requirements != nil)
	var ids, statements, criteria []string
	for i, requirement := range a.Requirements {
		id := strings.ToUpper(requirement.ID)
		if slices.Contains(ids, id) {
			r.found.Add(fmt.Sprintf("/requirements/%d/id", i), "%s is used twice", id)
			continue
		}
		if id == "" {
			continue
		}
		ids = append(ids, id)
		statements = append(statements, id+": "+requirement.Text)
		criteria = append(criteria, id+"\n"+bullets(requirement.Acceptance))
	}
	r.Description = paragraphs(a.Summary,
		headed("Requirements", bullets(statements)),
		headed("Out of scope", bullets(a.OutOfScope)),
		headed("Constraints", bullets(a.Constraints)),
		headed("Assumptions", bullets(a.Assumptions)))
	r.Acceptance = paragraphs(criteria...)
	if len(r.Acceptance) > maxAcceptanceBytes {
		r.found.Add("/requirements", "the acceptance criteria exceed %d KiB together: shorten them, or split the work", maxAcceptanceBytes>>10)
	}
	r.Record.Requirements = ids
	r.Record.Written.Description, r.Record.Written.Acceptance = textHash(r.Description), textHash(r.Acceptance)
}

func (r *revision) writeDesign() {
	a := r.artifact
	r.need("design", a.Design != "")
	var covered []string
	for i := range a.Decisions {
		decision := &a.Decisions[i]
		decision.Covers = r.known(fmt.Sprintf("/decisions/%d/covers", i), decision.Covers)
		covered = append(covered, decision.Covers...)
	}
	if missing := without(r.RequirementIDs(), covered); r.Flow.NeedsDecisions && len(missing) > 0 {
		r.found.Add("/decisions", "no decision covers %s", list(missing))
	}
	r.Record.Scope = slices.Clone(a.Files)
	for i, citation := range a.Evidence {
		cited, exists := r.cited(citation)
		if !exists {
			r.found.Add(fmt.Sprintf("/evidence/%d", i), "%s does not exist in the project; cite path or path:line, and put new files in `files`", cited)
		}
		if folder := path.Dir(cited); len(a.Files) == 0 && folder != "." {
			r.Record.Scope = append(r.Record.Scope, folder)
		}
		r.Record.Scope = append(r.Record.Scope, cited)
	}
	r.Design = paragraphs(a.Design,
		headed("Decisions", bullets(lists.Map(a.Decisions, Choice.String))),
		headed("Risks", bullets(a.Risks)),
		headed("Open questions", bullets(a.OpenQuestions)),
		lines(labelled("Files", list(a.Files)), labelled("Evidence", strings.Join(a.Evidence, "; "))))
	r.Record.Scope, r.Record.Decisions, r.Record.Written.Design = unique(r.Record.Scope), a.Decisions, textHash(r.Design)
}

// cited finds the path in a citation such as "a b.go:12-20" or "a.go (the parser)".
func (r *revision) cited(citation string) (string, bool) {
	citation = strings.ReplaceAll(citation, "`", "")
	cited := citation
	for _, separator := range []string{"\n", ":", "#", " (", " "} {
		cited, _, _ = strings.Cut(cited, separator)
		if r.graph.facts.Exists(cited) {
			return path.Clean(cited), true
		}
	}
	return cited, false
}

// known returns IDs as the requirements spell them, and reports those that name none.
func (r *revision) known(at string, covers []string) []string {
	ids := r.RequirementIDs()
	if len(ids) == 0 {
		return nil // adopted prose, which has no IDs to hold anything to
	}
	covers = unique(lists.Map(covers, strings.ToUpper))
	if unknown := without(covers, ids); len(unknown) > 0 {
		r.found.Add(at, "%s is not a requirement; they are %s", list(unknown), someOf(ids, 20))
	}
	return covers
}

func (c Choice) String() string {
	covers := "design only"
	if len(c.Covers) > 0 {
		covers = list(c.Covers)
	}
	return c.Text + " [" + covers + "]" + when(c.Rejected != "", " Rejected: "+c.Rejected)
}

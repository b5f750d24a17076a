package artifact

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Draft is an item's plan: its texts, and the record that holds the rest.
type Draft struct {
	Description, Acceptance, Design string
	Record                          record.Record
}

// Planning is the item that a planning artifact is for. Nothing in it is changed.
type Planning struct {
	Draft
	Flow *workflow.Workflow
	Step workflow.Step
	// Has reports whether a section has been written.
	Has func(workflow.Section) bool
	// Exists reports whether a path in the project does.
	Exists func(path string) bool
	// Child returns the issue of an entry, or nil if it is still to be created.
	Child func(id string) *StoredChild
	// NewChildID is an ID that neither the store nor these entries have.
	NewChildID func(record.Entries) string
	// ProjectChecks are those that the settings have now.
	ProjectChecks []record.Check
	EverApproved  bool
}

// StoredChild is what a plan must know of a child that exists.
type StoredChild struct {
	Open     bool
	WaitsFor []string
	Mirror   record.Mirror
}

// revision is a planning artifact being written into a copy of the plan.
// Each section is judged against the ones before it.
type revision struct {
	Planning
	artifact *Artifact
	found    fault.Problems
}

// Revise returns the plan with the sections that the artifact holds, and the last section that it sends or keeps.
func (a *Artifact) Revise(p Planning) (Draft, workflow.Section, fault.Problems) {
	r := &revision{Planning: p, artifact: a}
	r.Record.Entries = slices.Clone(r.Record.Entries)
	first, last := p.Step.Writes[0].Index(), p.Step.Writes[len(p.Step.Writes)-1].Index()
	for i, section := range workflow.Sections {
		if r.holds(section) || r.keeps(section) {
			last = max(last, i)
		}
	}
	writers := []func(){r.writeRequirements, r.writeDesign, r.writeChildren}
	for i, section := range workflow.Sections[:last+1] {
		field := p.Flow.Field(section)
		switch {
		case r.holds(section):
			writers[i]()
		case i < first:
		case !r.keeps(section):
			advice := prose.When(p.Has(section), ": send it, or carry it over with `keep: ["+field+"]`")
			r.found.Add("/"+field, "is missing%s", advice)
		case !p.Has(section):
			r.found.Add("/keep", "there is no %s to keep yet", field)
		}
	}
	if workflow.Sections[last] == workflow.Children {
		r.writeChecks()
		r.checkChildren()
	}
	return r.Draft, workflow.Sections[last], r.found
}

func (r *revision) requirementIDs() []string { return r.Record.RequirementIDs(r.Description) }

// holds reports whether the artifact has any field of a section.
func (r *revision) holds(section workflow.Section) bool {
	a := r.artifact
	switch section {
	case workflow.Requirements:
		return a.Summary != "" || a.Requirements != nil || len(a.OutOfScope)+len(a.Constraints)+len(a.Assumptions) > 0
	case workflow.Design:
		return a.Design != "" || len(a.Decisions)+len(a.Evidence)+len(a.Files)+len(a.Risks)+len(a.OpenQuestions) > 0
	default:
		return a.Tasks != nil || a.Stories != nil || a.Checks != nil || a.Skip != nil || len(a.Drop) > 0
	}
}

func (r *revision) keeps(section workflow.Section) bool {
	return slices.Contains(r.artifact.Keep, r.Flow.Field(section))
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
	spec := record.Spec{
		Summary: a.Summary, OutOfScope: a.OutOfScope, Constraints: a.Constraints, Assumptions: a.Assumptions,
	}
	var ids []string
	for i, requirement := range a.Requirements {
		if requirement.ID = strings.ToUpper(requirement.ID); slices.Contains(ids, requirement.ID) {
			r.found.Add(fmt.Sprintf("/requirements/%d/id", i), "%s is used twice", requirement.ID)
		} else if requirement.ID != "" {
			ids, spec.Requirements = append(ids, requirement.ID), append(spec.Requirements, requirement.Requirement)
		}
	}
	r.Description, r.Acceptance, r.Record.Spec, r.Record.Requirements = spec.Description(), spec.Acceptance(), &spec, ids
	if len(r.Acceptance) > maxAcceptanceBytes {
		r.found.Add("/requirements", "the acceptance criteria exceed %d KiB together: shorten them, or split the work",
			maxAcceptanceBytes>>10)
	}
	r.Record.Written.Description = record.TextHash(r.Description)
	r.Record.Written.Acceptance = record.TextHash(r.Acceptance)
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
	if missing := lists.Without(r.requirementIDs(), covered); r.Flow.NeedsDecisions && len(missing) > 0 {
		r.found.Add("/decisions", "no decision covers %s", prose.List(missing))
	}
	r.Record.Files, r.Record.Scope = a.Files, slices.Clone(a.Files)
	for i, citation := range a.Evidence {
		cited, exists := r.cited(citation)
		if !exists {
			r.found.Add(fmt.Sprintf("/evidence/%d", i),
				"%s does not exist in the project; cite path or path:line, and put new files in `files`", cited)
		}
		if folder := path.Dir(cited); len(a.Files) == 0 && folder != "." {
			r.Record.Scope = append(r.Record.Scope, folder)
		}
		r.Record.Scope = append(r.Record.Scope, cited)
	}
	r.Design = prose.Paragraphs(a.Design,
		markdown.BulletSection("Decisions", lists.Map(a.Decisions, record.Choice.String)),
		markdown.BulletSection("Risks", a.Risks),
		markdown.BulletSection("Open questions", a.OpenQuestions),
		prose.Lines(prose.Labelled("Files", prose.List(a.Files)), prose.Labelled("Evidence", strings.Join(a.Evidence, "; "))))
	r.Record.Scope, r.Record.Decisions = lists.Unique(r.Record.Scope), a.Decisions
	r.Record.Written.Design = record.TextHash(r.Design)
}

// cited finds the path in a citation such as "a b.go:12-20" or "a.go (the parser)".
func (r *revision) cited(citation string) (string, bool) {
	citation = strings.ReplaceAll(citation, "`", "")
	cited := citation
	for _, separator := range []string{"\n", ":", "#", " (", " "} {
		cited, _, _ = strings.Cut(cited, separator)
		if r.Exists(cited) {
			return path.Clean(cited), true
		}
	}
	return cited, false
}

// known returns IDs as the requirements spell them, and reports those that name none.
func (r *revision) known(at string, covers []string) []string {
	ids := r.requirementIDs()
	if len(ids) == 0 {
		return nil // adopted prose, which has no IDs to hold anything to
	}
	covers = lists.Unique(lists.Map(covers, strings.ToUpper))
	if unknown := lists.Without(covers, ids); len(unknown) > 0 {
		r.found.Add(at, "%s is not a requirement; they are %s", prose.List(unknown), prose.SomeOf(ids, 20))
	}
	return covers
}

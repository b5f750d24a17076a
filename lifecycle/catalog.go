package lifecycle

import (
	"io/fs"
	"slices"

	"prism/internal/prose"
	"prism/lifecycle/item"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
	"prism/lifecycle/workflow"
)

// Catalog is the set of workflows, and the way in to all decisions and queries.
type Catalog workflow.Catalog

// Named returns the workflow of that name, or nil.
func (c Catalog) Named(name string) *workflow.Workflow { return workflow.Catalog(c).Named(name) }

// Roles lists the roles that workers take, in order of appearance.
func (c Catalog) Roles() []string { return workflow.Catalog(c).Roles() }

func (c Catalog) graph(snapshot record.Snapshot, facts outside.Facts) *item.Graph {
	return item.NewGraph(workflow.Catalog(c), snapshot, facts)
}

// Define completes a workflow with the steps and rules that all share.
// Each step that takes an artifact gets its brief from briefs/NAME.md.
func Define(w workflow.Workflow, briefs fs.FS) *workflow.Workflow {
	w.Steps = slices.Clone(w.Steps)
	for i, step := range w.Steps {
		text, _ := fs.ReadFile(briefs, "briefs/"+string(step.Name)+".md") // Validate names one that is missing
		w.Steps[i].Brief = string(text)
	}
	w.Steps = append(w.Steps,
		workflow.Step{Name: workflow.Answer, Kind: answering{}, Role: "person", Brief: answerBrief},
		workflow.Step{Name: workflow.Done, Kind: ended{}, Phase: w.Phases[len(w.Phases)-1]},
		workflow.Step{Name: workflow.Cancelled, Kind: ended{}})
	return w.WithSharedRules()
}

// Begin returns the issue that starts a workflow. The store gives it its ID.
func (c Catalog) Begin(flow *workflow.Workflow, request string, facts outside.Facts) record.Issue {
	const titleLength = 80
	it := c.graph(record.Snapshot{}, facts).New(flow.Type, flow)
	it.Title = prose.Shorten(prose.OneLine(prose.FirstLine(request)), titleLength)
	it.Begin(request, facts.Actor())
	return it.AsIssue()
}

// Begun is the ID of an open item that this request started, or "".
func (c Catalog) Begun(snapshot record.Snapshot, flow *workflow.Workflow, request string) string {
	for _, it := range c.graph(snapshot, nil).Roots() {
		if it.Flow == flow && it.Record.Request == request {
			return it.ID
		}
	}
	return ""
}

// Related cuts the whole store down to what any decision about one item can depend on.
func (c Catalog) Related(all []record.Issue, id string) record.Snapshot {
	return item.Related(workflow.Catalog(c), all, id)
}

// WorkingIn is the ID of the Story that holds a work tree, or "".
func (c Catalog) WorkingIn(snapshot record.Snapshot, root string) string {
	if story := newDecision(c.graph(snapshot, nil), nil).holderOf(root); story != nil {
		return story.ID
	}
	return ""
}

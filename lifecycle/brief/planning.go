package brief

import (
	"strings"

	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Planning words the brief of a planning step.
func (w Writer) Planning(v view.Planning) Parts {
	answered := lists.Map(v.Answered, func(q record.Question) string { return q.Text + "\nAnswer: " + q.Answer })
	texts := lists.Map(v.Texts, func(text view.PlanText) string {
		edited := prose.When(text.Edited, " (edited by a person through bd: keep their intent)")
		return markdown.Section(text.Name+edited, markdown.Quoted(text.Text))
	})
	return Parts{Shape: planningShape(v), Context: prose.Paragraphs(
		markdown.Section("Request", markdown.Quoted(v.Request)),
		w.epic(v.Epic, true),
		markdown.BulletSection("Questions answered", answered),
		markdown.BulletSection("To address"+prose.When(len(answered) > 0, " (this overrides the answers)"), v.Feedback),
		prose.Paragraphs(texts...),
		prose.When(len(v.ToCover) > 0, "To cover: "+prose.List(v.ToCover)+"."),
		markdown.BulletSection("Existing "+v.ChildField, lists.Map(v.Children, w.child)),
		secondPass(v),
		prose.When(v.WritesChildren, finalChecks(v)),
	)}
}

// secondPass says how to revise a plan that exists.
func secondPass(v view.Planning) string {
	return prose.When(len(v.Keepable) > 0, prose.Lines(
		"Revise it all in one submit: send each section that changes, whole, and name the others, as in `keep: ["+
			prose.List(v.Keepable)+"]`.",
		prose.When(!v.WritesRequirements, "If requirements change, send `summary` and all `requirements` as "+
			"{id, text, acceptance}, with any `out_of_scope`, `constraints` and `assumptions` that still hold."),
		prose.When(v.HasChildren, "Under `"+v.ChildField+"` list only what is new or changed, by key. "+
			"Finished ones stay finished, though their checks can be amended: plan new work under a new key. "+
			"`drop: [{key, reason}]` takes one out.")))
}

// planningShape lets a second pass revise the later sections without asking for their schemas.
func planningShape(v view.Planning) string {
	shape := prose.Lines(lists.Map(v.Steps, func(step workflow.Step) string {
		_, shape := step.Text()
		return shape
	})...)
	if !v.HasChildren {
		return shape
	}
	const anyKey = "key: <a new key, or that of one to change>"
	return strings.NewReplacer("key: TASK-001", anyKey, "key: STORY-001", anyKey).Replace(shape)
}

func finalChecks(v view.Planning) string {
	if len(v.ProjectChecks)+len(v.OwnChecks)+len(v.Skips) == 0 {
		return "Nothing runs at the end yet: put the project's test command in `checks: [...]`."
	}
	return prose.Lines(
		prose.Labelled("The project's checks, which run at the end", prose.List(lists.Strings(v.ProjectChecks))),
		prose.Labelled("The plan's own `checks`", prose.List(lists.Strings(v.OwnChecks))),
		markdown.LabelledBullets("The plan's `skip`", lists.Strings(v.Skips)),
		markdown.LabelledBullets("Put each of these in `skip`, and a sound form of it in `checks`",
			lists.Strings(v.Unusable)))
}

package brief

import (
	"fmt"

	"prism/approval"
	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// abridged quotes the start and the end of a long text, where a design has its decisions and risks.
func (w Writer) abridged(text string) string {
	if len(text) <= inlineTextBytes || w.ForWorker {
		return markdown.Quoted(text)
	}
	return prose.Paragraphs(
		markdown.Quoted(prose.Head(text, inlineTextBytes/2)),
		fmt.Sprintf("[%d KB left out here. `prism lifecycle plan %s` shows it whole.]",
			(len(text)-inlineTextBytes)>>10+1, w.Item),
		markdown.Quoted(prose.Tail(text, inlineTextBytes/2)))
}

// requirements puts each above its acceptance. What a person wrote is shown whole.
func (w Writer) requirements(r view.Requirements) string {
	if r.Edited {
		return prose.Paragraphs(w.abridged(r.Description), w.abridged(r.Acceptance))
	}
	listed := lists.Map(r.Spec.Requirements, func(requirement record.Requirement) string {
		return markdown.Hanging(requirement.Statement()) + "\n" + markdown.Bullets(requirement.Acceptance)
	})
	return w.abridged(prose.Paragraphs(r.Spec.Summary, prose.Lines(listed...), r.Spec.Limits()))
}

// child shows one child as its parent's plan has it.
func (w Writer) child(c view.Child) string {
	head := fmt.Sprintf("%s%s (%s, %s)", prose.When(c.Key != c.ID, c.Key+" "), prose.OneLine(c.Title), c.ID, c.Standing)
	if c.Drop != "" {
		return head + ": " + prose.OneLine(c.Drop)
	}
	return prose.Lines(
		head+prose.When(len(c.Covers) > 0, "; covers "+prose.List(c.Covers))+
			prose.When(len(c.After) > 0, "; after "+prose.List(c.After)),
		prose.When(c.Check.Run != "", "Check: "+c.Check.String()),
		prose.Labelled("Manual check"+prose.When(c.Check.Run == "", " only"), prose.OneLine(c.Manual)),
		prose.Labelled("May close unproven", prose.OneLine(c.Unproven)),
		w.abridged(c.Body))
}

// epic gives a Story what concerns it of its Epic. A planner gets the requirements. Others get only the
// constraints, if those can be told apart.
func (w Writer) epic(epic *view.Epic, forPlanner bool) string {
	if epic == nil {
		return ""
	}
	var bounds string
	if forPlanner || epic.Requirements.Spec == nil {
		bounds = Writer{Item: epic.ID, ForWorker: w.ForWorker}.requirements(epic.Requirements)
	} else {
		bounds = markdown.LabelledBullets("Its constraints", epic.Constraints)
	}
	return markdown.Section("Part of the Epic "+epic.ID+": "+prose.OneLine(epic.Title), prose.Paragraphs(
		bounds,
		markdown.LabelledBullets("Its decisions", lists.Strings(epic.Decisions)),
		markdown.LabelledBullets("Delivered so far", lists.Strings(epic.Delivered))))
}

// plan is the current Task, if there is one, with the requirements and the design behind it, and then any more.
func (w Writer) plan(plan view.Plan, more string) string {
	var task string
	if plan.Task != nil {
		task = markdown.Section(fmt.Sprintf("Task %d of %d", plan.Number, plan.Total), w.child(*plan.Task))
	}
	return prose.Paragraphs(task,
		markdown.Section("Requirements", w.requirements(plan.Requirements)),
		markdown.Section("Design", w.abridged(plan.Design)),
		more, w.epic(plan.Epic, false))
}

// Document is a whole plan, unabridged.
func Document(title string, plan approval.Plan) string {
	parts := []string{"# " + plan.Item + " · " + prose.OneLine(title)}
	for _, section := range plan.Sections {
		parts = append(parts, markdown.Section(section.Name, markdown.Quoted(section.Text)))
	}
	commands := lists.Map(plan.Commands, func(command approval.Command) string {
		return command.Label() + ": " + markdown.Code(command.Run)
	})
	return prose.Paragraphs(append(parts, markdown.BulletSection("Commands", commands))...)
}

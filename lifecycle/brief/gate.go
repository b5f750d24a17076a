package brief

import (
	"cmp"
	"fmt"

	"prism/approval"
	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/lifecycle/remedy"
	"prism/lifecycle/view"
)

// Gate is the body of a gate's brief, on which a person decides, and the agent's instruction.
func Gate(step view.Step) (body, instruction string) {
	instruction = fmt.Sprintf("Agent: show all of the above to the person, and stop. If they want changes, send "+
		"`{decision: refine, feedback: …}` to `%s`. Once they approve, run `%s`.",
		remedy.Submit(step.Ticket), remedy.Next(step.ID))
	return gate(step, gatePlan(step), howToApprove(step, "")), instruction
}

// GateInChat is a gate's brief for a conversation in which a reply can approve.
func GateInChat(step view.Step) string {
	return Whole(step, gate(step, gatePlan(step), howToApprove(step, `reply "approve", or `)))
}

// GateAtPrompt is a gate's brief above a prompt, which takes the place of the sentence on how to approve.
// After an approval it leaves out the design, which would push the difference off the screen. A plan that was
// only sent back is shown whole: an agent can send one back that no person has seen.
func GateAtPrompt(step view.Step) string {
	if delta := step.Gate.Delta; delta != nil && delta.SinceApproval {
		return Whole(step, gate(step, "The rest is as it was approved.", ""))
	}
	return Whole(step, gate(step, gatePlan(step), ""))
}

func howToApprove(step view.Step, otherWay string) string {
	return fmt.Sprintf(" To approve plan %s, %srun `%s` in your own terminal. For changes, just say what you want.",
		step.Digest, otherWay, step.Gate.Terminal)
}

func gate(step view.Step, plan, how string) string {
	g := step.Gate
	children := prose.Paragraphs(
		markdown.Bullets(lists.Map(g.Children, Writer{Item: step.ID}.child)),
		prose.Lines(
			prose.When(len(g.Order) > 1, "Order: "+prose.List(g.Order)+"."),
			prose.When(len(g.Critical) > 1, "Critical path: "+prose.Arrows(g.Critical)+"."),
			markdown.LabelledBullets("At the end, Prism also runs", lists.Strings(g.Checks)),
			markdown.LabelledBullets("To prepare a copy of the project, it runs", lists.Strings(g.Setup))),
		prose.Lines(g.Cautions.Sentences()...))
	return prose.Paragraphs(delta(g.Delta), plan,
		gateSection(g.Display.Children, children), gateSection("Approval request", g.Scope+how))
}

func gatePlan(step view.Step) string {
	g, w := step.Gate, Writer{Item: step.ID}
	criteria := "The acceptance criteria, which this covers too: " + markdown.Code("prism status "+step.ID+" --criteria")
	return prose.Paragraphs(
		prose.When(g.Display.Criteria, gateSection("Acceptance criteria", markdown.Quoted(g.Acceptance))),
		gateSection(g.Display.Design, prose.Paragraphs(w.abridged(g.Description), w.abridged(g.Design),
			prose.When(prose.Blank(g.Design), "There is no design."), prose.When(!g.Display.Criteria, criteria))))
}

func gateSection(heading, text string) string { return "### " + heading + "\n" + text }

func delta(d *view.Delta) string {
	if d == nil {
		return ""
	}
	differences := lists.Map(d.Differences, func(difference approval.Difference) string {
		return difference.Section + ", " + difference.Kind + ":\n" + markdown.Fenced("diff", difference.Lines)
	})
	return markdown.Section(d.Heading, cmp.Or(prose.Paragraphs(differences...), "Nothing: this is the same plan."))
}

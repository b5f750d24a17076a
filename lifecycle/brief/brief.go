// Package brief turns views into the words of a step. It decides nothing.
package brief

import (
	"cmp"
	"fmt"
	"strings"

	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/lifecycle/remedy"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Hosts cut a command's output at about 30 KB, so a brief abridges what could pass that, and says so.
const (
	inlineTextBytes = 6 << 10
	inlineDiffBytes = 14 << 10
	listedFiles     = 60
	// workerDiffFactor is how many times more diff a worker gets. Only its context is the limit.
	workerDiffFactor = 8
)

// Writer words the steps of one item for one reader.
type Writer struct {
	// Item is the ID of the item.
	Item string
	// ForWorker is set for a reader that runs no command of Prism's, and replies with the artifact.
	ForWorker bool
}

// Parts are the pieces of a brief that differ from one kind of step to another.
type Parts struct {
	// Lead comes before the step's instruction, and Context after it.
	Lead, Context string
	// Shape, if set, replaces the step's own shape of its artifact.
	Shape string
}

// Whole is a step's brief: what has just ended, a header, and the body.
func Whole(step view.Step, body string) string {
	header := fmt.Sprintf("# %s · %s · %s", step.ID, step.Label(), prose.OneLine(step.Title))
	return prose.Harmless(prose.Paragraphs(Ending(step.After), prose.When(step.State != view.Finished, header), body))
}

// Assignment is a step's instruction, what it needs to know, and the way to answer.
func (w Writer) Assignment(step workflow.Step, ticket string, parts Parts, learned []string) string {
	instruction, shape := step.Text()
	shape = cmp.Or(parts.Shape, shape)
	answer := markdown.Fenced("", remedy.Submit(ticket)+" <<'EOF'\n"+shape+"\nEOF")
	if w.ForWorker {
		answer = WorkerRule(step) + " When you are done, reply with the artifact alone, as JSON. These are its fields:\n\n" +
			markdown.Fenced("yaml", shape)
	}
	memory := markdown.BulletSection("Learned in this project", lists.Map(learned, prose.OneLine))
	return prose.Paragraphs(parts.Lead, instruction, parts.Context, memory, answer)
}

// WorkerRule tells a worker what it may do in a step.
func WorkerRule(step workflow.Step) string {
	if step.Edits() {
		return "Edit the files yourself. Leave `prism`, `bd` and the commit to Prism. " +
			"If a command is not permitted, go on without it."
	}
	return "Change no file, and leave `prism` and `bd` alone."
}

// Blocked is the body of a step that cannot go on, and the agent's instruction.
func Blocked(step view.Step) (body, instruction string) {
	body = "Blocked: " + strings.TrimSuffix(step.Blocker, ".") + ".\n\nNext: " + markdown.Code(step.Remedy)
	return body, "Tell the person, and stop."
}

// Running is the body of a step whose checks have not ended.
func Running(id string) string {
	return "Checks are running. Leave the files alone, and run " + markdown.Code(remedy.Next(id)) + "."
}

// Questions numbers what a person is asked.
func Questions(questions []string) Parts {
	var numbered []string
	for i, question := range questions {
		numbered = append(numbered, fmt.Sprintf("%d. %s", i+1, markdown.Hanging(question)))
	}
	return Parts{Context: prose.Lines(numbered...)}
}

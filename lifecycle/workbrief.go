package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/prose"
)

// Hosts cut a command's output at about 30 KB, so a brief abridges what could pass that, and says so.
const (
	inlineTextBytes = 6 << 10
	inlineDiffBytes = 14 << 10
	listedFiles     = 60
	// workerRoom is how many times more diff a worker gets. Only its context is the limit.
	workerRoom = 8
)

// abridged keeps the start and the end of a long text, where a design has its decisions and risks.
func (it *Item) abridged(text string) string {
	if len(text) <= inlineTextBytes || it.graph.roomy {
		return quoted(text)
	}
	return paragraphs(quoted(prose.Head(text, inlineTextBytes/2)),
		fmt.Sprintf("[%d KB left out here. `prism lifecycle plan %s` shows it whole.]", (len(text)-inlineTextBytes)>>10+1, it.ID),
		quoted(prose.Tail(text, inlineTextBytes/2)))
}

// descriptionParts cuts a description that Prism laid out into its summary, its list of requirements, and the rest.
func (it *Item) descriptionParts() (summary, statements, limits string) {
	const heading = "\n\n## Requirements\n"
	at := strings.LastIndex(it.Description, heading) // the summary is free text, and may have such a heading too
	if at < 0 {
		return it.Description, "", ""
	}
	statements, limits, more := strings.Cut(it.Description[at+len(heading):], "\n\n## ")
	return it.Description[:at], statements, when(more, "## "+limits)
}

// requirementsFor shows some requirements, each above its acceptance; for none, all of them after the summary.
// Only text that Prism laid out can be cut up: what a person wrote is shown whole.
func (it *Item) requirementsFor(ids []string) string {
	summary, listed, limits := it.descriptionParts()
	statements, criteria := strings.Split("\n"+listed, "\n- ")[1:], strings.Split(it.Acceptance, "\n\n")
	written, count := it.Record.Written, len(it.Record.Requirements)
	if textHash(it.Description) != written.Description || textHash(it.Acceptance) != written.Acceptance ||
		len(statements) != count || len(criteria) != count {
		return paragraphs(it.abridged(it.Description), it.abridged(it.Acceptance))
	}
	var shown []string
	for i, statement := range statements {
		if id := it.Record.Requirements[i]; len(ids) == 0 || slices.Contains(ids, id) {
			shown = append(shown, statement+strings.TrimPrefix(criteria[i], id))
		}
	}
	return it.abridged(paragraphs(when(len(ids) == 0, summary), lines(shown...), limits))
}

// taskContext is the current Task, with the requirements and the design behind it.
func (it *Item) taskContext() string {
	task := it.subject()
	return paragraphs(
		headed(fmt.Sprintf("Task %d of %d", len(it.Live())-len(it.openChildren())+1, len(it.Live())), task.card()),
		headed("Requirements", it.requirementsFor(task.Entry().Covers)),
		headed("Design", it.abridged(it.Design)),
		it.epicContext())
}

func (t *turn) workContext(it *Item) string {
	subject, notes := it.subject(), it.localNotes()
	var failure string
	if notes.FailedFor == it.round() {
		failure = headed("The last attempt", problemList(notes.Failure))
	}
	findings := headed("Findings to repair", bullets(lists.Map(subject.Record.Findings, Finding.String)))
	if subject == it {
		return paragraphs(findings, failure, headed("Requirements", it.requirementsFor(nil)), headed("Design", it.abridged(it.Design)),
			headed("Checks", bullets(lists.Map(it.Checks(), Check.String))), it.epicContext())
	}
	var begun string
	if !t.continuing && it.Record.Work != nil {
		begun = labelled("Already changed for this Task", someOf(t.facts.Changes(it.since()).Paths, 10))
	}
	return paragraphs(findings, failure, begun, it.taskContext())
}

func problemList(found []fault.Problem) string {
	return paragraphs(lists.Map(found, func(problem fault.Problem) string { return code(problem.Path) + " " + problem.Message })...)
}

// Package report turns an item's view into Markdown for a pull request. It decides nothing.
// Whatever people and agents wrote stays text there, and the whole fits in a pull request's description.
package report

import (
	"fmt"
	"strings"
	"time"

	"prism/approval"
	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

// Of is an item's plan, its proof and the size of its change.
func Of(v view.Item) string {
	summary, statements := v.Description, []record.Requirement(nil)
	if spec := v.Requirements.Spec; spec != nil {
		summary, statements = spec.Summary, spec.Requirements
	}
	sections := []section{
		{blocks: []string{"# " + line(v.Title)}},
		{blocks: []string{markdown.Text(excerpt(summary))}},
		{blocks: []string{state(v), approvalLine(v.Approval)}},
		bullets("Requirements", statements, func(r record.Requirement) string { return text(r.Statement()) }),
		trace(v),
		bullets("Checks of several lines", longChecks(v.Trace), func(row view.TraceRow) string {
			return line(row.Key) + ":" + command(row.Check)
		}),
		bullets("Checks for the whole "+record.Noun(v.Type), v.Checks, finalCheck),
		bullets("The project's checks that were skipped", v.Skips, func(skip record.Skip) string {
			return checkWith(skip.Check, line(skip.Reason))
		}),
		{heading: "Design", blocks: []string{markdown.Quotation(excerpt(v.Design))}},
		bullets("Reopened for", reopenings(v.History), text),
		bullets("Earlier commits", v.Earlier, stringerLine),
	}
	if v.Outcome != nil {
		sections = append(sections, verdict(v, *v.Outcome)...)
	}
	return fit(sections, "`prism lifecycle plan "+v.ID+"` and `prism dashboard` show it all.")
}

func state(v view.Item) string {
	state := "in progress, at " + string(v.Step.Step)
	switch {
	case v.Outcome != nil:
		state = "verified" + prose.When(v.Outcome.Commit.ID != "", ", commit "+line(record.ShortID(v.Outcome.Commit.ID))) +
			prose.When(len(v.Outcome.Beside) > 0, ", but checked only in the work tree")
	case v.State == view.Finished:
		state = string(v.Standing) + ", not verified"
	case v.State == view.Blocked && v.Story == "":
		state += ", and blocked: " + strings.TrimSuffix(line(prose.FirstLine(v.Blocker)), ".")
	}
	return fmt.Sprintf("- %s %s: %s.", record.Noun(v.Type), line(v.ID), state)
}

func approvalLine(grant *approval.Grant) string {
	if grant == nil {
		return "- No approval holds for this plan."
	}
	return fmt.Sprintf("- Plan `%s` approved by %s on %s (%s).", grant.Digest(), line(grant.By),
		grant.At.UTC().Format(time.DateOnly+" 15:04 UTC"), line(prose.Join(": ", string(grant.Channel), grant.Evidence)))
}

func trace(v view.Item) section {
	child := record.TypeTask
	if v.Type == record.TypeEpic {
		child = record.TypeStory
	}
	return section{
		heading: prose.When(v.Requirements.Spec == nil, "Requirements"),
		head:    markdown.TableHead([]string{"Requirement", record.Noun(child), "Check", "Result"}),
		blocks: lists.Map(v.Trace, func(row view.TraceRow) string {
			check := prose.Labelled("manual", line(row.Manual))
			switch {
			case child == record.TypeStory:
				check = markdown.Span(remedy.Report(row.ID))
			case strings.Contains(row.Check, "\n"):
				check = "see below"
			case row.Check != "":
				check = command(row.Check)
			}
			return markdown.TableRow([]string{line(row.Requirement), line(row.Key + " " + row.Title), check, line(row.Result)})
		}),
	}
}

// longChecks lists, once each, the checks that a table's cell would alter.
func longChecks(rows []view.TraceRow) []view.TraceRow {
	long := lists.Filter(rows, func(row view.TraceRow) bool { return strings.Contains(row.Check, "\n") })
	return lists.Unique(lists.Map(long, func(row view.TraceRow) view.TraceRow {
		return view.TraceRow{Key: row.Key, Check: row.Check}
	}))
}

func finalCheck(check view.FinalCheck) string { return checkWith(check.Run, string(check.Result)) }

func checkWith(run, remark string) string {
	if strings.Contains(run, "\n") {
		return remark + ":" + command(run)
	}
	return command(run) + ": " + remark
}

func reopenings(history []view.HistoryLine) (reasons []string) {
	for _, line := range history {
		if line.Event == workflow.OnReopen {
			reasons = append(reasons, line.Why)
		}
	}
	return reasons
}

func verdict(v view.Item, outcome record.Outcome) []section {
	unforeseen := lists.Set(outcome.Unforeseen)
	return []section{
		bullets("The verifier's evidence", outcome.Evidence, func(e record.Evidence) string {
			return text(e.ID + ": " + e.Text)
		}),
		bullets("Changes"+prose.When(len(v.Earlier) > 0, " since then"), outcome.Files, func(file record.FileStat) string {
			return line(file.String()) + prose.When(unforeseen[file.Path], ", not foreseen by the plan")
		}),
		bullets("Left out", outcome.LeftOut, stringerLine),
		bullets("Checked only in the work tree, beside", outcome.Beside, stringerLine),
		bullets("Faults that no test noticed", v.Unnoticed, func(f record.Fault) string {
			return markdown.Span(fmt.Sprintf("%s:%d", f.Path, f.Line)) + " " + markdown.Span(f.Before) +
				prose.When(f.After == "", " removed") + prose.When(f.After != "", " → "+markdown.Span(f.After))
		}),
		bullets("Minor findings", view.Remarks(v.Children), func(f record.Finding) string { return text(f.String()) }),
		bullets("Stories", v.Stories, stringerLine),
	}
}

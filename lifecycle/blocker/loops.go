package blocker

import (
	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
)

// TooManyQuestions is a step that keeps asking.
func TooManyQuestions(id string, rounds int, unanswered []string) *Blocker {
	return newBlocker(Exhausted, remedy.Retry(id),
		"%d rounds of questions have not settled the request. Unresolved:\n%s", rounds, markdown.Bullets(unanswered))
}

// TooManyReviews is a Task that reviews keep sending back.
func TooManyReviews(id, task string, rounds int, findings []record.Finding) *Blocker {
	return newBlocker(Exhausted, remedy.Retry(id),
		"%s has been sent back %d times. Open findings:\n%s", task, rounds, markdown.Bullets(lists.Strings(findings)))
}

// TooManyFailures is a Task or a repair whose checks keep failing.
func TooManyFailures(id, subject string, failures int) *Blocker {
	return newBlocker(Exhausted, remedy.Retry(id),
		"the checks for %s have failed %d times running. If the plan is at fault: `prism refine %s FEEDBACK`",
		subject, failures, id)
}

// GapInFinishedWork is an Epic whose validation blames Stories that are closed.
func GapInFinishedWork(id string, findings []record.Finding) *Blocker {
	return newBlocker(Exhausted, remedy.Retry(id),
		"validation found a gap in finished work:\n%s\nRepair a Story with `prism reopen STORY FEEDBACK`, "+
			"plan another with `prism refine %s FEEDBACK`, or validate again", markdown.Bullets(lists.Strings(findings)), id)
}

// KeepsBeingRejected is a commit that is refused for the same cause twice running, or too often.
func KeepsBeingRejected(id string, rejection record.Rejection, words string) *Blocker {
	const cause = "the commit has been refused again. %s\n%s"
	if rejection.Kind == record.NeedsLeftOut {
		return newBlocker(Exhausted, remedy.Retry(id), cause, words,
			"Include or commit what it lacks, or let the agent retry")
	}
	return newBlocker(Exhausted, remedy.Retry(id), cause, words,
		"Mend that and retry, or close the Story uncommitted: `"+remedy.Retry(id)+" --no-commit`")
}

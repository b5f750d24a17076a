package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/prose"
)

// Trailer is the git trailer that names a commit's Story.
const Trailer = "Prism-Story"

// checkFindings holds a verdict to its findings: a bad one needs some, and a good one none that matter.
func (s *submission) checkFindings(good, bad string) {
	material := slices.ContainsFunc(s.artifact.Findings, func(finding Finding) bool {
		return finding.Severity == "critical" || finding.Severity == "major"
	})
	switch verdict := s.artifact.Verdict; {
	case verdict == bad && len(s.artifact.Findings) == 0:
		s.found.Add("/findings", "is missing: %s needs at least one", bad)
	case verdict == good && material:
		s.found.Add("/verdict", "cannot be %s with a critical or major finding", good)
	}
}

func (s *submission) findings() string {
	return strings.Join(lists.Map(s.artifact.Findings, Finding.String), " ")
}

// failing refuses a good verdict unless the step's checks pass. It asks for another turn if they have yet to run.
func (s *submission) failing() *fault.Refusal {
	checks := s.it.dueChecks()
	if s.awaits(s.it, checks, Job{Fresh: s.At, Prove: s.it.unprovable() == ""}) {
		s.decision.Again = true
		return nil
	}
	if failed := s.failures(checks); len(failed) > 0 {
		return fault.Refuse(fault.CheckFailed, s.it.nextCommand(), "%s failed, so nothing was closed", prose.Count(len(failed), "check")).With(failed)
	}
	return nil
}

func (s *submission) review() *fault.Refusal {
	it := s.it
	if s.checkFindings(verdictAccept, verdictRepair); len(s.found) > 0 {
		return s.invalid()
	}
	event := OnReject
	if s.artifact.Verdict == verdictAccept {
		if refusal := s.failing(); refusal != nil || s.decision.Again {
			return refusal
		}
		event = OnAccept
	}
	it.teach(OnReject, lists.Map(s.artifact.Findings, Finding.String)...)
	review := s.transition(event, cmp.Or(s.findings(), s.artifact.Summary))
	if event == OnAccept {
		task := it.subject()
		s.finishTask(it, &review)
		task.Record.Completion.Remarks = s.artifact.Findings
	} else {
		task := s.endRound(it, &review, it.Flow.Names(Implementing)[0])
		task.Record.Rounds++
		task.Record.Findings, task.Record.Rejected = s.artifact.Findings, it.tree().ID
	}
	it.move("", review)
	return nil
}

func (s *submission) judge() *fault.Refusal {
	s.checkFindings(verdictPass, verdictGap)
	if s.artifact.Verdict == verdictGap {
		return s.bounce()
	}
	it := s.it
	evidence := s.evidence()
	if s.artifact.Gap != "" {
		s.found.Add("/gap", "goes with `verdict: gap`")
	}
	if len(s.found) > 0 {
		return s.invalid()
	}
	if refusal := s.failing(); refusal != nil || s.decision.Again {
		return refusal
	}
	outcome := &Outcome{Tree: it.tree().ID, Evidence: evidence, Passed: it.Checks()}
	outcome.Flaky = filter(outcome.Passed, func(check Check) bool {
		result, _ := s.facts.Result(check)
		return result.Flaky
	})
	if work := it.Record.Work; work != nil {
		if s.Committed == nil {
			s.decision.Commit, s.decision.Again = &CommitOrder{
				Item: it.ID, Message: cmp.Or(s.artifact.CommitMessage, it.Title), Since: work.Mark,
				Plan: it.Plan(), Grant: *it.Record.Approval, Results: slices.Concat(s.resultLines(outcome.Passed), it.taskLines()),
			}, true
			return nil
		}
		outcome.Commit = *s.Committed
		files := s.facts.Diff(work.Mark).Files
		outcome.Files, outcome.Unforeseen = lists.Map(files, func(file FileDiff) FileStat { return file.FileStat }), it.outsideScope(files)
		it.Record.Byproducts = append(it.Record.Byproducts, without(it.tree().Byproducts, it.byproducts())...)
	}
	it.Record.Outcome, it.Record.Repaired = outcome, nil
	s.lessons = append(s.lessons, Lesson{Item: it.ID, Event: OnAccept, Topic: it.topic()})
	it.release()
	it.move(Done, s.transition(OnAccept, cmp.Or(s.artifact.Summary, s.findings())))
	*it.localNotes() = Notes{}
	return nil
}

func (s *submission) evidence() []Evidence {
	ids := s.it.RequirementIDs()
	var evidence []Evidence
	var given []string
	for i, requirement := range s.artifact.Requirements {
		id := strings.ToUpper(requirement.ID)
		if id != "" && len(ids) > 0 && !slices.Contains(ids, id) {
			s.found.Add(fmt.Sprintf("/requirements/%d/id", i), "%s is not a requirement", id)
		}
		evidence, given = append(evidence, Evidence{ID: id, Text: requirement.Evidence}), append(given, id)
	}
	if missing := without(ids, given); len(missing) > 0 && s.artifact.Verdict == verdictPass {
		s.found.Add("/requirements", "has no evidence for %s", list(missing))
	}
	return evidence
}

// bounce returns to the earliest thing at fault. A gap in the work changes no plan, so it asks nobody.
func (s *submission) bounce() *fault.Refusal {
	it, artifact := s.it, s.artifact
	if artifact.Gap == "" {
		s.found.Add("/gap", "is missing: name the earliest thing at fault")
	}
	if len(s.found) > 0 {
		return s.invalid()
	}
	to, inPlan := it.Flow.placeOf(artifact.Gap)
	if inPlan {
		it.Record.Feedback = append(it.Record.Feedback, lists.Map(artifact.Findings, Finding.String)...)
	} else {
		to = it.Flow.Names(Repairing, Delivering)[0]
		it.Record.Findings, it.Record.Rejected = artifact.Findings, it.tree().ID
		it.markHere()
	}
	s.continuing = false
	it.teach(OnGap, lists.Map(artifact.Findings, Finding.String)...)
	it.move(to, s.transition(OnGap, s.findings()))
	return nil
}

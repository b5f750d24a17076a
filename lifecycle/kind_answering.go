package lifecycle

import (
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/lifecycle/artifact"
	"prism/lifecycle/blocker"
	"prism/lifecycle/brief"
	"prism/lifecycle/item"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
	"prism/lifecycle/workflow"
)

const answerBrief = "Put these questions to the person and wait. Never answer for them. " +
	`UNKNOWN is an answer, and no answer is an approval.
---
answers:
  - <their words, one entry for each question>`

// answering is the kind of the step at which a person answers a planner's questions.
type answering struct{}

func (answering) Traits() workflow.Traits { return workflow.Traits{By: workflow.Person} }

func (answering) schema(_ *workflow.Workflow, step workflow.Step) *artifact.Schema {
	return artifact.AnswersSchema(step)
}

func (answering) exhausted(it *item.Item) *blocker.Blocker {
	if item.Reached(it.Record.Rounds, it.Flow.Limits.Questions) {
		return blocker.TooManyQuestions(it.ID, it.Record.Rounds, it.Unanswered())
	}
	return nil
}

func (answering) advance(_ *decision, it *item.Item) position {
	return position{Item: it, state: view.Input}
}

func (answering) brief(_ *decision, it *item.Item, _ brief.Writer) brief.Parts {
	return brief.Questions(it.Unanswered())
}

func (answering) take(s *submission) *fault.Refusal {
	it, answers := s.it, s.artifact.Answers
	if refusal := s.invalid(s.artifact.CheckAnswers(len(it.Unanswered()))...); refusal != nil {
		return refusal
	}
	return s.fire(it, s.move(workflow.OnArtifact, ""), func(workflow.Rule) {
		for i := range it.Record.Questions {
			if question := &it.Record.Questions[i]; question.Answer == "" {
				if question.Answer = "See above."; len(answers) > 0 {
					question.Answer, answers = answers[0], answers[1:]
				}
			}
		}
	})
}

// ask takes the questions that a planner sent in place of a plan.
func ask(s *submission) *fault.Refusal {
	it, questions := s.it, s.artifact.Questions
	if refusal := s.invalid(s.artifact.Alone("questions", artifact.Artifact{Questions: questions})...); refusal != nil {
		return refusal
	}
	return s.fire(it, s.move(workflow.OnQuestion, prose.Count(len(questions), "question")), func(workflow.Rule) {
		for _, question := range questions {
			it.Record.Questions = append(it.Record.Questions, record.Question{Text: question})
		}
		it.Record.Asker = it.At
		it.Record.Rounds++
	})
}

package lifecycle

import (
	"prism/internal/fault"
	"prism/internal/prose"
)

func (s *submission) ask() *fault.Refusal {
	it, questions := s.it, s.artifact.Questions
	if s.alone("questions", Artifact{Questions: questions}); len(s.found) > 0 {
		return s.invalid()
	}
	for _, question := range questions {
		it.Record.Questions = append(it.Record.Questions, Question{Text: question})
	}
	it.Record.Asker = it.step
	it.Record.Rounds++
	it.move("", s.transition(OnQuestion, prose.Count(len(questions), "question")))
	return nil
}

func (it *Item) unanswered() []*Question {
	var open []*Question
	for i := range it.Record.Questions {
		if it.Record.Questions[i].Answer == "" {
			open = append(open, &it.Record.Questions[i])
		}
	}
	return open
}

func (s *submission) answer() *fault.Refusal {
	open, answers := s.it.unanswered(), s.artifact.Answers
	if len(answers) != len(open) && len(answers) != 1 && len(s.found) == 0 {
		s.found.Add("/answers", "has %s for %s: give one each, in order, or one for them all; UNKNOWN is an answer",
			prose.Count(len(answers), "answer"), prose.Count(len(open), "question"))
	}
	if len(s.found) > 0 {
		return s.invalid()
	}
	for i, question := range open {
		question.Answer = "See above."
		if i < len(answers) {
			question.Answer = answers[i]
		}
	}
	s.it.move(s.it.Record.Asker, s.transition(OnArtifact, ""))
	return nil
}

package artifact

import (
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/lifecycle/workflow"
)

// AnswersSchema is that of a person's answers.
func AnswersSchema(step workflow.Step) *Schema {
	answers := many("The person's answers, one for each question. UNKNOWN is an answer.", 1,
		&Schema{Type: "string", verbatim: true})
	return object(Properties{"answers": answers}, "answers").forStep(step)
}

// CheckAnswers holds the answers to the number of questions.
func (a *Artifact) CheckAnswers(questions int) (found fault.Problems) {
	if len(a.Answers) != questions && len(a.Answers) != 1 {
		found.Add("/answers", "has %s for %s: give one each, in order, or one for them all; UNKNOWN is an answer",
			prose.Count(len(a.Answers), "answer"), prose.Count(questions, "question"))
	}
	return found
}

// DecisionSchema is that of what a person said at the gate.
func DecisionSchema(step workflow.Step) *Schema {
	return object(Properties{
		"decision": oneOf("What the person said. approve is always refused.", DecisionRefine, "withhold", DecisionApprove),
		"feedback": text("The changes that the person asked for. Needed with refine."),
	}, "decision").forStep(step)
}

// CheckDecision asks a refinement for its feedback.
func (a *Artifact) CheckDecision() (found fault.Problems) {
	if a.Decision == DecisionRefine && a.Feedback == "" {
		found.Add("/feedback", "is missing: say what the person wants changed")
	}
	return found
}

package workcmd

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/cli/command"
	"prism/internal/dialogue"
)

func personTyping(keys string) (person *terminalPerson, stdout, stderr *strings.Builder) {
	stdout, stderr = &strings.Builder{}, &strings.Builder{}
	env := &command.Env{Out: stdout, Err: stderr}
	return newTerminalPerson(env, nil, strings.NewReader(keys), signing{}), stdout, stderr
}

func TestOnlyAClearYesApproves(t *testing.T) {
	for keys, want := range map[string]dialogue.Choice{
		"y\n":        dialogue.Approve,
		" YES \r\n":  dialogue.Approve,
		"r\n":        dialogue.Refine,
		"whole\n":    dialogue.ShowWhole,
		"yeah\nw\n":  dialogue.ShowWhole,
		"yes, but\n": dialogue.Leave,
		"\ny\n":      dialogue.Leave,
		"no\n":       dialogue.Leave,
		"":           dialogue.Leave,
	} {
		person, stdout, stderr := personTyping(keys)
		choice, err := person.Choose(t.Context(), "The plan.", "Approve?")
		require.NoError(t, err)
		assert.Equal(t, want, choice, "%q", keys)
		assert.Empty(t, stdout.String(), "a program reads stdout")
		assert.Contains(t, stderr.String(), "The plan.\n\nApprove? [y]es")
	}
}

func TestEnterIsAnAnswerAndTheEndOfInputIsNone(t *testing.T) {
	person, _, _ := personTyping(" CSV \n\n")
	for _, want := range []string{"CSV", "UNKNOWN", ""} {
		answer, err := person.Answer(t.Context(), "Which format?")
		require.NoError(t, err)
		assert.Equal(t, want, answer)
	}
}

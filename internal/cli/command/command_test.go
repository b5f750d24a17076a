package command

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
)

func TestEachKindOfErrorHasItsExitCode(t *testing.T) {
	refusal := &fault.Refusal{Code: fault.WrongStep, Message: "not now", Remedy: "prism status"}
	for name, test := range map[string]struct {
		err  error
		code int
		said string
	}{
		"success":           {nil, 0, ""},
		"a failure":         {errors.New("disk full"), 1, "disk full"},
		"a misuse":          {fault.Misuse("no such flag", "prism --help"), 2, "no such flag"},
		"a refusal":         {refusal, 3, "not now"},
		"a wrapped refusal": {fmt.Errorf("submit: %w", refusal), 3, "not now"},
		"a stop":            {errors.Join(nil, ExitCode(ExitStopped)), 4, ""},
		"an interrupt":      {ExitCode(ExitInterrupted), 130, ""},
	} {
		for _, asJSON := range []bool{false, true} {
			var stdout, stderr strings.Builder
			assert.Equal(t, test.code, (&Env{Out: &stdout, Err: &stderr, JSON: asJSON}).Exit(test.err), name)
			used, unused := stderr.String(), stdout.String()
			if asJSON {
				used, unused = unused, used
			}
			assert.Contains(t, used, test.said, name)
			assert.Equal(t, test.said == "", used == "", name)
			assert.Empty(t, unused, name)
		}
	}
}

func TestShowPrintsTextOrJSON(t *testing.T) {
	var stdout strings.Builder
	require.NoError(t, Show(&Env{Out: &stdout, JSON: true}, []string{"a<b"}, "text"))
	require.NoError(t, Show(&Env{Out: &stdout}, []string{"a<b"}, "text\n\n"))
	assert.Equal(t, "[\"a<b\"]\ntext\n", stdout.String())
}

func TestTextCannotControlTheTerminal(t *testing.T) {
	var stdout strings.Builder
	require.NoError(t, (&Env{}).Write(&stdout, "plan\x1b[2Jhidden"))
	assert.NotContains(t, stdout.String(), "\x1b")
	assert.Contains(t, stdout.String(), "hidden")
}

func TestOnlyALoneDashReadsStdin(t *testing.T) {
	for want, args := range map[string][]string{"from stdin": {"-"}, "a - b": {"a", "-", "b"}} {
		text, err := (&Env{In: strings.NewReader("from stdin\n")}).Words("request", args)
		require.NoError(t, err)
		assert.Equal(t, want, text)
	}
}

package term

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestColumnsAlignWithoutTrailingBlanks(t *testing.T) {
	rows := [][]string{{"ID", "TITLE", "NOTE"}, {"p-100", "Größe", ""}, {"p-2", "", "late"}}
	assert.Equal(t, "ID     TITLE  NOTE\np-100  Größe\np-2           late\n", Columns(rows))
	assert.Equal(t, Columns(rows), Table(rows, "None."))
	assert.Equal(t, "None.", Table(rows[:1], "None."))
}

func TestHighlightOnlyAddsColour(t *testing.T) {
	const text = "# Plan\n- a point\nCheck: `make`\n```diff\n+new\n-old\n# code\n```\nNo check covers it"
	assert.Equal(t, []string{
		"\x1b[1m# Plan\x1b[0m", "- a point", "\x1b[36mCheck: `make`\x1b[0m",
		"```diff", "\x1b[32m+new\x1b[0m", "\x1b[31m-old\x1b[0m", "# code", "```",
		"\x1b[33mNo check covers it\x1b[0m",
	}, strings.Split(Highlight(text), "\n"))
	assert.Equal(t, text, ansi.Strip(Highlight(text)))
}

func TestEveryLineOfAWrappedQuoteIsMarked(t *testing.T) {
	words := func(count int) string { return strings.TrimSpace(strings.Repeat("word ", count)) }
	redirection := "Check: echo > " + words(10)
	for name, test := range map[string]struct {
		width      int
		text, want string
	}{
		"a quote":           {40, "> " + words(10), "> " + words(7) + "\n> " + words(3)},
		"an indented quote": {40, "    > " + words(10), "    > " + words(7) + "\n    > " + words(3)},
		"a wide terminal":   {300, "> " + words(25), "> " + words(21) + "\n> " + words(4)},
		"a narrow terminal": {39, "> " + words(10), "> " + words(10)},
		"a command":         {40, redirection, redirection},
	} {
		assert.Equal(t, test.want, wrapQuotesAt(test.text, test.width), name)
	}
}

func TestAFileIsNoTerminal(t *testing.T) {
	file, err := os.Open(os.DevNull)
	require.NoError(t, err)
	defer file.Close()
	assert.False(t, IsTerminal(file))
	assert.False(t, IsTerminal(&strings.Builder{}))
	quote := "> " + strings.Repeat("word ", 50)
	assert.Equal(t, quote, WrapQuotes(quote, file))
}

func TestOnlyAYesConfirms(t *testing.T) {
	for keys, want := range map[string]bool{
		"y\n": true, " Yes \r\n": true, "yes": true,
		"": false, "\ny\n": false, "n\n": false, "yes please\n": false,
	} {
		var screen strings.Builder
		assert.Equal(t, want, Confirm(strings.NewReader(keys), &screen, "Go on?"), "%q", keys)
		assert.Equal(t, "Go on? [y/N] ", screen.String())
	}
}

func TestProgressWritesOnlyWhatChanges(t *testing.T) {
	var screen strings.Builder
	progress := NewProgress(&screen)
	progress.Clear()
	progress.Set("1s")
	progress.Set("1s")
	progress.Clear()
	progress.Clear()
	var none *Progress
	none.Set("unseen")
	none.Clear()
	assert.Equal(t, "\r\x1b[K\x1b[?7l1s\x1b[?7h\r\x1b[K", screen.String())
}

func TestKeyboardDropsTypeahead(t *testing.T) {
	in, keys, err := os.Pipe()
	require.NoError(t, err)
	defer in.Close()
	keyboard := NewKeyboard(in, nil)
	_, err = keys.WriteString("y\n")
	require.NoError(t, err)
	_, err = keyboard.Read(make([]byte, 1)) // so that the line has arrived, however busy the machine is
	require.NoError(t, err)

	keyboard.DiscardTypeahead()
	_, err = keys.WriteString("n\n")
	require.NoError(t, err)
	require.NoError(t, keys.Close())
	typed, err := io.ReadAll(keyboard)
	require.NoError(t, err)
	assert.Equal(t, "n\n", string(typed))
}

func TestAnInterruptEndsTheKeyboard(t *testing.T) {
	in, keys := io.Pipe()
	defer keys.Close()
	interrupted := make(chan struct{})
	close(interrupted)
	_, err := NewKeyboard(in, interrupted).Read(make([]byte, 1))
	assert.ErrorIs(t, err, io.EOF)
}

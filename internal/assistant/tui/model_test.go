package tui

import (
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"

	"prism/internal/assistant"
)

func busyModel(t *testing.T) *model {
	m := newModel(t.Context(), func(string) []assistant.Completion { return nil }, make(chan job, 9), new(atomic.Int64))
	m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	return m
}

func (m *model) typeSlowly(text string) {
	for _, r := range text {
		time.Sleep(100 * time.Millisecond)
		m.Update(tea.KeyPressMsg{Code: r, Text: string(r)})
	}
}

func TestTypingAheadAnswersNoQuestion(t *testing.T) {
	for draft, rest := range map[string]string{"then s": "ay yay", "": "a"} {
		synctest.Test(t, func(t *testing.T) {
			m, answer := busyModel(t), make(chan string, 1)
			m.typeSlowly(draft)
			m.Update(questionMsg{assistant.Question{Choices: []assistant.Choice{{Key: "y"}, {Key: "a"}}}, answer})
			m.typeSlowly(rest)
			assert.Empty(t, answer)
			time.Sleep(time.Second)
			m.typeSlowly("Y")
			assert.Equal(t, "y", <-answer)
			assert.True(t, strings.HasPrefix(m.input.Value(), draft))
		})
	}
}

func TestAnInterruptGivesQueuedMessagesBack(t *testing.T) {
	m := busyModel(t)
	m.Update(tea.PasteMsg{Content: "and then"})
	m.Update(tea.KeyPressMsg{Code: tea.KeyEnter})
	assert.Equal(t, []string{"and then"}, m.queued)
	m.Update(tea.KeyPressMsg{Code: tea.KeyEscape})
	m.Update(idleMsg{})
	assert.Nil(t, m.interrupt)
	assert.Equal(t, "and then", m.input.Value())
}

func TestWhatIsApprovedIsShownAsItIs(t *testing.T) {
	const command = "rm *.a *.b `x` [a](b) &#27; | c"
	for _, source := range []string{command, "````sh\n```\n" + command + "\n````"} {
		assert.Contains(t, ansi.Strip(strings.Join((&markdown{verbatim: true}).document(source, 200), "\n")), command)
	}
	assert.Equal(t, []string{`a \x1b]0;x\a \u202e &#27;`}, new(markdown).document("a \x1b]0;x\a \u202e &#27;", 80))
}

func TestSpans(t *testing.T) {
	for source, want := range map[string]string{
		"**a** *b* `c*d*` [e](f)":      bold.of("a") + " " + italic.of("b") + " " + cyan.of("c*d*") + " e" + faint.of(" (f)"),
		"`&#27;` [&#27;](&#27;) &#27;": cyan.of("&#27;") + " &#27;" + faint.of(" (&#27;)") + " &#27;",
		"2 * 3 * a_b_c [x] <b>":        "2 * 3 * a_b_c [x] <b>",
		"[x]: y":                       "[x]: y",
	} {
		assert.Equal(t, want, inline(source))
	}
}

func TestATableThatJustFitsIsAligned(t *testing.T) {
	assert.Equal(t, []string{bold.of("a     │ second"), "first │ b"},
		new(markdown).document("|a|second|\n|-|-|\n|first|b|", 14))
}

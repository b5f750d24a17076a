package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

const (
	longPaste = 1000
	// typingPause is how long after a keystroke the next one still belongs to the message, and answers no question.
	typingPause = 600 * time.Millisecond
	// readingTime is how long a question stands before a key answers it. An earlier one was meant for something else.
	readingTime = 250 * time.Millisecond
)

// paste stands a placeholder in for a text that is long, or that the input would change.
func (m *model) paste(msg tea.PasteMsg) tea.PasteMsg {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(msg.Content)
	if utf8.RuneCountInString(text) < longPaste && !strings.Contains(text, "\t") {
		return tea.PasteMsg{Content: text}
	}
	placeholder := fmt.Sprintf("[paste %d: %d characters]", len(m.pastes)/2+1, utf8.RuneCountInString(text))
	m.pastes = append(m.pastes, placeholder, text)
	return tea.PasteMsg{Content: placeholder}
}

func (m *model) edit(msg tea.Msg) (cmd tea.Cmd) {
	m.input, cmd = m.input.Update(msg)
	m.lastTyped = time.Now()
	m.suggest()
	return cmd
}

func (m *model) suggest() {
	if m.completions, m.chosen = nil, 0; !m.shell && m.question == nil {
		m.completions = m.complete(m.input.Value())
	}
}

func (m *model) answer(text string) {
	if m.question == nil {
		return
	}
	if m.question.answer <- text; len(m.question.Choices) == 0 {
		m.input.SetValue(m.draft)
	}
	m.question = nil
}

func (m *model) press(msg tea.KeyPressMsg) tea.Cmd {
	pressed, empty := msg.String(), m.input.Value() == ""
	if m.question != nil && len(m.question.Choices) > 0 && pressed != "esc" && pressed != "ctrl+c" {
		if msg.Text != "" && !empty && time.Since(m.lastTyped) < typingPause {
			return m.edit(msg)
		}
		for _, choice := range m.question.Choices {
			if strings.EqualFold(msg.Text, choice.Key) && time.Since(m.asked) >= readingTime {
				m.answer(choice.Key)
				break
			}
		}
		return nil
	}
	switch {
	case pressed == "esc" || pressed == "ctrl+c":
		return m.back(pressed == "ctrl+c")
	case pressed == "ctrl+d" && empty && m.interrupt == nil:
		return m.quit()
	case pressed == "ctrl+z":
		return tea.Suspend
	case pressed == "enter":
		return m.submit()
	case msg.Text == "!" && empty && m.question == nil:
		m.shell = true
	case pressed == "backspace" && empty:
		m.shell = false
	case pressed == "tab" && len(m.completions) > 0:
		m.input.SetValue(m.completions[m.chosen].Line + " ")
		m.suggest()
	case (pressed == "up" || pressed == "down") && m.browse(pressed == "up"):
	default:
		return m.edit(msg)
	}
	return nil
}

// back undoes the innermost thing that is going on. Ctrl-C goes further than Esc: it clears the input, and then quits.
func (m *model) back(further bool) tea.Cmd {
	switch {
	case m.question != nil && !further:
		m.answer("")
	case m.interrupt != nil:
		m.interrupt()
		if len(m.queued) > 0 { // they were written for a turn that went on
			m.input.SetValue(strings.TrimSpace(strings.Join(append(m.queued, m.input.Value()), "\n")))
			m.queued = nil
		}
	case m.shell || len(m.completions) > 0 && !further:
		m.shell, m.completions = false, nil
	case further && m.input.Value() != "":
		m.input.Reset()
		m.suggest()
	case further:
		return m.quit()
	}
	return nil
}

// browse moves through the completions or, at the input's edge, through earlier messages. It reports whether it did.
func (m *model) browse(up bool) bool {
	step := 1
	if up {
		step = -1
	}
	if count := len(m.completions); count > 0 {
		m.chosen = (m.chosen + step + count) % count
		return true
	}
	entries := slices.Concat(m.history, []string{""})
	wanted := m.recalled + step
	if m.input.Value() != entries[m.recalled] && m.input.Value() != "" || wanted < 0 || wanted >= len(entries) {
		return false
	}
	m.recalled = wanted
	m.input.SetValue(entries[wanted])
	return true
}

func (m *model) submit() tea.Cmd {
	typed := strings.TrimSpace(m.input.Value())
	if len(m.completions) > 0 && (!strings.Contains(typed, " ") && typed == m.input.Value() || m.chosen > 0) {
		typed = m.completions[m.chosen].Line
	}
	if m.question != nil && m.question.Secret {
		typed = m.input.Value() // its spaces count
	}
	line := strings.NewReplacer(m.pastes...).Replace(typed)
	m.input.Reset()
	m.completions = nil
	if m.question != nil {
		m.answer(line)
		return nil
	}
	if line == "" {
		return nil
	}
	if m.shell {
		typed, line, m.shell = "!"+typed, "!"+line, false
	}
	m.history, m.queued = append(m.history, typed), append(m.queued, line)
	m.recalled = len(m.history)
	return m.next()
}

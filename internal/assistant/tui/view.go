package tui

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"prism/internal/prose"
)

const shownCompletions = 8

// View has no line that spans the screen: a terminal that is made narrower would fold it, and leave half behind.
func (m *model) View() tea.View {
	if m.quitting || m.jobCount == 0 {
		return tea.NewView("")
	}
	lines := m.progress()
	inputAt := len(lines)
	hidesInput := m.question != nil && (len(m.question.Choices) > 0 || m.question.Secret)
	if !hidesInput {
		lines = append(append(lines, m.inputLines()...), m.menu()...)
	}
	lines = append(lines, m.statusLine())
	hidden := max(0, len(lines)-m.height)
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, int(m.width.Load())-1, "…")
	}
	view := tea.NewView(strings.Join(lines[hidden:], "\n"))
	if cursor := m.input.Cursor(); cursor != nil && !hidesInput {
		view.Cursor = tea.NewCursor(cursor.X+2, max(0, cursor.Y+inputAt-hidden))
	}
	return view
}

// progress is what stands above the input: a question, or the reply under way.
func (m *model) progress() (lines []string) {
	if question := m.question; question != nil {
		if question.Warning != "" {
			lines = append(lines, red.of(harmless(question.Warning)))
		}
		lines = append(lines, bold.of(yellow.of(question.Text)))
		for _, choice := range question.Choices {
			lines = append(lines, "  "+bold.of(choice.Key)+"  "+prose.Cell(choice.Label))
		}
		return lines
	}
	if m.interrupt == nil || m.jobCount == 1 {
		return nil
	}
	if m.live.text != "" {
		lines = strings.Split(m.live.text, "\n")
	}
	frames, elapsed := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), time.Since(m.started)
	activity := ansi.Truncate(cmp.Or(m.live.activity, "Working"), max(int(m.width.Load())-30, 10), "…")
	lines = append(lines, accent.of(string(frames[int(elapsed/tickEvery)%len(frames)]))+" "+activity+
		faint.of(fmt.Sprintf(" · %s · Esc interrupts", elapsed.Truncate(time.Second))))
	for _, waiting := range m.queued {
		lines = append(lines, faint.of("  next: "+prose.Cell(waiting)))
	}
	return lines
}

func (m *model) inputLines() []string {
	prompt, hint := accent.of("❯ "), "Ask for anything · / for commands · ! for the shell"
	if m.shell {
		prompt, hint = yellow.of("$ "), "A shell command · Esc goes back"
	}
	if m.interrupt != nil {
		hint = ""
	}
	if m.input.Value() == "" {
		return []string{prompt + faint.of(hint)}
	}
	lines := strings.Split(m.input.View(), "\n")
	for i, line := range lines {
		lines[i], prompt = prompt+strings.TrimRight(line, " "), "  "
	}
	return lines
}

func (m *model) menu() (lines []string) {
	first := max(0, m.chosen-shownCompletions+1)
	for i := first; i < min(len(m.completions), first+shownCompletions); i++ {
		name := fmt.Sprintf("  %-14s ", prose.Cell(m.completions[i].Line))
		if i == m.chosen {
			name = bold.of(accent.of("›" + name[1:]))
		}
		lines = append(lines, name+faint.of(prose.Cell(m.completions[i].Help)))
	}
	return lines
}

func (m *model) statusLine() string {
	status := m.status
	if status.Model == "" {
		return ""
	}
	line := fmt.Sprintf("%s · %s · %.1fk of %.0fk tokens", prose.Cell(status.Model),
		prose.Count(status.Turns, "turn"), float64(status.Tokens)/1000, float64(status.Window)/1000)
	if status.USD > 0 {
		line += fmt.Sprintf(" · $%.4f", status.USD)
	}
	if status.Mode != "" {
		return "  " + yellow.of(status.Mode) + faint.of(" · "+line)
	}
	return "  " + faint.of(line)
}

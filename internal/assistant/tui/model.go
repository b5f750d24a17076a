package tui

import (
	"context"
	"sync/atomic"
	"time"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"prism/internal/assistant"
)

const (
	inputLines = 10
	tickEvery  = 125 * time.Millisecond
)

// tickMsg moves the spinner of one job.
type tickMsg struct{ job int }

// model is the live part of the screen.
type model struct {
	jobs     chan<- job
	begin    func() (context.Context, context.CancelFunc)
	complete func(line string) []assistant.Completion
	width    *atomic.Int64
	height   int

	input textarea.Model
	// shell is set while the input is a command for the shell.
	shell       bool
	pastes      []string
	lastTyped   time.Time
	completions []assistant.Completion
	chosen      int
	history     []string
	recalled    int

	// interrupt is nil while there is no job.
	interrupt context.CancelFunc
	started   time.Time
	jobCount  int
	queued    []string
	live      liveMsg
	status    assistant.Status
	question  *questionMsg
	asked     time.Time
	// draft is the message that a question interrupted.
	draft    string
	quitting bool
}

func newModel(
	ctx context.Context, complete func(string) []assistant.Completion, jobs chan<- job, width *atomic.Int64,
) *model {
	input := textarea.New()
	input.Prompt, input.ShowLineNumbers, input.DynamicHeight = "", false, true
	input.MinHeight, input.MaxHeight, input.MaxContentHeight = 1, inputLines, 10_000
	input.KeyMap.InsertNewline = key.NewBinding(key.WithKeys("shift+enter", "alt+enter", "ctrl+j"))
	input.SetStyles(textarea.Styles{})
	input.SetVirtualCursor(false)
	input.SetHeight(1)
	input.Focus()
	return &model{
		jobs: jobs, complete: complete, width: width, input: input,
		begin: func() (context.Context, context.CancelFunc) { return context.WithCancel(ctx) },
	}
}

func (m *model) Init() tea.Cmd { return nil }

func (m *model) start(work func(context.Context, *assistant.Chat, assistant.UI) bool) tea.Cmd {
	ctx, cancel := m.begin()
	m.interrupt, m.started, m.live = cancel, time.Now(), liveMsg{}
	m.jobCount++
	m.jobs <- func(chat *assistant.Chat, ui assistant.UI) bool {
		defer cancel()
		return work(ctx, chat, ui)
	}
	return m.tick()
}

func (m *model) tick() tea.Cmd {
	msg := tickMsg{m.jobCount}
	return tea.Tick(tickEvery, func(time.Time) tea.Msg { return msg })
}

// next starts on the first message that waits, unless a job is running.
func (m *model) next() tea.Cmd {
	if m.interrupt != nil || len(m.queued) == 0 {
		return nil
	}
	line := m.queued[0]
	m.queued = m.queued[1:]
	return m.start(func(ctx context.Context, chat *assistant.Chat, _ assistant.UI) bool { return chat.Handle(ctx, line) })
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width.Store(int64(msg.Width))
		m.height = msg.Height
		m.input.SetWidth(max(msg.Width-3, 1))
		if m.jobCount == 0 { // only now is it known where lines end
			return m, m.start(func(ctx context.Context, chat *assistant.Chat, ui assistant.UI) bool {
				chat.Greet(ctx, ui)
				return true
			})
		}
	case tickMsg:
		if msg.job == m.jobCount && m.interrupt != nil {
			return m, m.tick()
		}
	case idleMsg:
		m.answer("")
		m.interrupt, m.live = nil, liveMsg{}
		return m, m.next()
	case quitMsg:
		return m, m.quit()
	case liveMsg:
		m.live = msg
	case assistant.Status:
		m.status = msg
	case questionMsg:
		if m.question, m.asked = &msg, time.Now(); len(msg.Choices) == 0 {
			m.draft = m.input.Value()
			m.input.Reset()
		}
	case tea.PasteMsg:
		return m, m.edit(m.paste(msg))
	case tea.KeyPressMsg:
		return m, m.press(msg)
	}
	return m, nil
}

func (m *model) quit() tea.Cmd {
	m.quitting = true
	return tea.Quit
}

// Package tui is the terminal interface of `prism chat`. What is finished goes to the terminal's own scrollback;
// only the last lines, with the input, are drawn again.
package tui

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"prism/internal/assistant"
	"prism/internal/assistant/tools"
	"prism/internal/prose"
)

const framesPerSecond = 30

// Run holds a chat on a terminal until the person leaves.
func Run(ctx context.Context, chat *assistant.Chat, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &screen{profile: colorprofile.Detect(out, os.Environ())}
	jobs := make(chan job, 1)
	program := tea.NewProgram(newModel(ctx, chat.Complete, jobs, &s.width),
		tea.WithInput(in), tea.WithOutput(out), tea.WithFPS(framesPerSecond))
	s.send = program.Send
	var conversation sync.WaitGroup
	conversation.Go(func() {
		for next := range jobs {
			if !next(chat, s) {
				s.send(quitMsg{})
				return
			}
			s.print("")
			s.send(idleMsg{})
		}
	})
	_, err := program.Run()
	cancel()
	close(jobs)
	conversation.Wait() // so that an interrupted turn is saved
	return err
}

// job is work for the conversation's goroutine. It reports whether the chat goes on.
type job func(*assistant.Chat, assistant.UI) bool

// What the screen tells the model.
type (
	idleMsg struct{}
	quitMsg struct{}
	// liveMsg is the unfinished line of a reply, and what is going on.
	liveMsg     struct{ text, activity string }
	questionMsg struct {
		assistant.Question
		answer chan<- string
	}
)

// screen turns the assistant's events into lines.
type screen struct {
	send    func(tea.Msg)
	width   atomic.Int64
	profile colorprofile.Profile

	mu    sync.Mutex
	reply markdown
	// partial and thought are the unfinished lines of the reply and of the reasoning.
	partial, thought string
	replying, blank  bool
	running          []string
}

func (s *screen) columns() int { return max(int(s.width.Load())-1, 20) }

// print adds lines to the scrollback, with never two blank ones in a row outside code.
func (s *screen) print(lines ...string) {
	var kept []string
	for _, line := range lines {
		if line != "" || !s.blank {
			kept = append(kept, cmp.Or(line, " "))
		}
		s.blank = line == ""
	}
	if len(kept) > 0 {
		var text strings.Builder
		// A strings.Builder takes everything.
		_, _ = (&colorprofile.Writer{Forward: &text, Profile: s.profile}).WriteString(strings.Join(kept, "\n"))
		s.send(tea.Println(text.String())())
	}
}

func (s *screen) live(activity string) {
	if len(s.running) > 0 {
		activity = s.running[len(s.running)-1]
	}
	text := ""
	if s.partial != "" {
		text = s.reply.render(harmless(s.partial), s.columns())
	} else if thought := strings.TrimSpace(s.thought); thought != "" {
		text = faint.of(italic.of(hangingIndent("", prose.Cell(thought), s.columns())))
	}
	s.send(liveMsg{text, activity})
}

// Show draws an event.
func (s *screen) Show(event assistant.Event) {
	const thoughtShown = 240
	s.mu.Lock()
	defer s.mu.Unlock()
	switch width := s.columns(); event.Kind {
	case assistant.Said:
		s.stream(event.Text)
		s.live("Writing")
	case assistant.Thought:
		s.thought = prose.Tail(s.thought+event.Text, thoughtShown)
		s.live("Thinking")
	case assistant.Replied:
		if s.replying {
			s.stream("\n")
			s.print(append(s.reply.flush(width), "")...)
		}
		s.reply, s.thought, s.replying = markdown{}, "", false
		s.live("")
	case assistant.Began:
		s.running = append(s.running, callName(event))
		s.live("")
	case assistant.Ended:
		if at := slices.Index(s.running, callName(event)); at >= 0 {
			s.running = slices.Delete(s.running, at, at+1)
		}
		s.print(toolLines(event, width)...)
		s.live("")
	case assistant.Typed:
		s.print("", hangingIndent(accent.of("❯ "), bold.of(harmless(abridge(event.Text, 6, 0))), width), "")
	case assistant.Document:
		s.print(new(markdown).document(event.Text, width)...)
	case assistant.Heading:
		s.print("", hangingIndent("", bold.of(accent.of(prose.Cell(event.Text))), width))
		s.live("")
	case assistant.Output:
		s.print(harmless(ansi.Strip(strings.TrimRight(event.Text, "\n"))))
	case assistant.Notice:
		s.print(faint.of(hangingIndent("", harmless(event.Text), width)))
	case assistant.Problem:
		s.print(hangingIndent(red.of("✗ "), harmless(strings.TrimSpace(event.Text)), width))
	case assistant.Busy:
		s.live(prose.Cell(event.Text))
	case assistant.Changed:
		s.send(event.Status)
	}
}

func (s *screen) stream(text string) {
	if !s.replying {
		if text = strings.TrimLeft(text, "\n"); text == "" {
			return
		}
		s.print("")
	}
	lines := strings.Split(s.partial+text, "\n")
	s.partial, s.thought, s.replying = lines[len(lines)-1], "", true
	if len(lines) > 1 {
		s.send(liveMsg{activity: "Writing"}) // or the line would stand twice for a moment
	}
	for _, line := range lines[:len(lines)-1] {
		s.print(s.reply.line(line, s.columns())...)
	}
}

func callName(event assistant.Event) string { return prose.Cell(event.Tool + " " + event.Subject) }

// abridge keeps a text's first and last lines.
func abridge(text string, first, last int) string {
	lines := strings.Split(strings.Trim(text, "\n"), "\n")
	if hidden := len(lines) - first - last; hidden > 1 {
		lines = slices.Concat(lines[:first], []string{fmt.Sprintf("… %d more lines", hidden)}, lines[len(lines)-last:])
	}
	return strings.Join(lines, "\n")
}

// toolLines says what a call did: a command's last lines, an edit's difference, or how much was read.
func toolLines(event assistant.Event, width int) []string {
	const diffShown = 30
	marker, result := green.of("● "), ansi.Strip(strings.TrimSpace(event.Text))
	if event.Failed {
		marker = red.of("● ")
	}
	if event.Agent != "" {
		marker = faint.of("  "+harmless(event.Agent)+" ") + marker
	}
	head := marker + bold.of(prose.Cell(event.Tool)) + " " + prose.Cell(event.Subject)
	if ranCommand := event.Tool == "Bash" || event.Tool == "Verify"; !event.Failed && (!ranCommand || event.Agent != "") {
		if count := strings.Count(result, "\n") + 1; count > 1 || event.Tool == "Read" {
			result = prose.Count(count, "line")
		}
		lines := []string{ansi.Truncate(head+faint.of(" · "+prose.Cell(result)), width, "…")}
		if event.Diff != "" {
			lines = append(lines, abridge(strings.Join(new(markdown).document(event.Diff, width), "\n"), diffShown, 0))
		}
		return lines
	}
	return []string{
		ansi.Truncate(head, width, "…"),
		faint.of(hangingIndent("  ", harmless(tools.Clip(abridge(result, 1, 5), 1000)), width)),
	}
}

// Ask shows the whole of what is asked in the scrollback, and waits for the answer.
func (s *screen) Ask(ctx context.Context, question assistant.Question) (string, error) {
	s.mu.Lock()
	s.print("")
	if question.Detail != "" {
		s.print(append((&markdown{verbatim: true}).document(question.Detail, s.columns()), "")...)
	}
	question.Text = harmless(question.Text)
	if ansi.StringWidth(question.Text) > s.columns() || strings.Contains(question.Text, "\n") {
		s.print(question.Text, "")
		question.Text = ansi.Truncate(prose.Cell(question.Text), s.columns()-2, "…?")
	}
	answer := make(chan string, 1)
	s.send(questionMsg{question, answer})
	s.mu.Unlock()
	select {
	case given := <-answer:
		if len(question.Choices) == 0 && given != "" && !question.Secret {
			s.Show(assistant.Event{Kind: assistant.Document, Text: question.Text})
			s.Show(assistant.Event{Kind: assistant.Typed, Text: given})
		}
		return given, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

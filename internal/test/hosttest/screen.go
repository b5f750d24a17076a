package hosttest

import (
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
)

const screenColumns, screenRows = 160, 60

// Screen is a program running in an emulated terminal.
type Screen struct {
	session  *Session
	keyboard io.Writer

	mu       sync.Mutex
	terminal *vt.Emulator
}

// Interactive opens the host's own screen.
func (s *Session) Interactive(args ...string) *Screen {
	s.t.Helper()
	return s.Terminal(s.Host.Name, slices.Concat(s.Host.interactive, args)...)
}

// Terminal runs a program in a terminal until the test ends.
func (s *Session) Terminal(name string, args ...string) *Screen {
	s.t.Helper()
	cmd := s.Command(name, args...)
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: screenColumns, Rows: screenRows})
	require.NoError(s.t, err)
	screen := &Screen{session: s, keyboard: tty, terminal: vt.NewEmulator(screenColumns, screenRows)}
	go func() { _, _ = io.Copy(screen, tty) }()
	go func() { _, _ = io.Copy(tty, screen.terminal) }() // the terminal's answers to the program's queries
	s.t.Cleanup(func() {
		_ = cmd.Wait() // the test's context has ended, which kills the program
		_ = tty.Close()
	})
	return screen
}

// Write draws the program's output.
func (s *Screen) Write(output []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.terminal.Write(output)
}

// String is the text on the screen.
func (s *Screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.terminal.String()
}

// Press sends raw keys.
func (s *Screen) Press(keys string) {
	s.session.t.Helper()
	_, err := io.WriteString(s.keyboard, keys)
	require.NoError(s.session.t, err)
}

// Await waits until text is on the screen.
func (s *Screen) Await(text string) {
	s.session.t.Helper()
	s.Until("the text "+text, func() bool { return strings.Contains(s.String(), text) })
}

// Choose answers a question, repeating the keys until it is gone: a host drops what is typed while it starts.
func (s *Screen) Choose(question, keys string) {
	s.session.t.Helper()
	s.Await(question)
	s.pressUntil(keys, "the answer to "+question, func() bool { return !strings.Contains(s.String(), question) })
}

// Until waits for a condition, and shows the screen if it never holds.
func (s *Screen) Until(what string, holds func() bool) {
	s.session.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.session.t.Fatalf("gave up waiting for %s; the screen:\n%s", what, s)
		}
	}
}

// Send types a message and presses Enter until the model hears of it. A host takes an Enter that follows fast
// typing as part of a paste, and ignores one on an empty line.
func (s *Screen) Send(message string) {
	s.session.t.Helper()
	heard := len(s.session.Model.Requests())
	s.Press(message)
	s.pressUntil("\r", "the model to receive "+message, func() bool { return len(s.session.Model.Requests()) > heard })
}

// Enter is Send for one of the host's own commands, which shows outcome when it is done.
func (s *Screen) Enter(command, outcome string) {
	s.session.t.Helper()
	s.Press(command)
	s.pressUntil("\r", "the text "+outcome, func() bool { return strings.Contains(s.String(), outcome) })
}

func (s *Screen) pressUntil(keys, what string, holds func() bool) {
	s.session.t.Helper()
	pressed := time.Now()
	s.Until(what, func() bool {
		if holds() {
			return true
		}
		if time.Since(pressed) > 400*time.Millisecond {
			s.Press(keys)
			pressed = time.Now()
		}
		return false
	})
}

package testkit

import (
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Screen is a Terminal as a person sees it, for a program that draws over what it has printed.
type Screen struct {
	*Terminal
	emulator *vt.Emulator
	drawn    int
}

// OnScreen starts prism on an emulated screen.
func OnScreen(p *Project, args ...string) *Screen {
	p.T.Helper()
	s := &Screen{Terminal: OnTerminal(p, args...)}
	rows, columns, err := pty.Getsize(s.File)
	require.NoError(p.T, err)
	s.emulator = vt.NewEmulator(columns, rows)
	go func() { _, _ = io.Copy(io.Discard, s.emulator) }() // a silent terminal, which answers no query
	return s
}

// Text is what is on the screen now.
func (s *Screen) Text() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_, _ = s.emulator.WriteString(s.shown.String()[s.drawn:])
	s.drawn = s.shown.Len()
	return strings.TrimSpace(s.emulator.String())
}

// See waits until the screen matches a regular expression, in which a dot matches a line end too.
func (s *Screen) See(expression string) string {
	s.project.T.Helper()
	shown := func(c *assert.CollectT) { assert.Regexp(c, "(?s)"+expression, s.Text()) }
	require.EventuallyWithT(s.project.T, shown, 2*time.Minute, 20*time.Millisecond)
	return s.Text()
}

// Resize changes the size of the window.
func (s *Screen) Resize(columns, rows uint16) {
	s.Text()
	s.emulator.Resize(int(columns), int(rows))
	require.NoError(s.project.T, pty.Setsize(s.File, &pty.Winsize{Cols: columns, Rows: rows}))
}

// Kill is kill -9.
func (s *Screen) Kill() {
	require.NoError(s.project.T, s.cmd.Process.Kill())
	s.Wait()
}

// Process is the running prism.
func (s *Screen) Process() *exec.Cmd { return s.cmd }

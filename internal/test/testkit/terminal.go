package testkit

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Terminal is prism running on a real pseudo-terminal.
type Terminal struct {
	project *Project
	cmd     *exec.Cmd
	// File is the side that a person holds.
	File *os.File

	mutex sync.Mutex
	shown strings.Builder
	seen  int
}

// OnTerminal starts prism on a terminal.
func OnTerminal(p *Project, args ...string) *Terminal {
	p.T.Helper()
	return ProgramOnTerminal(p, "prism", args...)
}

// ProgramOnTerminal starts any program on a terminal.
func ProgramOnTerminal(p *Project, name string, args ...string) *Terminal {
	p.T.Helper()
	t := &Terminal{project: p, cmd: p.With("TERM=xterm").Command(name, args...)}
	var err error
	t.File, err = pty.StartWithSize(t.cmd, &pty.Winsize{Rows: 40, Cols: 100})
	require.NoError(p.T, err)
	p.T.Cleanup(func() { _ = t.File.Close() })
	go func() {
		buffer := make([]byte, 4096)
		for err := error(nil); err == nil; {
			var n int
			n, err = t.File.Read(buffer)
			t.mutex.Lock()
			t.shown.Write(buffer[:n])
			t.mutex.Unlock()
		}
	}()
	return t
}

// Await waits for a text to appear, and returns what was shown since the last call, up to it.
func (t *Terminal) Await(text string) string {
	t.project.T.Helper()
	var fresh string
	require.EventuallyWithT(t.project.T, func(c *assert.CollectT) {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		fresh = t.shown.String()[t.seen:]
		assert.Contains(c, fresh, text)
	}, 2*time.Minute, 20*time.Millisecond)
	fresh = fresh[:strings.Index(fresh, text)+len(text)]
	t.seen += len(fresh)
	return fresh
}

// Type sends keys.
func (t *Terminal) Type(keys string) {
	t.project.T.Helper()
	_, err := t.File.WriteString(keys)
	require.NoError(t.project.T, err)
}

// Wait returns the exit code.
func (t *Terminal) Wait() int {
	_ = t.cmd.Wait()
	return t.cmd.ProcessState.ExitCode()
}

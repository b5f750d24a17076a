package term

import (
	"io"
	"time"
)

// Keyboard reads a terminal's lines, and ends at an interrupt.
type Keyboard struct {
	in          io.Reader
	interrupted <-chan struct{}
	// pending is a read that was begun and not waited for.
	pending chan []byte
	unread  []byte
}

// NewKeyboard reads in until interrupted is closed.
func NewKeyboard(in io.Reader, interrupted <-chan struct{}) *Keyboard {
	return &Keyboard{in: in, interrupted: interrupted}
}

func (k *Keyboard) Read(buffer []byte) (int, error) {
	if len(k.unread) == 0 {
		k.unread = k.line(nil)
	}
	if len(k.unread) == 0 {
		return 0, io.EOF
	}
	count := copy(buffer, k.unread)
	k.unread = k.unread[count:]
	return count, nil
}

// DiscardTypeahead drops what has been typed so far.
func (k *Keyboard) DiscardTypeahead() {
	const quiet = 50 * time.Millisecond
	for typed := true; typed; {
		typed = len(k.line(time.After(quiet))) > 0
	}
	k.unread = nil
}

// line is empty at the end of the input, an interrupt or the timeout.
func (k *Keyboard) line(timeout <-chan time.Time) []byte {
	if k.pending == nil {
		k.pending = make(chan []byte, 1)
		go func(typed chan<- []byte) {
			const longestLine = 4096
			line := make([]byte, longestLine)
			count, _ := k.in.Read(line)
			typed <- line[:count]
		}(k.pending)
	}
	select {
	case line := <-k.pending:
		k.pending = nil
		return line
	case <-k.interrupted:
	case <-timeout:
	}
	return nil
}

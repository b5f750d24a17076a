package term

import (
	"fmt"
	"io"
)

// Progress is one line on a terminal that says what a check or a worker is doing.
type Progress struct {
	out   io.Writer
	shown string
}

// NewProgress makes a line on a terminal. A nil one shows nothing.
func NewProgress(out io.Writer) *Progress { return &Progress{out: out} }

// Set replaces the line. Wrapping is off meanwhile, since only one row could be erased.
func (p *Progress) Set(line string) {
	if p != nil && line != p.shown {
		fmt.Fprint(p.out, "\r\x1b[K\x1b[?7l"+line+"\x1b[?7h")
		p.shown = line
	}
}

// Clear erases the line.
func (p *Progress) Clear() {
	if p != nil && p.shown != "" {
		fmt.Fprint(p.out, "\r\x1b[K")
		p.shown = ""
	}
}

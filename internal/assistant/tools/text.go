package tools

import (
	"fmt"
	"strings"
)

// Clip keeps the start and the end of a text that is longer than limit bytes.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return withOmission(text[:limit/2], len(text)-limit, text[len(text)-limit/2:])
}

func withOmission(head string, omitted int, tail string) string {
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", head, omitted, tail), "")
}

// headAndTail keeps the start and the end of an output of any length.
type headAndTail struct {
	each, total int
	head, tail  []byte
}

func (e *headAndTail) Write(output []byte) (int, error) {
	e.total += len(output)
	room := min(e.each-len(e.head), len(output))
	e.head, e.tail = append(e.head, output[:room]...), append(e.tail, output[room:]...)
	e.tail = e.tail[max(0, len(e.tail)-e.each):]
	return len(output), nil
}

func (e *headAndTail) String() string {
	if omitted := e.total - len(e.head) - len(e.tail); omitted > 0 {
		return withOmission(string(e.head), omitted, string(e.tail))
	}
	return strings.ToValidUTF8(string(e.head)+string(e.tail), "\uFFFD")
}

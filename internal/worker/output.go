package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"prism/internal/prose"
)

const (
	mostOutput = 64 << 20
	keptErrors = 16 << 10
	shownError = 600
)

var errTooMuchOutput = fmt.Errorf("it printed more than %d MiB", mostOutput>>20)

// lastLines is the last lines of a text, where programs say what went wrong.
func lastLines(text string) string {
	const mostLines = 3
	lines := strings.Split(strings.TrimSpace(text), "\n")
	text = strings.Join(lines[max(0, len(lines)-mostLines):], "\n")
	return prose.Tail(text, shownError)
}

// reportedFailure is a failure in the worker's own words.
func reportedFailure(message string) error {
	return errors.New(cmp.Or(lastLines(message), "it reported an error, and gave no reason"))
}

// cappedOutput keeps a program's output, and stops a program that floods it.
type cappedOutput struct {
	data []byte
	stop context.CancelCauseFunc
}

func (c *cappedOutput) Write(chunk []byte) (int, error) {
	if len(c.data)+len(chunk) > mostOutput {
		c.stop(errTooMuchOutput)
		return 0, errTooMuchOutput
	}
	c.data = append(c.data, chunk...)
	return len(chunk), nil
}

// tail keeps the end of what it is given.
type tail struct{ data []byte }

func (t *tail) Write(chunk []byte) (int, error) {
	t.data = append(t.data, chunk...)
	t.data = t.data[max(0, len(t.data)-keptErrors):]
	return len(chunk), nil
}

// events yields the JSON lines of an output, each with its type.
func events(output string) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		for line := range strings.Lines(output) {
			if event := gjson.Parse(line); event.IsObject() && !yield(event.Get("type").Str, event) {
				return
			}
		}
	}
}

// sum adds up the numbers at some paths.
func sum(value gjson.Result, paths ...string) (total int) {
	for _, path := range paths {
		total += int(value.Get(path).Int())
	}
	return total
}

package search

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// Mode says what Grep reports.
type Mode string

// The modes.
const (
	FilesWithMatches Mode = "files_with_matches"
	Content          Mode = "content"
	Count            Mode = "count"
)

const (
	largestFile = 64 << 20
	longestLine = 300
)

// Query is a search of files' contents.
type Query struct {
	Pattern *Pattern
	Mode    Mode
	// Context is how many lines to show around each match.
	Context int
	// Limit is the most lines to return.
	Limit int
	// Prefix goes before each file's name.
	Prefix string
}

// Grep searches files under a folder, and reports whether it stopped at the limit. It skips binary files and links.
func (q Query) Grep(ctx context.Context, folder string, files []string) (lines []string, limited bool, err error) {
	// Files are taken in order and always finished, so stopping early still gives the first results.
	results := make([][]string, len(files))
	var next, found atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			var content, scratch []byte
			for found.Load() <= int64(q.Limit) && ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= len(files) {
					return
				}
				content = readText(folder+"/"+files[i], content)
				if results[i] = q.report(files[i], content, &scratch); results[i] != nil {
					found.Add(int64(len(results[i])))
				}
			}
		})
	}
	workers.Wait()
	lines = slices.Concat(results...)
	return lines[:min(len(lines), q.Limit)], len(lines) > q.Limit, ctx.Err()
}

// readText fills a buffer with a text file, or leaves it empty. os.Open would more than double the system calls.
func readText(file string, buffer []byte) []byte {
	buffer = buffer[:0]
	descriptor, err := syscall.Open(file, openFlags, 0)
	if err != nil {
		return buffer
	}
	defer func() { _ = syscall.Close(descriptor) }()
	for len(buffer) < largestFile {
		buffer = slices.Grow(buffer, 64<<10)
		room := buffer[len(buffer):cap(buffer)]
		n, err := syscall.Read(descriptor, room)
		if err != nil || bytes.IndexByte(room[:n], 0) >= 0 {
			return buffer[:0]
		}
		if buffer = buffer[:len(buffer)+n]; n < len(room) {
			break
		}
	}
	return buffer
}

func (q Query) report(file string, content []byte, scratch *[]byte) []string {
	var starts []int
	for start := range q.Pattern.lines(content, scratch) {
		if starts = append(starts, start); q.Mode == FilesWithMatches || q.Mode == Content && len(starts) > q.Limit {
			break
		}
	}
	switch {
	case len(starts) == 0:
		return nil
	case q.Mode == Count:
		return []string{fmt.Sprintf("%s%s:%d", q.Prefix, file, len(starts))}
	case q.Mode == Content:
		return q.excerpts(q.Prefix+file, string(content), starts)
	}
	return []string{q.Prefix + file}
}

// excerpts prints matching lines and their context as grep does.
func (q Query) excerpts(file, content string, starts []int) (printed []string) {
	lines := strings.Split(strings.TrimSuffix(content, "\n"), "\n")
	var matches []int
	for i, offset := 0, 0; len(matches) < len(starts); i, offset = i+1, offset+len(lines[i])+1 {
		if offset == starts[len(matches)] {
			matches = append(matches, i)
		}
	}
	next := 0
	for _, match := range matches {
		for next = max(next, match-q.Context); next <= min(match+q.Context, len(lines)-1); next++ {
			separator := "-"
			if _, isMatch := slices.BinarySearch(matches, next); isMatch {
				separator = ":"
			}
			printed = append(printed, fmt.Sprintf("%s%s%d%s%.*s",
				file, separator, next+1, separator, longestLine, strings.TrimSuffix(lines[next], "\r")))
		}
	}
	return printed
}

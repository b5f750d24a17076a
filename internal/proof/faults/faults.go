// Package faults chooses small bugs to plant in changed lines, so that a check can be seen to notice them.
//
// It reads tokens, not syntax trees, so one table of operators serves every language. A fault that does not compile
// costs one run and counts for nothing. The package does no I/O.
package faults

import (
	"cmp"
	"slices"
	"strings"

	"prism/internal/lists"
	"prism/internal/prose"
)

// File is a source file as a change leaves it.
type File struct {
	Path string
	Text string
	// Changed are the numbers of the lines that the change wrote, from 1.
	Changed []int
}

// Fault is one small edit that breaks a line.
type Fault struct {
	Path string
	Line int
	// Before and After are the line without its indentation. After is empty where a statement is removed.
	Before, After string
	edit
}

// edit replaces the bytes from start to end.
type edit struct {
	kind       kind
	start, end int
	with       string
}

// Plant returns the file's text with the fault in it.
func (f Fault) Plant(text string) string { return text[:f.start] + f.with + text[f.end:] }

// Blunt reports whether almost any test of the line would notice the fault.
func (f Fault) Blunt() bool {
	return slices.Contains([]kind{neverTaken, removal, flip, result}, f.kind)
}

// Beyond these sizes, a line or a file is taken for data or minified code.
const longestLine, largestFile = 400, 512 << 10

var (
	generated  = prose.Pattern(`(?i)\A(?:.*\n){0,9}\W*(?:code generated .*do not edit|@generated|auto-?generated)`)
	thirdParty = prose.Pattern(`(?:^|/)(?:vendor|node_modules|third_party|dist)/|\.(?:d\.[cm]?ts|min\.js)$`)
)

// Covers reports whether faults can be planted in a file of this name.
func Covers(path string) bool { return languageOf(path) != nil && !thirdParty().MatchString(path) }

// Choose lists the faults for a change. Each line has its first before any has a second, and within such a round those
// likeliest to be worth a test come first. The same files give the same order.
func Choose(files []File) []Fault {
	type ranked struct {
		Fault
		round int
	}
	var all []ranked
	for _, file := range files {
		rounds := map[int]int{}
		for _, fault := range inFile(file) {
			all = append(all, ranked{fault, rounds[fault.Line]})
			rounds[fault.Line]++
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int {
		return cmp.Or(a.round-b.round, cmp.Compare(a.kind, b.kind), cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return lists.Map(all, func(r ranked) Fault { return r.Fault })
}

// inFile lists the faults of one file by kind.
func inFile(file File) []Fault {
	if !Covers(file.Path) || len(file.Text) > largestFile || generated().MatchString(file.Text) {
		return nil
	}
	src := read(file.Text, languageOf(file.Path))
	changed, lines := lists.Set(file.Changed), strings.Split(file.Text, "\n")
	var found []Fault
	for i, t := range src.tokens {
		if !changed[t.line] || t.spared || len(lines[t.line-1]) > longestLine {
			continue
		}
		for _, e := range src.editsAt(i) {
			fault := Fault{Path: file.Path, Line: t.line, Before: trim(lines[t.line-1]), edit: e}
			if e.kind != removal {
				fault.After = e.lineIn(file.Text)
			}
			found = append(found, fault)
		}
	}
	slices.SortStableFunc(found, func(a, b Fault) int { return cmp.Compare(a.kind, b.kind) })
	return found
}

// lineIn is the line on which the edit begins, once it is made.
func (e edit) lineIn(text string) string {
	rest, _, _ := strings.Cut(text[e.end:], "\n")
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:e.start], '\n')+1:e.start]+e.with+rest, "\n")
	return trim(line)
}

func trim(line string) string { return strings.TrimSpace(strings.TrimPrefix(line, byteOrderMark)) }

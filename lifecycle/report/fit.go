package report

import (
	"fmt"
	"strings"

	"prism/internal/lists"
	"prism/internal/markdown"
	"prism/internal/prose"
)

// MaxBytes keeps a report within the 65,536 characters that GitHub takes, with room for a few words of one's own.
const MaxBytes = 64_000

const (
	longestExcerpt = 6 << 10
	longestItem    = 2000
)

// section is a part of a report, of which the last blocks can be left out.
type section struct {
	heading string
	// head stands above the blocks, if there are any.
	head   string
	blocks []string
}

func bullets[T any](heading string, items []T, word func(T) string) section {
	return section{heading: heading, blocks: lists.Map(items, func(item T) string {
		return markdown.Bullets([]string{word(item)})
	})}
}

// fit lays the sections out within MaxBytes. The longest ones give way first, and each says what it lacks.
func fit(sections []section, whereTheRestIs string) string {
	layOut := func(room int) string {
		return prose.Paragraphs(lists.Map(sections, func(s section) string { return s.within(room, whereTheRestIs) })...)
	}
	room := MaxBytes
	report := layOut(room)
	for len(report) > MaxBytes {
		room = room * 9 / 10
		report = layOut(room)
	}
	return report
}

func (s section) within(room int, whereTheRestIs string) string {
	kept := 0
	for ; kept < len(s.blocks) && len(s.blocks[kept]) < room; kept++ {
		room -= len(s.blocks[kept]) + len("\n")
	}
	body := prose.Lines(s.blocks[:kept]...)
	if body != "" {
		body = prose.Lines(s.head, body)
	}
	if left := len(s.blocks) - kept; left > 0 {
		body = prose.Paragraphs(body, fmt.Sprintf("(%d more left out for length. %s)", left, whereTheRestIs))
	}
	if s.heading == "" {
		return body
	}
	return markdown.Section(s.heading, body)
}

// excerpt keeps the start and the end of a long text, where a design has its decisions and risks.
// Hidden characters are spelled out first, so that they count.
func excerpt(whole string) string {
	if whole = prose.Harmless(whole); len(whole) <= longestExcerpt {
		return whole
	}
	return prose.Paragraphs(prose.Head(whole, longestExcerpt/2),
		fmt.Sprintf("(%d KB left out for length. `prism lifecycle plan` shows it whole.)",
			(len(whole)-longestExcerpt)>>10+1),
		prose.Tail(whole, longestExcerpt/2))
}

func shortened(words string) string { return prose.Shorten(prose.Harmless(words), longestItem) }

func text(words string) string { return markdown.Text(shortened(words)) }

func line(words string) string { return markdown.Line(shortened(words)) }

func stringerLine[T fmt.Stringer](value T) string { return line(value.String()) }

// command shows a check exactly as it ran.
func command(run string) string {
	if run = prose.Harmless(run); strings.Contains(run, "\n") {
		return "\n" + markdown.Fenced("", run)
	}
	return markdown.Span(run)
}

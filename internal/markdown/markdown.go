// Package markdown lays text out as Markdown, and keeps what users wrote from being read as markup.
package markdown

import (
	"strings"

	"prism/internal/lists"
	"prism/internal/prose"
)

// Section is a text under a heading, or nothing if there is no text.
func Section(heading, text string) string {
	return prose.When(!prose.Blank(text), "## "+heading+"\n"+strings.TrimSpace(text))
}

// Bullets is a list.
func Bullets(items []string) string {
	return prose.Lines(lists.Map(items, func(item string) string { return "- " + Hanging(item) })...)
}

// BulletSection is a list under a heading, or nothing if it has no items.
func BulletSection(heading string, items []string) string { return Section(heading, Bullets(items)) }

// LabelledBullets is a list after a line that introduces it, or nothing if it has no items.
func LabelledBullets(label string, items []string) string {
	return prose.When(len(items) > 0, label+":\n"+Bullets(items))
}

// Hanging indents every line but the first, which keeps a text inside its list item.
func Hanging(text string) string { return strings.ReplaceAll(text, "\n", "\n  ") }

// Quoted sets somebody's words apart, so that they cannot pass for Prism's.
func Quoted(text string) string {
	var out []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		out = append(out, strings.TrimRight("> "+line, " \r\n"))
	}
	return strings.Join(out, "\n")
}

// Code shows text verbatim to someone who reads the Markdown as it is: in line if it can be, else as a block.
func Code(text string) string {
	if strings.ContainsAny(text, "`\n") {
		return "\n" + Fenced("", text)
	}
	return "`" + text + "`"
}

// Fenced puts text in a code block that nothing in the text can close.
func Fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

// Table lays out cells of Markdown. A cell stays in its cell, whatever it holds.
func Table(header []string, rows [][]string) string {
	return prose.Lines(TableHead(header), prose.Lines(lists.Map(rows, TableRow)...))
}

// TableHead is the first two lines of a table.
func TableHead(header []string) string {
	return TableRow(header) + "\n|" + strings.Repeat("---|", len(header))
}

// TableRow is one line of a table.
func TableRow(cells []string) string {
	escape := strings.NewReplacer("|", `\|`, "\r", " ", "\n", " ")
	return "| " + strings.Join(lists.Map(cells, escape.Replace), " | ") + " |"
}

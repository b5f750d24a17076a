package plugins

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// fragment is a piece of a Markdown page, with its line number.
type fragment struct {
	line int
	text string
}

// page is what the checks need of a Markdown file.
type page struct {
	// code holds code spans and the lines of code blocks. examples holds the latter alone.
	code, examples []fragment
	links          []fragment
	// diagrams holds the first line of each Mermaid block.
	diagrams []fragment
	anchors  map[string]bool
}

func parsePage(markdown string) page {
	source := []byte(strings.ReplaceAll(strings.TrimPrefix(markdown, "\uFEFF"), "\r\n", "\n"))
	at := func(offset int, text string) fragment {
		return fragment{1 + bytes.Count(source[:offset], []byte("\n")), strings.TrimSpace(text)}
	}
	p := page{anchors: map[string]bool{}}
	for _, node := range descendants(parser.New().Parse(source)) {
		switch node := node.(type) {
		case *ast.Heading:
			p.addAnchor(slug(plainText(node, source)))
		case *ast.Link:
			p.links = append(p.links, at(node.Pos(), node.Destination.Value(source)))
		case *ast.Image:
			p.links = append(p.links, at(node.Pos(), node.Destination.Value(source)))
		case *ast.CodeSpan:
			p.code = append(p.code, at(node.Pos(), node.Value.Value(source)))
		case *ast.CodeBlock:
			language, _ := node.Language(source)
			for _, segment := range node.Value.Segments() {
				line := at(segment.Start, segment.Str(source))
				if language == "mermaid" && line.text != "" {
					p.diagrams, language = append(p.diagrams, line), ""
				}
				p.code, p.examples = append(p.code, line), append(p.examples, line)
			}
		}
	}
	return p
}

func descendants(parent ast.Node) (nodes []ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		nodes = append(append(nodes, child), descendants(child)...)
	}
	return nodes
}

func plainText(parent ast.Node, source []byte) (text string) {
	for _, node := range descendants(parent) {
		switch node := node.(type) {
		case *ast.Text:
			text += node.Value.Value(source)
		case *ast.CodeSpan:
			text += node.Value.Value(source)
		}
	}
	return text
}

// addAnchor numbers the anchors of headings that repeat, as GitHub does.
func (p *page) addAnchor(name string) {
	anchor := name
	for n := 1; p.anchors[anchor]; n++ {
		anchor = fmt.Sprintf("%s-%d", name, n)
	}
	p.anchors[anchor] = true
}

// slug is the anchor that GitHub gives a heading.
func slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(heading))
}

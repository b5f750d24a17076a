package typed

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"prism/internal/prose"
)

// misreadings are the places where a document is valid, but says something other than its writer plainly meant.
type misreadings []error

func (m misreadings) Error() string { return errors.Join(m...).Error() }

// full reports that there are enough for one refusal.
func (m *misreadings) full() bool { return len(*m) >= 10 }

func (m *misreadings) add(line int, format string, args ...any) {
	if !m.full() {
		*m = append(*m, fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...)))
	}
}

// excerpt quotes what was typed for a message, with its backslashes as they are.
func excerpt(text string) string { return `"` + prose.Shorten(prose.OneLine(text), 60) + `"` }

var anchorAndTag = prose.Pattern(`^(?:(?:&[\w-]+|![^\s]*)\s*){1,2}`)

// checker looks for misreadings in YAML. It visits each node once, in the order of the text, and follows no alias.
type checker struct {
	source  source
	aliased map[*yaml.Node]bool
	found   misreadings
}

func newChecker(text string) *checker {
	return &checker{source: source{text: text, line: 1, column: 1}, aliased: map[*yaml.Node]bool{}}
}

func (c *checker) checkDocument(root *yaml.Node) {
	c.noteAliases(root)
	c.check(root, root, field{})
}

func (c *checker) noteAliases(node *yaml.Node) {
	if node.Kind == yaml.AliasNode {
		c.aliased[node.Alias] = true
	}
	for _, child := range node.Content {
		c.noteAliases(child)
	}
}

// check returns the node as it was typed, if it is a scalar with no misreading of its own.
func (c *checker) check(node, parent *yaml.Node, in field) (typed scalar, isSound bool) {
	if c.found.full() || node.Kind == yaml.AliasNode || !c.checkPrefix(node) {
		return scalar{}, false
	}
	switch node.Kind {
	case yaml.MappingNode:
		c.checkFields(node, in)
	case yaml.SequenceNode:
		c.checkList(node, parent, in)
	default:
		typed = c.source.scalar(node)
		problem := misreadScalar(typed, parent, in)
		if problem == "" {
			return typed, true
		}
		c.found.add(node.Line, "%s", problem)
	}
	return scalar{}, false
}

// checkPrefix catches a first word that YAML takes for its own. One turns `! grep old` into its opposite.
func (c *checker) checkPrefix(node *yaml.Node) bool {
	text := c.source.from(node)
	isTagged := strings.HasPrefix(text, "!") || node.Style&yaml.TaggedStyle != 0
	isTypeName := node.Style&yaml.TaggedStyle != 0 &&
		slices.Contains([]string{"!!str", "!!int", "!!float", "!!bool", "!!seq", "!!map"}, node.Tag)
	switch {
	case isTagged && !isTypeName:
		c.found.add(node.Line, "YAML reads %s as a tag, and drops it: %s", excerpt(firstWord(text)), quoteIt)
	case node.Anchor != "" && !c.aliased[node]:
		c.found.add(node.Line, "YAML reads %s as an anchor, and drops it: %s", excerpt("&"+node.Anchor), quoteIt)
	default:
		return true
	}
	return false
}

const quoteIt = "put the whole text in single quotes, or in a | block"

func (c *checker) checkFields(mapping *yaml.Node, in field) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0], pair[1]
		if key.Kind != yaml.ScalarNode {
			c.found.add(key.Line, "YAML reads a bracket, a brace or * here as the name of a field: %s", quoteIt)
			return
		}
		if !c.checkPrefix(key) {
			return
		}
		name := c.source.scalar(key)
		afterColon, hasColon := strings.CutPrefix(strings.TrimLeft(name.after, whitespace), ":")
		switch inner := in.child(key.Value); {
		case key.Tag == "!!merge":
			c.found.add(key.Line, "`<<` merges nothing here: write the fields out")
		case !hasColon:
			c.found.add(key.Line, "YAML reads %s as a field with no value, since a comma, a brace or ? is before it: %s",
				excerpt(key.Value), quoteIt)
			return
		case inner.holds == sentences && isHeadingAbove(value, key, afterColon):
			c.found.add(key.Line+1, "YAML reads the # line above the text as a comment, and drops it: use a | block")
		default:
			c.check(value, mapping, inner)
		}
	}
}

func (c *checker) checkList(list, parent *yaml.Node, in field) {
	inBrackets := list.Style&yaml.FlowStyle != 0
	if inBrackets && in.holds == commands && isShellTest(list, parent, in) {
		c.found.add(list.Line, "YAML reads the [ ] of this command as a list: write `test …`, or %s", quoteIt)
		return
	}
	var previous scalar
	for _, node := range list.Content {
		entry, isSound := c.check(node, list, in)
		switch {
		case !isSound:
		case node.Tag == "!!null" && node.Value != "":
			c.found.add(node.Line, "YAML reads %s as no value: quote it, or take the entry out", excerpt(node.Value))
		case inBrackets && previous.Node != nil && isSplit(previous, entry, in):
			c.found.add(node.Line, "YAML splits the text at the comma before %s: "+
				"drop the brackets, and give each entry a line of its own that starts with `- `", excerpt(entry.Value))
			return
		}
		previous = entry
	}
}

// misreadScalar says how YAML misreads a scalar and how to write it, or nothing.
func misreadScalar(s scalar, parent *yaml.Node, in field) string {
	if s.Style&yaml.DoubleQuotedStyle != 0 {
		if escape := misreadEscape(s.raw, in); escape != "" {
			return fmt.Sprintf("in double quotes YAML reads %s: %s", escape, keepBackslash)
		}
	}
	if s.Style&yaml.SingleQuotedStyle != 0 && in.holds == commands && strings.Contains(s.raw, "''") {
		if closer, open := in.endsInQuotes(s.Value); open && closer == '\'' && !strings.Contains(s.Value, "#") {
			return "in single quotes YAML reads '' as one quote: put the command in a | block"
		}
	}
	if lost := textLostAsComment(s, parent, in); lost != "" {
		return fmt.Sprintf("YAML reads %s as a comment, and drops it: %s. Before a real comment, put two spaces, "+
			"and one after the #", excerpt(lost), quoteIt)
	}
	if line := wronglyJoinedLine(s, in); line != "" {
		return fmt.Sprintf("YAML joins %s to the line above it: use a | block to keep the lines apart, "+
			"or write them as one line", excerpt(line))
	}
	if in.holds == commands && s.Style&yaml.FoldedStyle != 0 && indentedOption().MatchString(s.Value) {
		return "in a > block YAML does not join a line that is indented further: write the command on one line"
	}
	return ""
}

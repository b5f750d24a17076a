// Package typed reads YAML or JSON as people and agents type it.
//
// Every scalar stays text, so `no` and `1.10` mean what they say. It is the one
// place where artifacts and settings files become values.
package typed

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"

	"prism/internal/lists"
)

const (
	maxValues      = 200_000
	maxDepth       = 16
	maxRereadBytes = 8 << 20
)

// Value is nil, a string, a []Value or a map[string]Value.
type Value = any

// Text decodes bytes by their byte-order mark, as UTF-8 if they have none, and gives them LF line ends.
func Text(data []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 {
		return "", errors.New("it is not UTF-8 text: save it as UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)), nil
}

// Read parses one document, which may stand in a Markdown fence. An empty one is nil. Where the document's value
// differs from what its writer plainly meant, the error gives each line and the way to write it.
func Read(data []byte) (Value, error) {
	document, err := parse(data)
	if err != nil {
		return nil, err
	}
	if len(document.misreadings) > 0 {
		return nil, document.misreadings
	}
	return document.value, nil
}

// Slips takes an error of Read apart: it may tell of several lines.
func Slips(err error) []error {
	if found, several := errors.AsType[misreadings](err); several {
		return found
	}
	return []error{err}
}

// FieldNames lists a document's top fields in their one spelling, even if Read refuses what they hold.
// That tells an attempt at an artifact from prose.
func FieldNames(data []byte) []string {
	document, _ := parse(data) // what cannot be parsed has no fields
	fields, _ := document.value.(map[string]Value)
	return lists.Map(slices.Sorted(maps.Keys(fields)), Key)
}

type document struct {
	value       Value
	misreadings misreadings
}

func parse(data []byte) (document, error) {
	text, err := Text(data)
	if err != nil {
		return document{}, err
	}
	text = unfence(text)
	if json.Valid([]byte(text)) {
		return parseJSON(text) // YAML cannot read all of JSON's escapes
	}
	if line := commentInJSON(text); line > 0 {
		return document{}, fmt.Errorf("line %d: JSON has no // or /* */ comments: take this one out, and any others", line)
	}
	// Each slip costs another pass, so the passes are bounded by the text's size.
	for budget := maxRereadBytes; ; budget -= len(text) {
		parsed, err := parseYAML(text)
		slip, isSlip := errors.AsType[syntaxError](err)
		if !isSlip {
			return parsed, err
		}
		quoted, mended := slip.quoteIn(text)
		if !mended || budget < 0 {
			return document{}, slip.explain(text)
		}
		text = quoted
	}
}

func parseYAML(text string) (document, error) {
	budget, checker := valueBudget(maxValues), newChecker(text)
	var parsed document
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			parsed.misreadings = checker.found
			return parsed, nil
		} else if err != nil {
			return document{}, syntaxError(strings.TrimPrefix(err.Error(), "yaml: "))
		}
		value, err := fromYAML(node.Content[0], 0, &budget)
		switch {
		case err != nil:
			return document{}, err
		case value != nil && parsed.value != nil:
			return document{}, fmt.Errorf("line %d: a second document begins: remove the `---`", node.Line)
		case value != nil:
			parsed.value = value
			checker.checkDocument(node.Content[0])
		}
	}
}

// unfence blanks the lines of a surrounding fence, which keeps line numbers true.
func unfence(text string) string {
	trimmed := strings.TrimSpace(text)
	first, last := strings.Index(trimmed, "\n"), strings.LastIndex(trimmed, "\n")
	if first == last || !strings.HasPrefix(trimmed, "```") || strings.Trim(trimmed[last:], "` \n") != "" {
		return text
	}
	above, _, _ := strings.Cut(text, "```")
	return strings.Repeat("\n", strings.Count(above, "\n")) + trimmed[first:last+1]
}

// valueBudget bounds the work, whatever the aliases and the nesting.
type valueBudget int

func (b *valueBudget) spend(depth, size int) error {
	const bytesPerValue = 64
	if *b -= valueBudget(1 + size/bytesPerValue); *b < 0 {
		return fmt.Errorf("it expands to more than %d values", maxValues)
	}
	if depth > maxDepth {
		return fmt.Errorf("it is nested more than %d levels deep", maxDepth)
	}
	return nil
}

func fromYAML(node *yaml.Node, depth int, budget *valueBudget) (Value, error) {
	if err := budget.spend(depth, len(node.Value)); err != nil {
		return nil, err
	}
	switch node.Kind {
	case yaml.AliasNode:
		return fromYAML(node.Alias, depth+1, budget)
	case yaml.SequenceNode:
		values := make([]Value, len(node.Content))
		for i, child := range node.Content {
			var err error
			if values[i], err = fromYAML(child, depth+1, budget); err != nil {
				return nil, err
			}
		}
		return values, nil
	case yaml.MappingNode:
		fields := make(map[string]Value, len(node.Content)/2)
		for i := 0; i < len(node.Content); i += 2 {
			key := node.Content[i]
			if _, repeated := fields[key.Value]; repeated {
				return nil, fmt.Errorf("line %d: %q appears twice", key.Line, key.Value)
			}
			var err error
			if fields[key.Value], err = fromYAML(node.Content[i+1], depth+1, budget); err != nil {
				return nil, err
			}
		}
		return fields, nil
	default:
		if node.Tag == "!!null" && node.Anchor == "" {
			return nil, nil
		}
		return node.Value, nil
	}
}

// Key is a field's name in its one spelling: `Done When` and `done-when` are `done_when`.
func Key(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), " ", "_"), "-", "_")
}

// Fields reads a document of `key: value` lines, which may be empty.
func Fields(data []byte) (map[string]Value, error) {
	document, err := Read(data)
	fields, isMap := document.(map[string]Value)
	if err == nil && document != nil && !isMap {
		err = errors.New("expected lines of the form `key: value`")
	}
	return fields, err
}

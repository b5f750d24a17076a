package secret

import (
	"slices"
	"strings"

	"prism/internal/prose"
)

// nested returns the lines below a key that are indented further than it, each without its indentation.
func nested(key finding) (lines []finding) {
	keyLine := key.text[linesAround(key.text, key.end-1, 0)[0]:key.end]
	depth, at := len(keyLine)-len(strings.TrimLeft(keyLine, " \t-")), key.end
	for line := range strings.Lines(key.text[key.end:]) {
		indent, length := len(line)-len(strings.TrimLeft(line, " \t")), len(strings.TrimSpace(line))
		if length > 0 && indent <= depth {
			break
		} else if length > 0 {
			lines = append(lines, finding{key.text, key.lead, at + indent, at + indent + length})
		}
		at += len(line)
	}
	return lines
}

var oneWord = prose.Pattern(`^[^\s#$\[{-][^\s(]*[^\s:]$`)

// blockLines are the text below a key. Without | or >, only a lone word is text: more is a mapping, or code.
func blockLines(key finding) []finding {
	lines := nested(key)
	if strings.HasSuffix(strings.TrimSpace(key.value()), ":") {
		isWord := len(lines) == 1 && oneWord().MatchString(lines[0].value())
		if !isWord || slices.Contains([]string{"pass", "return", "continue", "break", "raise"}, lines[0].value()) {
			return nil
		}
	}
	return lines
}

var (
	secretKind = prose.Pattern(`\bkind"?: *["']?Secret\b`)
	entry      = prose.Pattern(`^["']?[\w.-]+["']?:(?: +[|>][+-]?$| +|$)`)
	jsonValue  = prose.Pattern(`":\s*"((?:[^"\\]|\\.)+)"`)
)

// secretData are the values of a Kubernetes Secret, whatever their names.
func secretData(data finding) (values []finding) {
	start := strings.LastIndex(data.text[:data.start], "\n---") + 1
	rest, _, _ := strings.Cut(data.text[data.start:], "\n---")
	if !secretKind().MatchString(data.text[start : data.start+len(rest)]) {
		return nil
	}
	if strings.HasSuffix(data.before(), "{") {
		for _, match := range jsonValue().FindAllStringSubmatchIndex(data.value(), -1) {
			values = append(values, data.part(match[2], match[3]))
		}
		return values
	}
	for _, line := range nested(data) {
		line.start += len(entry().FindString(line.value()))
		if text := strings.TrimLeft(line.value(), `"'`); text != "" && !strings.ContainsAny(text[:1], "#${") {
			values = append(values, line)
		}
	}
	return values
}

package memory

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"prism/internal/typed"
)

// FrontMatter splits a Markdown file into its `key: value` pairs and the rest. A value is all that follows
// the first colon, so it need not be valid YAML; an indented line continues it.
func FrontMatter(data []byte) (fields map[string]string, body string, err error) {
	text, err := typed.Text(data)
	if err != nil {
		return nil, "", err
	}
	lines, body, err := typed.FrontMatter(text)
	if err != nil || lines == nil {
		return nil, "", errors.New("it must begin with `key: value` lines between two lines of ---")
	}
	fields, key := map[string]string{}, ""
	for _, line := range lines {
		name, value, isPair := strings.Cut(line, ":")
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "" || trimmed[0] == '#':
		case key != "" && (trimmed[0] == '-' || indent(line) > indent(lines[0])):
			fields[key] = strings.TrimSpace(strings.TrimLeft(fields[key], "|>-") + " " + trimmed)
		case !isPair:
			return nil, "", fmt.Errorf("%q is not of the form `key: value`", trimmed)
		default:
			key = typed.Key(name)
			fields[key] = strings.TrimSpace(value)
		}
	}
	for key, value := range fields {
		fields[key] = unquoted(value)
	}
	return fields, body, nil
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func unquoted(value string) string {
	if len(value) < 2 || value[0] != value[len(value)-1] || value[0] != '"' && value[0] != '\'' {
		return value
	}
	if exact, err := strconv.Unquote(value); err == nil {
		return exact
	}
	return value[1 : len(value)-1]
}

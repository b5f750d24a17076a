package artifact

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"prism/approval"
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/typed"
)

// tidier collects the problems that tidying finds.
type tidier struct{ found, overlong fault.Problems }

var placeholder = prose.Pattern(`(?is)^(?:[\s.…?_*-]*|<[^<>]*>|` +
	`[\[(]?(?:todo|tbd|tbc|fixme|xxx+|placeholder)[\])]?\.?|(?:todo|tbd|fixme):.*|lorem ipsum.*)$`)

// tidy turns the forms that people and agents type into the one that the schema describes,
// and reports text that says nothing.
func (t *tidier) tidy(s *Schema, value typed.Value, path string) typed.Value {
	values, isList := value.([]typed.Value)
	if s.Type == "array" && !isList {
		values, isList = []typed.Value{value}, true
	}
	if s.MaxItems > 0 && len(values) > s.MaxItems {
		t.overlong.Add(path, "has %d entries, and %d is the limit: split the work", len(values), s.MaxItems)
		return value
	}
	if isList && s.Items != nil {
		tidied := make([]typed.Value, len(values))
		for i, each := range values {
			tidied[i] = t.tidy(s.Items, each, fmt.Sprintf("%s/%d", path, i))
		}
		return tidied
	}
	switch value := value.(type) {
	case map[string]typed.Value:
		if text, isText := asQuestion(value); s.question && isText {
			return t.tidy(s, text, path)
		}
		return t.tidyFields(s, value, path)
	case string:
		value = approval.Normalize(value)
		switch {
		case s.Enum != nil:
			return typed.Key(value)
		case strings.ContainsRune(value, 0):
			t.found.Add(path, "holds a NUL character")
		case value == "":
			t.found.Add(path, "is blank")
		case !s.verbatim && placeholder().MatchString(value):
			t.found.Add(path, "%q is a placeholder: write the real text", prose.Shorten(value, 40))
		}
		return value
	default:
		return value
	}
}

// asQuestion joins fields of text into one text, with the question itself first.
func asQuestion(fields map[string]typed.Value) (string, bool) {
	var question, rest []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		text, isText := fields[key].(string)
		switch {
		case !isText:
			return "", false
		case slices.Contains([]string{"question", "text", "q"}, typed.Key(key)):
			question = append(question, text)
		default:
			rest = append(rest, key+": "+text)
		}
	}
	return prose.Lines(append(question, rest...)...), true
}

func (t *tidier) tidyFields(s *Schema, fields map[string]typed.Value, path string) typed.Value {
	tidied := make(map[string]typed.Value, len(fields))
	for _, spelling := range slices.Sorted(maps.Keys(fields)) {
		key, value := typed.Key(spelling), fields[spelling]
		property := s.Properties[key]
		if _, repeated := tidied[key]; repeated {
			t.found.Add(path+"/"+key, "appears twice")
		}
		switch {
		case property == nil:
			tidied[spelling] = value
		case value == nil || s.optional(key) && isEmpty(value, property):
			// As good as left out.
		default:
			tidied[key] = t.tidy(property, value, path+"/"+key)
		}
	}
	return tidied
}

func (s *Schema) optional(key string) bool {
	return !slices.Contains(s.Required, key) && (s.Else == nil || !slices.Contains(s.Else.Required, key))
}

// isEmpty spots `risk: ""` and `questions: []`. An empty list that the schema allows has a meaning.
func isEmpty(value typed.Value, schema *Schema) bool {
	values, isList := value.([]typed.Value)
	return value == "" || isList && len(values) == 0 && schema.MinItems > 0
}

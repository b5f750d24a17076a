package lifecycle

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"prism/approval"
	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/typed"
)

// document is an artifact as it was sent, before any step's schema is applied.
type document struct {
	value typed.Value
	err   error
}

func readDocument(data []byte) document {
	if len(data) > MaxArtifactBytes {
		return document{err: fmt.Errorf("it is larger than %d MiB", MaxArtifactBytes>>20)}
	}
	value, err := typed.Read(data)
	if err == nil && value == nil {
		err = errors.New("it is empty: send YAML or JSON on stdin, or name a file")
	}
	return document{value, err}
}

// parse applies a schema. The artifact holds whatever could be read, so that further rules can add
// their problems to the same refusal. It is nil if nothing could.
func (d document) parse(schema *Schema) (*Artifact, fault.Problems) {
	var found fault.Problems
	if d.err != nil {
		found.Add("", "%v", d.err)
		return nil, found
	}
	value := schema.tidy(d.value, "", &found)
	if _, isObject := value.(map[string]typed.Value); !isObject {
		found.Add("", "expected fields such as `summary: …`, not prose or a list")
		return nil, found
	}
	if i := slices.IndexFunc(found, func(problem fault.Problem) bool { return strings.HasSuffix(problem.Message, overlong) }); i >= 0 {
		return nil, found[i : i+1] // the further rules take time that grows faster than a list does
	}
	found = append(found, schema.violations(value)...)
	var artifact Artifact
	_ = json.Unmarshal(encode(value), &artifact) // a value of the wrong type is among the violations
	return &artifact, found
}

const overlong = "is the limit: split the work"

var placeholder = prose.Pattern(`(?is)^(?:[\s.…?_*-]*|<[^<>]*>|[\[(]?(?:todo|tbd|tbc|fixme|xxx+|placeholder)[\])]?\.?|(?:todo|tbd|fixme):.*|lorem ipsum.*)$`)

// tidy turns the forms that people and agents type into the one that the schema describes,
// and reports text that says nothing.
func (s *Schema) tidy(value typed.Value, path string, found *fault.Problems) typed.Value {
	values, isList := value.([]typed.Value)
	if s.Type == "array" && !isList {
		values, isList = []typed.Value{value}, true
	}
	if s.MaxItems > 0 && len(values) > s.MaxItems {
		found.Add(path, "has %d entries, and %d %s", len(values), s.MaxItems, overlong)
		return value
	}
	if isList && s.Items != nil {
		tidied := make([]typed.Value, len(values))
		for i, each := range values {
			tidied[i] = s.Items.tidy(each, fmt.Sprintf("%s/%d", path, i), found)
		}
		return tidied
	}
	switch value := value.(type) {
	case map[string]typed.Value:
		if text, isText := asQuestion(value); s.question && isText {
			return s.tidy(text, path, found)
		}
		return s.tidyFields(value, path, found)
	case string:
		value = approval.Normalize(value)
		switch {
		case s.Enum != nil:
			return typed.Key(value)
		case strings.ContainsRune(value, 0):
			found.Add(path, "holds a NUL character")
		case value == "":
			found.Add(path, "is blank")
		case !s.verbatim && placeholder().MatchString(value):
			found.Add(path, "%q is a placeholder: write the real text", prose.Shorten(value, 40))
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
	return lines(append(question, rest...)...), true
}

func (s *Schema) tidyFields(fields map[string]typed.Value, path string, found *fault.Problems) typed.Value {
	tidied := make(map[string]typed.Value, len(fields))
	for _, spelling := range slices.Sorted(maps.Keys(fields)) {
		key, value := typed.Key(spelling), fields[spelling]
		property := s.Properties[key]
		if _, repeated := tidied[key]; repeated {
			found.Add(path+"/"+key, "appears twice")
		}
		switch {
		case property == nil:
			tidied[spelling] = value
		case value == nil || s.optional(key) && isEmpty(value, property):
			// As good as left out.
		default:
			tidied[key] = property.tidy(value, path+"/"+key, found)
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

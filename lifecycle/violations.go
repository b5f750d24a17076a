package lifecycle

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/typed"
)

func (s *Schema) violations(value typed.Value) fault.Problems {
	const location = "urn:prism:artifact"
	var found fault.Problems
	compiler := jsonschema.NewCompiler()
	source, err := jsonschema.UnmarshalJSON(bytes.NewReader(encode(s)))
	if err == nil {
		err = compiler.AddResource(location, source)
	}
	if err != nil {
		panic(err) // the schemas are constants, and a test compiles each
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](compiler.MustCompile(location).Validate(value)); ok {
		s.explain(invalid, &found)
	}
	slices.SortStableFunc(found, func(a, b fault.Problem) int { return strings.Compare(a.Path, b.Path) })
	return found
}

// explain words a violation for the agent that has to mend it.
func (s *Schema) explain(violation *jsonschema.ValidationError, found *fault.Problems) {
	for _, cause := range violation.Causes {
		s.explain(cause, found)
	}
	if len(violation.Causes) > 0 {
		return
	}
	path, here := "", s
	for _, step := range violation.InstanceLocation {
		path += "/" + step
		if here.Items != nil {
			here = here.Items
		} else {
			here = here.Properties[step]
		}
	}
	switch broken := violation.ErrorKind.(type) {
	case *kind.Required:
		for _, field := range broken.Missing {
			found.Add(path+"/"+field, "is missing")
		}
	case *kind.AdditionalProperties:
		for _, field := range broken.Properties {
			found.Add(path+"/"+field, "is not a field here; the fields are %s", list(slices.Sorted(maps.Keys(here.Properties))))
		}
	case *kind.Type:
		if here.Type == "object" {
			found.Add(path, "must have the fields %s", list(here.Required))
		} else {
			found.Add(path, `must be text; if it holds ": " or starts with a bracket, quote it`)
		}
	case *kind.Enum:
		found.Add(path, "must be one of %s", list(here.Enum))
	case *kind.Pattern:
		found.Add(path, "%q must be one name of letters, digits, dots and dashes", prose.Shorten(broken.Got, 40))
	case *kind.MinItems:
		found.Add(path, "is empty")
	default:
		found.Add(path, "%s", broken.LocalizedString(message.NewPrinter(language.English)))
	}
}

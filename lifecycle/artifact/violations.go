package artifact

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/internal/typed"
)

// compiled holds each schema that has been used, by its JSON. Compiling one costs more than all else in a submit.
var compiled sync.Map

func (s *Schema) compile() *jsonschema.Schema {
	const location = "urn:prism:artifact"
	text := string(encode(s))
	if known, found := compiled.Load(text); found {
		return known.(*jsonschema.Schema)
	}
	compiler := jsonschema.NewCompiler()
	source, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil {
		err = compiler.AddResource(location, source)
	}
	if err != nil {
		panic(err) // the schemas are constants, and a test compiles each
	}
	schema := compiler.MustCompile(location)
	compiled.Store(text, schema)
	return schema
}

func (s *Schema) violations(value typed.Value) (found fault.Problems) {
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](s.compile().Validate(value)); ok {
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
		fields := prose.List(slices.Sorted(maps.Keys(here.Properties)))
		for _, field := range broken.Properties {
			found.Add(path+"/"+field, "is not a field here; the fields are %s", fields)
		}
	case *kind.Type:
		if here.Type == "object" {
			found.Add(path, "must have the fields %s", prose.List(here.Required))
		} else {
			found.Add(path, `must be text; if it holds ": " or starts with a bracket, quote it`)
		}
	case *kind.Enum:
		found.Add(path, "must be one of %s", prose.List(here.Enum))
	case *kind.Pattern:
		found.Add(path, "%q must be one name of letters, digits, dots and dashes", prose.Shorten(broken.Got, 40))
	case *kind.MinItems:
		found.Add(path, "is empty")
	default:
		found.Add(path, "%s", broken.LocalizedString(message.NewPrinter(language.English)))
	}
}

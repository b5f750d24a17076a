package artifact

import (
	"encoding/json"
	"errors"
	"fmt"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/typed"
)

// Document is an artifact as it was sent, before any step's schema is applied.
type Document struct {
	value typed.Value
	err   error
}

// Read takes YAML or JSON. What is wrong with it shows when it is parsed.
func Read(data []byte) Document {
	if len(data) > MaxBytes {
		return Document{err: fmt.Errorf("it is larger than %d MiB", MaxBytes>>20)}
	}
	value, err := typed.Read(data)
	if err == nil && value == nil {
		err = errors.New("it is empty: send YAML or JSON on stdin, or name a file")
	}
	return Document{value, err}
}

// Canonical is the same for documents that differ only in how they were typed.
func (d Document) Canonical() string { return string(encode(d.value)) }

// Parse applies a schema. The artifact holds whatever could be read, so that further rules can add
// their problems to the same refusal. It is nil if nothing could.
func (d Document) Parse(schema *Schema) (*Artifact, fault.Problems) {
	var found fault.Problems
	if d.err != nil {
		for _, slip := range typed.Slips(d.err) {
			found.Add("", "%v", slip)
		}
		return nil, found
	}
	var t tidier
	value := t.tidy(schema, d.value, "")
	found = t.found
	if _, isObject := value.(map[string]typed.Value); !isObject {
		found.Add("", "expected fields such as `summary: …`, not prose or a list")
		return nil, found
	}
	if len(t.overlong) > 0 {
		return nil, t.overlong[:1] // the further rules take time that grows faster than a list does
	}
	found = append(found, schema.violations(value)...)
	var artifact Artifact
	_ = json.Unmarshal(encode(value), &artifact) // a value of the wrong type is among the violations
	return &artifact, found
}

// Resembles reports whether a file looks meant as an artifact: it has fields, and most are an artifact's.
func Resembles(data []byte) bool {
	var known map[string]json.RawMessage
	_ = json.Unmarshal(encode(Artifact{}), &known) // it was just encoded
	names := typed.FieldNames(data[:min(len(data), MaxBytes)])
	own := lists.Filter(names, func(name string) bool { return known[typed.Key(name)] != nil })
	return 2*len(own) > len(names)
}

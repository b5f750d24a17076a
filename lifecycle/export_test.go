package lifecycle

import "prism/internal/fault"

// Parse reads an artifact as a submit does.
func Parse(schema *Schema, text string) (*Artifact, []fault.Problem) {
	return readDocument([]byte(text)).parse(schema)
}

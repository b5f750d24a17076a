package typed

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"prism/internal/prose"
)

type jsonReader struct {
	text    string
	decoder *json.Decoder
	budget  valueBudget
	found   misreadings
}

func parseJSON(text string) (document, error) {
	reader := jsonReader{text: text, decoder: json.NewDecoder(strings.NewReader(text)), budget: maxValues}
	reader.decoder.UseNumber()
	value, err := reader.read(field{}, 0)
	return document{value, reader.found}, err
}

func (r *jsonReader) read(in field, depth int) (Value, error) {
	start := r.decoder.InputOffset()
	token, err := r.decoder.Token()
	if err = errors.Join(err, r.budget.spend(depth, 0)); err != nil || token == nil {
		return nil, err
	}
	switch token {
	case json.Delim('['):
		return r.readList(in, depth+1)
	case json.Delim('{'):
		return r.readFields(in, depth+1)
	}
	end := r.decoder.InputOffset()
	if escape := misreadEscape(r.text[start:end], in); escape != "" && !r.found.full() {
		r.found.add(lineAfter(r.text[:end]), "JSON reads %s: write \\\\ for a backslash", escape)
	}
	return fmt.Sprint(token), nil
}

func (r *jsonReader) readList(in field, depth int) (Value, error) {
	values := []Value{}
	for r.decoder.More() {
		value, err := r.read(in, depth)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	_, err := r.decoder.Token()
	return values, err
}

func (r *jsonReader) readFields(in field, depth int) (Value, error) {
	fields := map[string]Value{}
	for r.decoder.More() {
		name, err := r.read(field{}, depth)
		if err != nil {
			return nil, err
		}
		key := fmt.Sprint(name)
		if _, repeated := fields[key]; repeated {
			return nil, fmt.Errorf("line %d: %q appears twice", lineAfter(r.text[:r.decoder.InputOffset()]), key)
		}
		if fields[key], err = r.read(in.child(key), depth); err != nil {
			return nil, err
		}
	}
	_, err := r.decoder.Token()
	return fields, err
}

// stringOrComment finds comments, and passes over what only looks like one inside a string.
var stringOrComment = prose.Pattern(`"(?:[^"\\]|\\.)*"|(?:^|[\s,{\[\]}])/[/*]`)

// opensAsJSON has a quoted key first, which tells JSON from YAML in braces.
var opensAsJSON = prose.Pattern(`^(?:\s*(?://.*|/\*(?s:.*?)\*/))*\s*\{(?:\s*(?://.*|/\*(?s:.*?)\*/))*\s*"`)

// commentInJSON is the line of the first comment in what is meant as JSON, or 0.
// YAML would refuse it for another reason, or take it for a part of the next value.
func commentInJSON(text string) int {
	if !opensAsJSON().MatchString(text) {
		return 0
	}
	for at := 0; ; {
		match := stringOrComment().FindStringIndex(text[at:])
		if match == nil {
			return 0
		}
		if at += match[1]; text[at-1] != '"' {
			return lineAfter(text[:at])
		}
	}
}

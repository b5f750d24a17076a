package worker

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prism/internal/typed"
	"prism/lifecycle/artifact"
)

// mostCandidates bounds the search in a reply that is full of braces or fences.
const mostCandidates = 200

// Extract finds the artifact in a model's reply, which may wrap it in prose or a fence. The schema's field
// names tell it from an example or a piece of code. A reply that holds none comes back as it is.
func Extract(reply []byte, schema json.RawMessage) []byte {
	text, err := typed.Text(reply)
	if err != nil || len(text) > artifact.MaxBytes || json.Valid([]byte(text)) {
		return reply
	}
	fields := gjson.GetBytes(schema, "properties").Map()
	best, bestFit := string(reply), 0.0
	for _, candidate := range slices.Concat(fencedBlocks(text), []string{text}, jsonObjects(text)) {
		if fit := fit(candidate, fields); fit > bestFit {
			best, bestFit = candidate, fit
		}
	}
	return []byte(best)
}

// fit is the share of a document's fields that the schema knows.
func fit(document string, fields map[string]gjson.Result) float64 {
	names := typed.FieldNames([]byte(document))
	known := 0
	for _, name := range names {
		if len(fields) == 0 || fields[name].Exists() {
			known++
		}
	}
	return float64(known) / float64(max(len(names), 1))
}

// fencedBlocks lists what the fences hold, the last first. An indented fence is part of a YAML text.
func fencedBlocks(text string) []string {
	var blocks []string
	var block strings.Builder
	fence := ""
	for line := range strings.Lines(text) {
		switch marks := line[:len(line)-len(strings.TrimLeft(line, "`"))]; {
		case fence == "" && len(marks) >= 3:
			fence = marks
		case fence != "" && strings.TrimRight(line, " \n") == fence:
			blocks, fence = append(blocks, block.String()), ""
			block.Reset()
		case fence != "":
			block.WriteString(line)
		}
	}
	slices.Reverse(blocks)
	return blocks[:min(len(blocks), mostCandidates)]
}

// jsonObjects lists the outermost JSON objects within a text, the last first.
func jsonObjects(text string) []string {
	var objects []string
	for range mostCandidates {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&object) == nil {
			objects = append(objects, string(object))
		}
		text = text[start+max(len(object), 1):]
	}
	slices.Reverse(objects)
	return objects
}

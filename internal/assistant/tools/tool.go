// Package tools holds what the assistant can do. A tool only prepares an Action, which says what it would do;
// whether that runs is for the caller's permissions.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"prism/internal/assistant/provider"
)

// Action is a call that has been understood, and has had no effect yet.
type Action struct {
	// Subject is the path, command or query, and Detail is Markdown that a person needs in order to decide.
	Subject, Detail string
	// Warning, if set, says why the action deserves a second look.
	Warning string
	// Asks is set unless the action only reads what is plainly the project's.
	Asks bool
	// Writes is set if it may change something.
	Writes bool
	// Grants are the standing permissions that together cover it. Without any, a person must allow it each time.
	Grants []string
	// Command is the shell command, if it is one.
	Command string
	// Verifies is set if success means that the project's tests pass.
	Verifies bool
	Run      func(ctx context.Context) (string, error)
}

// Tool is one thing that the model can call.
type Tool struct {
	provider.Tool
	Prepare func(arguments string) (Action, error)
}

// Define makes a tool whose parameters are the fields of a struct. A field is required unless its json tag says
// omitempty; the tags help and enum describe it.
func Define[Parameters any](name, description string, prepare func(Parameters) (Action, error)) Tool {
	type property struct {
		Type        string   `json:"type"`
		Description string   `json:"description,omitempty"`
		Enum        []string `json:"enum,omitempty"`
	}
	properties, required := map[string]property{}, []string{}
	for field := range reflect.TypeFor[Parameters]().Fields() {
		key, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitempty")
		kind := map[reflect.Kind]string{
			reflect.String: "string", reflect.Int: "integer", reflect.Bool: "boolean",
		}[field.Type.Kind()]
		if properties[key] = (property{kind, field.Tag.Get("help"), strings.Fields(field.Tag.Get("enum"))}); !optional {
			required = append(required, key)
		}
	}
	schema, _ := json.Marshal(struct {
		Type       string              `json:"type"`
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required"`
	}{"object", properties, required})

	decode := func(arguments string) (parameters Parameters, err error) {
		var given map[string]json.RawMessage
		if err := json.Unmarshal([]byte(arguments), &given); err != nil {
			return parameters, fmt.Errorf("the arguments are not a JSON object: %w", err)
		}
		maps.DeleteFunc(given, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
		for _, key := range required {
			if given[key] == nil {
				err = errors.Join(err, fmt.Errorf("%s is required", key))
			}
		}
		for _, key := range slices.Sorted(maps.Keys(given)) {
			unquoted := bytes.Trim(given[key], `"`)
			switch wanted, known := properties[key]; {
			case !known && key != "description": // models often add one
				err = errors.Join(err, fmt.Errorf("%s is not a parameter; they are %s",
					key, strings.Join(slices.Sorted(maps.Keys(properties)), ", ")))
			case len(wanted.Enum) > 0 && !slices.Contains(wanted.Enum, string(unquoted)):
				err = errors.Join(err, fmt.Errorf("%s must be one of %s", key, strings.Join(wanted.Enum, ", ")))
			case wanted.Type != "string" && json.Valid(unquoted):
				given[key] = unquoted // small models quote numbers and booleans
			}
		}
		mended, _ := json.Marshal(given)
		if mismatch, is := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(mended, &parameters)); is {
			err = errors.Join(err, fmt.Errorf("%s must be of type %s", mismatch.Field, properties[mismatch.Field].Type))
		}
		return parameters, err
	}
	definition := provider.Tool{Name: name, Description: description, Parameters: schema}
	return Tool{definition, func(arguments string) (Action, error) {
		parameters, err := decode(arguments)
		if err != nil {
			return Action{}, err
		}
		return prepare(parameters)
	}}
}

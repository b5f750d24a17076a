package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"prism/internal/typed"
)

// Scope says which file a key belongs to.
type Scope string

// The scopes.
const (
	Project Scope = "project"
	User    Scope = "user"
)

// Key defines one setting.
type Key struct {
	Name, Help string
	Scope      Scope
	// List allows any number of values. Otherwise there is one, and Choices, if any, are all that it may be.
	List    bool
	Choices []string
	Default []string
	// Pairs lets a list of NAME=VALUE be written as a map too.
	Pairs bool
	// Audited marks a project's key that can have no default in the user's file: CI must see what the person sees.
	Audited bool
	// Secret keeps the value off the screen.
	Secret bool
	// Valid, if set, says what is wrong with a value.
	Valid func(value string) error
	// Usable is like Valid, but is asked only when a value is set. A file that already holds a bad one still loads.
	Usable func(value string) error
}

// Admit says what is wrong with the first of some values that is not Usable.
func (k Key) Admit(values []string) error {
	for i := 0; k.Usable != nil && i < len(values); i++ {
		if err := k.Usable(values[i]); err != nil {
			return fmt.Errorf("%q %w", values[i], err)
		}
	}
	return nil
}

func duration(value string) error {
	if length, err := time.ParseDuration(strings.ToLower(value)); err != nil || length <= 0 {
		return errors.New("must be a duration such as 90s or 5m")
	}
	return nil
}

// Keys lists every setting.
var Keys = slices.Concat([]Key{
	Checks, Setup, Commit, Approval, Exempt, Proof, ProofTime, ProofEnv, Tests, Assent, BdTimeout,
	Worker, Roles, WorkerTimeout, WorkerCommands, WorkerBypass, CalleeProvider, CalleeModel,
}, memoryKeys, assistantKeys)

// Lookup finds a key by its name, in any letter case.
func Lookup(name string) (Key, error) {
	var names []string
	for _, key := range Keys {
		if key.Name == typed.Key(name) {
			return key, nil
		}
		names = append(names, key.Name)
	}
	return Key{}, fmt.Errorf("%q is not a setting; they are %s", name, strings.Join(names, ", "))
}

func (k Key) parse(value typed.Value) ([]string, error) {
	items, isList := value.([]typed.Value)
	if !isList {
		items = []typed.Value{value}
	}
	if pairs, isMap := value.(map[string]typed.Value); isMap && k.Pairs {
		items = nil
		for _, name := range slices.Sorted(maps.Keys(pairs)) {
			text, _ := pairs[name].(string)
			items = append(items, name+"="+text)
		}
	}
	values := []string{}
	for _, item := range items {
		text, isText := item.(string)
		if !isText {
			return nil, errors.New(`must be text; if it holds ": ", quote it`)
		}
		values = append(values, text)
	}
	return k.check(values)
}

// check returns values in their one spelling, or says what is wrong with them.
func (k Key) check(values []string) ([]string, error) {
	checked := []string{}
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" {
			checked = append(checked, value)
		}
	}
	if !k.List && len(checked) != 1 {
		return nil, errors.New("takes one value")
	}
	for i := 0; k.Valid != nil && i < len(checked); i++ {
		if err := k.Valid(checked[i]); err != nil {
			return nil, err
		}
	}
	if k.Choices == nil {
		return checked, nil
	}
	choice := strings.ToLower(checked[0])
	// Every switch lists its "on" first and its "off" last.
	switch isSwitch := slices.Contains(k.Choices, "off") || slices.Contains(k.Choices, "never"); {
	case slices.Contains(k.Choices, choice):
	case isSwitch && slices.Contains([]string{"true", "yes", "on"}, choice):
		choice = k.Choices[0]
	case isSwitch && slices.Contains([]string{"false", "no", "off"}, choice):
		choice = k.Choices[len(k.Choices)-1]
	default:
		return nil, fmt.Errorf("must be %s, not %q", strings.Join(k.Choices, " or "), checked[0])
	}
	return []string{choice}, nil
}

// Package config owns the settings: the project's in .prism/config.yaml, and the user's in ~/.prism/config.yaml.
//
// A cloned repository is untrusted, so each key belongs to one of the two files and is read from that alone.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/typed"
)

// Duration is the value of a key that holds one.
func (c Config) Duration(key Key) time.Duration {
	length, _ := time.ParseDuration(strings.ToLower(c.Value(key))) // Load has checked it
	return length
}

// Config is the settings in force for one project.
type Config struct {
	values map[string][]string
}

// Home is the folder of the user's settings and data.
func Home() string {
	if home := os.Getenv("PRISM_HOME"); home != "" {
		return home
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".prism")
}

// File is the path of a scope's settings.
func File(scope Scope, project string) string {
	if scope == User {
		return filepath.Join(Home(), "config.yaml")
	}
	return filepath.Join(project, ProjectFile)
}

// Load reads the user's settings and, unless project is empty, a project's.
func Load(project string) (Config, error) {
	config := Config{values: map[string][]string{}}
	for _, scope := range []Scope{User, Project} {
		if scope == Project && project == "" {
			continue
		}
		file := File(scope, project)
		data, err := readStart(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = config.read(scope, file, data)
		}
		if err != nil {
			return config, err
		}
	}
	return config, nil
}

const largestFile = 1 << 20

// readStart reads enough of a file to tell that it is too large.
func readStart(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, largestFile+1))
}

func (c Config) read(scope Scope, file string, data []byte) error {
	var found []fault.Problem
	fields, err := typed.Fields(data)
	if len(data) > largestFile {
		fields, err = nil, fmt.Errorf("it is larger than %d MiB", largestFile>>20)
	}
	if err != nil {
		found = append(found, fault.Problem{Message: err.Error()})
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		key, err := Lookup(name)
		if err == nil && key.Scope == scope && fields[name] != nil {
			c.values[key.Name], err = key.parse(fields[name])
		}
		// The user's file may be shared with other programs; the project's is Prism's alone.
		if err != nil && (scope == Project || key.Name != "") {
			found = append(found, fault.Problem{Path: "/" + name, Message: err.Error()})
		}
	}
	if len(found) > 0 {
		return &fault.Refusal{Code: fault.InvalidConfig, Message: file + " cannot be used", Remedy: "edit " + file, Problems: found}
	}
	return nil
}

// List is the values of a key.
func (c Config) List(key Key) []string {
	if values, set := c.values[key.Name]; set {
		return values
	}
	return key.Default
}

// Value is the one value of a key, or "".
func (c Config) Value(key Key) string { return strings.Join(c.List(key), "") }

// Masked is the settings as they may be shown.
func (c Config) Masked() Config {
	c.values = maps.Clone(c.values)
	for _, key := range Keys {
		if key.Secret && c.Value(key) != "" {
			c.values[key.Name] = []string{"(set)"}
		}
	}
	return c
}

// Number is the value of a numeric key.
func (c Config) Number(key Key) float64 {
	number, _ := strconv.ParseFloat(c.Value(key), 64) // Load has checked it
	return number
}

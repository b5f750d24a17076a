// Package config owns the settings: the project's in .prism/config.yaml, and the user's in ~/.prism/config.yaml.
//
// A cloned repository is untrusted, so a key of the user's is never read from the project's file. Most of the
// project's keys may have a default in the user's.
package config

import (
	"cmp"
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

	"prism/internal/confined"
	"prism/internal/fault"
	"prism/internal/typed"
	"prism/internal/userfile"
)

// Duration is the value of a key that holds one.
func (c Config) Duration(key Key) time.Duration {
	length, _ := time.ParseDuration(strings.ToLower(c.Value(key))) // Load has checked it
	return length
}

// Config is the settings in force for one project.
type Config struct {
	values map[string][]string
	// Ignored says, a sentence each, which keys of the files are not obeyed.
	Ignored []string
}

const homeVariable = "PRISM_HOME"

// Home is the folder of the user's settings and data. Where RequireHome fails, it is one that cannot exist.
func Home() string {
	if home := cmp.Or(os.Getenv(homeVariable), filepath.Join(userfile.Home(), ".prism")); filepath.IsAbs(home) {
		return home
	}
	return filepath.Join(userfile.NoHome, ".prism")
}

// RequireHome fails if the user has no folder. A relative one would lie in whichever repository Prism is run in.
func RequireHome() error {
	const remedy = "set HOME or " + homeVariable + " to an absolute path"
	if moved := os.Getenv(homeVariable); moved != "" && !filepath.IsAbs(moved) {
		return fault.Refuse(fault.InvalidConfig, "set "+homeVariable+" to an absolute path",
			"%s is %q, which is not an absolute path", homeVariable, moved)
	} else if moved == "" && userfile.Home() == userfile.NoHome {
		return fault.Refuse(fault.InvalidConfig, remedy, "there is no folder for your settings and data: HOME names none")
	}
	return nil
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
	// Having no home is no mistake, as naming a relative one is.
	if err := RequireHome(); err == nil {
		if err := config.load(User, ""); err != nil {
			return config, err
		}
	} else if os.Getenv(homeVariable) != "" {
		return config, err
	}
	if project == "" {
		return config, nil
	}
	err := config.load(Project, project)
	return config, err
}

const largestFile = 1 << 20

// readStart reads enough of a scope's file to tell that it is too large. A missing file is an empty one.
func readStart(scope Scope, project string) ([]byte, error) {
	files, name := os.DirFS(Home()), filepath.Base(ProjectFile)
	if scope == Project {
		root, err := confined.Open(project)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		files, name = root, ProjectFile
	}
	file, err := files.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, largestFile+1))
}

func (c *Config) load(scope Scope, project string) error {
	data, err := readStart(scope, project)
	if _, refused := errors.AsType[*fault.Refusal](err); refused {
		return err
	} else if err != nil {
		return fault.Fail("mend or delete "+File(scope, project), "%s cannot be read: %w", File(scope, project), err)
	}
	return c.read(scope, File(scope, project), data)
}

func (c *Config) read(scope Scope, file string, data []byte) error {
	var found []fault.Problem
	fields, err := typed.Fields(data)
	if len(data) > largestFile {
		fields, err = nil, fmt.Errorf("it is larger than %d MiB", largestFile>>20)
	}
	if err != nil {
		found = append(found, fault.Problem{Message: err.Error()})
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if err := c.take(scope, file, name, fields[name]); err != nil {
			found = append(found, fault.Problem{Path: "/" + name, Message: err.Error()})
		}
	}
	if len(found) > 0 {
		return fault.Refuse(fault.InvalidConfig, "edit "+file, "%s cannot be used", file).With(found)
	}
	return nil
}

// take obeys one key of a scope's file, notes that it does not, or says why the file cannot be used.
func (c *Config) take(scope Scope, file, name string, value typed.Value) error {
	key, err := Lookup(name)
	switch {
	case err != nil && scope == Project:
		return err
	case err != nil: // the user's file may be shared with other programs
		c.Ignored = append(c.Ignored, fmt.Sprintf("%q in %s is ignored: `prism config` lists no such key.", name, file))
	case value == nil:
	case key.Scope == User && scope == Project:
		if !isUsersFile(file) {
			c.Ignored = append(c.Ignored, fmt.Sprintf("`%s` in %s is ignored: a repository may not set it. It belongs in %s.",
				key.Name, file, File(User, "")))
		}
	case key.Audited && scope == User:
		return errors.New("belongs in the project's " + ProjectFile + ", which is all that `prism audit` reads")
	default:
		c.values[key.Name], err = key.parse(value)
		return err
	}
	return nil
}

// isUsersFile is true of a project's file where the home folder is itself a repository.
func isUsersFile(file string) bool {
	return file == filepath.Join(confined.RealPath(Home()), "config.yaml")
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

// Package skills is how a team shares what it has learned: it validates skills, and publishes them to
// and fetches them from registries. A registry is a git repository, or a server that speaks the HTTP protocol.
package skills

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/config"
	"prism/internal/fault"
	"prism/internal/local"
	"prism/internal/memory"
	"prism/internal/typed"
	"prism/internal/userfile"
)

// Protocol is how a registry is reached.
type Protocol string

// The protocols.
const (
	Git  Protocol = "git"
	HTTP Protocol = "http"
)

// Registry is one place that holds skills. It can be shown as it is: its token is not exported.
type Registry struct {
	Name     string   `json:"name"`
	URL      string   `json:"url"`
	Protocol Protocol `json:"protocol"`
	Writable bool     `json:"writable"`
	Default  bool     `json:"default"`
	HasToken bool     `json:"has_token"`

	token string
}

// registriesFile is the form on disk.
type registriesFile struct {
	Version    int               `json:"v"`
	Registries []Registry        `json:"registries"`
	Tokens     map[string]string `json:"tokens"`
}

const registriesVersion = 1

// Registries lists the user's registries, in the order in which they were added.
func Registries() ([]Registry, error) {
	data, err := os.ReadFile(config.RegistriesFile())
	if errors.Is(err, fs.ErrNotExist) {
		return []Registry{}, nil
	} else if err != nil {
		return nil, err
	}
	var file registriesFile
	text, err := typed.Text(data)
	if err == nil {
		err = json.Unmarshal([]byte(text), &file)
	}
	if file.Version > registriesVersion {
		return nil, fault.Refuse(fault.NewerFormat, "upgrade Prism, then run the command again",
			"a newer Prism wrote %s", config.RegistriesFile())
	} else if err != nil {
		return nil, fault.Refuse(fault.InvalidConfig, "edit "+config.RegistriesFile(),
			"%s cannot be read, so it was left as it is: %v", config.RegistriesFile(), err)
	}
	for i := range file.Registries {
		registry := &file.Registries[i]
		registry.token = file.Tokens[registry.Name]
		registry.HasToken = registry.token != ""
	}
	return append([]Registry{}, file.Registries...), nil
}

func changeRegistries(change func([]Registry) ([]Registry, error)) error {
	if err := os.MkdirAll(memory.Data(), 0o700); err != nil {
		return err
	}
	unlock, err := userfile.Lock(config.RegistriesFile())
	if err != nil {
		return err
	}
	defer unlock()
	registries, err := Registries()
	if err == nil {
		registries, err = change(registries)
	}
	if err != nil {
		return err
	}
	if len(registries) > 0 && !slices.ContainsFunc(registries, func(r Registry) bool { return r.Default }) {
		registries[0].Default = true
	}
	file := registriesFile{registriesVersion, registries, map[string]string{}}
	for _, registry := range registries {
		if registry.token != "" {
			file.Tokens[registry.Name] = registry.token
		}
	}
	data, _ := json.MarshalIndent(file, "", "  ")
	return userfile.Write(config.RegistriesFile(), data, 0o600)
}

// Add registers a registry. Without a Protocol, an http(s) address that comes with a token is a server's.
func Add(registry Registry, token string) error {
	if _, missing := os.Stat(registry.URL); missing == nil {
		folder, err := filepath.Abs(registry.URL)
		if registry.URL = folder; err != nil {
			return err
		}
	}
	address, _ := url.Parse(registry.URL) // a git address need not be a URL
	web := address != nil && (address.Scheme == "https" || address.Scheme == "http")
	if registry.Protocol == "" {
		if registry.Protocol = Git; web && token != "" {
			registry.Protocol = HTTP
		}
	}
	invalid := func(format string, args ...any) error {
		return fault.Refuse(fault.InvalidConfig, "prism registry add --help", format, args...)
	}
	switch {
	case !isKebabCase(registry.Name):
		return invalid("%q is not a name: use lower-case letters, digits and hyphens", registry.Name)
	case registry.URL == "" || strings.HasPrefix(registry.URL, "-"):
		return invalid("the registry needs the address of a git repository or a server")
	case web && address.User != nil:
		return invalid("the address holds credentials: give a server's with --token, " +
			"and leave git's to its credential helper")
	case registry.Protocol == Git && token != "":
		return invalid("a git registry takes no token: git uses its own credentials")
	case registry.Protocol == HTTP && (!web || address.Scheme == "http" &&
		!slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, address.Hostname())):
		return invalid("a server's address must start with https://, unless it is on this machine")
	}
	registry.token = token
	return changeRegistries(func(registries []Registry) ([]Registry, error) {
		if _, err := find(registries, registry.Name); err == nil {
			return nil, fault.Refuse(fault.InvalidConfig, "prism registry remove "+registry.Name,
				"there is a registry called %s already", registry.Name)
		}
		return append(registries, registry), nil
	})
}

// Remove drops a registry, its token and its cache.
func Remove(name string) error {
	return changeRegistries(func(registries []Registry) ([]Registry, error) {
		i, err := find(registries, name)
		if err != nil {
			return nil, err
		}
		cache := registries[i].cache()
		return slices.Delete(registries, i, i+1), os.RemoveAll(cache)
	})
}

// SetDefault chooses the registry that skills are published to.
func SetDefault(name string) error {
	return changeRegistries(func(registries []Registry) ([]Registry, error) {
		chosen, err := find(registries, name)
		for i := range registries {
			registries[i].Default = i == chosen
		}
		return registries, err
	})
}

// Named returns a registry, or the default one for an empty name.
func Named(name string) (Registry, error) {
	registries, err := Registries()
	if err != nil {
		return Registry{}, err
	}
	i, err := find(registries, name)
	if err != nil {
		return Registry{}, err
	}
	return registries[i], nil
}

func find(registries []Registry, name string) (int, error) {
	i := slices.IndexFunc(registries, func(r Registry) bool {
		return strings.EqualFold(r.Name, name) || name == "" && r.Default
	})
	switch {
	case len(registries) == 0:
		return i, fault.Refuse(fault.InvalidConfig, "prism registry add NAME --url GIT-ADDRESS", "there is no registry yet")
	case i < 0:
		return i, fault.Refuse(fault.InvalidConfig, "prism registry list", "there is no registry called %q", name)
	}
	return i, nil
}

func (r Registry) cache() string { return memory.Data("registries", local.Key(r.Name, r.URL)) }

// isKebabCase reports whether a name is words of a-z and 0-9 joined by hyphens, starting with a letter.
func isKebabCase(name string) bool {
	const longest = 64
	return name != "" && len(name) <= longest && name[0] >= 'a' && name[0] <= 'z' &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" && !slices.Contains(strings.Split(name, "-"), "")
}

package config

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/secret"
	"prism/internal/typed"
)

// RegistriesFile holds the user's skill registries, and under "tokens" the token of each.
func RegistriesFile() string { return filepath.Join(Home(), "data", "registries.json") }

// Credentials are Prism's own, in use or not: the models' keys and the registries' tokens, stored or in variables.
func (c Config) Credentials() secret.Known {
	var registries struct{ Tokens map[string]string }
	data, _ := os.ReadFile(RegistriesFile()) // what cannot be read holds no token that Prism uses
	text, _ := typed.Text(data)
	_ = json.Unmarshal([]byte(text), &registries)
	known := slices.Collect(maps.Values(registries.Tokens))
	for _, key := range Keys {
		if key.Secret {
			known = append(known, c.Value(key))
		}
	}
	for _, variable := range os.Environ() {
		if IsRegistryToken(variable) || IsModelKey(variable) {
			_, value, _ := strings.Cut(variable, "=")
			known = append(known, value)
		}
	}
	return known
}

// Secrets are the values that no command's output may show: Prism's credentials, and the environment's secrets.
func Secrets() secret.Known {
	settings, _ := Load("") // a fault in the settings is reported where they are used
	return append(settings.Credentials(), secret.InEnvironment(os.Environ())...)
}

// IsRegistryToken reports whether a NAME=VALUE holds a registry's token, which only Prism has a use for.
func IsRegistryToken(variable string) bool { return strings.HasPrefix(variable, RegistryTokenPrefix) }

// IsModelKey reports whether a NAME=VALUE holds the key of a model's provider, which other programs may use too.
func IsModelKey(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return name == OpenRouterKeyVariable || name == OpenAIKeyVariable
}

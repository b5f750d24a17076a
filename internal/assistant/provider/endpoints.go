package provider

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// The kinds of provider, which are also the prefixes of a model's name.
const (
	Ollama     = "ollama"
	OpenRouter = "openrouter"
	OpenAI     = "openai"
)

// Kinds lists the providers.
var Kinds = []string{Ollama, OpenRouter, OpenAI}

// defaultWindow is enough for real work, and small enough for a laptop's memory.
const defaultWindow = 32768

// Endpoints says where the providers are. It is filled from the user's own settings alone.
type Endpoints struct {
	OllamaHost                   string
	OpenRouterURL, OpenRouterKey string
	OpenAIURL, OpenAIKey         string
	// Window is the context window that the user asked for, or 0.
	Window int
}

// Split reads "[PROVIDER:]NAME". A name says nothing of its provider, since all of them allow slashes and colons.
func Split(spec, otherwise string) (kind, name string) {
	spec = strings.TrimSpace(spec)
	if prefix, rest, found := strings.Cut(spec, ":"); found && slices.Contains(Kinds, strings.ToLower(prefix)) {
		return strings.ToLower(prefix), rest
	}
	return otherwise, spec
}

// Server is the provider of a kind.
func (e Endpoints) Server(kind string) (Server, error) {
	switch kind {
	case OpenRouter:
		api, err := newAPI(e.OpenRouterURL, e.OpenRouterKey, "check the network, and: prism config openrouter_url")
		return &compatible{api: api, kind: kind, window: e.Window}, err
	case OpenAI:
		api, err := newAPI(e.OpenAIURL, e.OpenAIKey,
			"prism config openai_url http://HOST:PORT/v1   (OPENAI_BASE_URL, if set, comes first)")
		return &compatible{api: api, kind: kind, window: e.Window}, err
	default:
		api, err := newAPI(ollamaURL(e.OllamaHost), "", "ollama serve   (or set OLLAMA_HOST to where it runs)")
		return &ollama{api: api, window: cmp.Or(e.Window, defaultWindow)}, err
	}
}

// ollamaURL reads OLLAMA_HOST as Ollama does: scheme, host and port may each be missing.
func ollamaURL(setting string) string {
	setting = strings.Trim(setting, " \t\"'")
	scheme, rest, explicit := strings.Cut(setting, "://")
	port := map[string]string{"http": "80", "https": "443"}[scheme]
	if !explicit {
		scheme, rest, port = "http", setting, "11434"
	}
	address, path, _ := strings.Cut(rest, "/")
	host := strings.Trim(address, "[]")
	if name, given, err := net.SplitHostPort(address); err == nil {
		host, port = name, given
	}
	switch host {
	case "", "0.0.0.0":
		host = "127.0.0.1"
	case "::":
		host = "::1"
	}
	return (&url.URL{Scheme: scheme, Host: net.JoinHostPort(host, port), Path: path}).String()
}

// remoteHost is the host of an address, unless that is this machine.
func remoteHost(address *url.URL) string {
	if ip, err := netip.ParseAddr(address.Hostname()); address.Hostname() == "localhost" || err == nil && ip.IsLoopback() {
		return ""
	}
	return address.Hostname()
}

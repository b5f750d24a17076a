package config

import (
	"errors"
	"strconv"

	"prism/internal/prose"
)

// The assistant's settings. All are the user's: a repository must not grant a permission or redirect a key.
var (
	ChatModel = Key{Name: "chat_model", Scope: User,
		Help: "The model of `prism chat`, as NAME for Ollama, openrouter:NAME or openai:NAME. " +
			"If unset, the newest local one that calls tools."}
	OllamaHost = Key{Name: "ollama_host", Scope: User,
		Help: "Where Ollama listens, unless OLLAMA_HOST says. If unset, 127.0.0.1:11434."}
	OpenRouterURL = Key{Name: "openrouter_url", Scope: User, Default: []string{"https://openrouter.ai/api/v1"},
		Help: "OpenRouter's address."}
	OpenRouterKey = Key{Name: "openrouter_key", Scope: User, Secret: true,
		Help: "Its key, unless OPENROUTER_API_KEY has one."}
	OpenAIURL = Key{Name: "openai_url", Scope: User,
		Help: "The address of an OpenAI-compatible server, with its /v1, unless OPENAI_BASE_URL says."}
	OpenAIKey = Key{Name: "openai_key", Scope: User, Secret: true,
		Help: "Its key. With openai_url it is for that address alone, and beats OPENAI_API_KEY there."}
	ContextWindow = Key{Name: "context_window", Scope: User, Valid: validWindow,
		Help: "The most tokens of context to use. If unset, 32768 on Ollama, and elsewhere what the server reports."}
	Allow = Key{Name: "allow", Scope: User, List: true, Valid: ValidGrant,
		Help: "What the assistant may do unasked: Edit, Bash(COMMAND), Bash(COMMAND *), Bash, " +
			"WebFetch(HOST), WebFetch, WebSearch."}
	MaxTools = Key{Name: "max_tools", Scope: User, List: true,
		Help: "How many tools a model is offered, each as MODEL=NUMBER; /max-tools sets it."}
)

// The variables that hold the providers' keys, and the start of those that hold the registries' tokens.
const (
	OpenRouterKeyVariable = "OPENROUTER_API_KEY"
	OpenAIKeyVariable     = "OPENAI_API_KEY"
	RegistryTokenPrefix   = "PRISM_REGISTRY_TOKEN_"
)

var assistantKeys = []Key{
	ChatModel, OllamaHost, OpenRouterURL, OpenRouterKey, OpenAIURL, OpenAIKey, ContextWindow, Allow, MaxTools,
}

func validWindow(value string) error {
	if tokens, err := strconv.Atoi(value); err != nil || tokens < 4096 {
		return errors.New("must be a number of tokens, 4096 or more")
	}
	return nil
}

// grantForm leaves out what would never match, such as Bash(make*) and WebFetch(https://go.dev).
var grantForm = prose.Pattern(`(?is)^(?:edit|websearch|bash(?:\(.*(?:[^*]| \*)\))?|webfetch(?:\([^/* ]+\))?)$`)

// ValidGrant checks one entry of Allow.
func ValidGrant(grant string) error {
	if grantForm().MatchString(grant) {
		return nil
	}
	return errors.New("takes Edit, Bash(COMMAND), Bash(COMMAND *), Bash, WebFetch(HOST), WebFetch or WebSearch, not " +
		strconv.Quote(grant))
}

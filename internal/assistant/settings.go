package assistant

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"prism/internal/assistant/provider"
	"prism/internal/assistant/session"
	"prism/internal/assistant/tools"
	"prism/internal/assistant/web"
	"prism/internal/config"
	"prism/internal/git"
	"prism/internal/memory"
)

func getenv(variable string) string { return strings.TrimSpace(os.Getenv(variable)) }

// Endpoints reads where the providers are. The environment beats the user's file, and no project has a say.
func Endpoints(settings config.Config) provider.Endpoints {
	either := func(variable string, key config.Key) string { return cmp.Or(getenv(variable), settings.Value(key)) }
	window, _ := strconv.Atoi(settings.Value(config.ContextWindow)) // it is checked when read, and 0 when unset
	endpoints := provider.Endpoints{
		OllamaHost:    either("OLLAMA_HOST", config.OllamaHost),
		OpenRouterURL: settings.Value(config.OpenRouterURL),
		OpenRouterKey: either(config.OpenRouterKeyVariable, config.OpenRouterKey),
		OpenAIURL:     either("OPENAI_BASE_URL", config.OpenAIURL),
		OpenAIKey:     either(config.OpenAIKeyVariable, config.OpenAIKey),
		Window:        window,
	}
	// Any server may be the compatible one, so an address and a key that stand together in the file stay together.
	if url, key := settings.Value(config.OpenAIURL), settings.Value(config.OpenAIKey); url != "" && key != "" {
		if endpoints.OpenAIKey = key; endpoints.OpenAIURL != url {
			endpoints.OpenAIKey = getenv(config.OpenAIKeyVariable)
		}
	}
	return endpoints
}

// chooseModel finds the model of a spec.
// What the spec leaves out comes from the first fallback that has it for that provider.
func chooseModel(
	ctx context.Context, settings config.Config, spec, kind string, fallbacks ...string,
) (provider.Model, error) {
	kind, name := provider.Split(spec, kind)
	for _, fallback := range append(fallbacks, settings.Value(config.ChatModel)) {
		otherKind, otherName := provider.Split(fallback, provider.Ollama)
		if fallback != "" && cmp.Or(kind, otherKind) == otherKind {
			kind, name = otherKind, cmp.Or(name, otherName)
		}
	}
	server, err := Endpoints(settings).Server(kind)
	if err != nil {
		return provider.Model{}, err
	}
	return server.Open(ctx, name)
}

// Sessions is the user's store of sessions.
func Sessions() session.Store {
	return session.Store{Folder: memory.Data("sessions")}
}

// newWorkspace takes the top of the git work tree around a folder for the project, or else the folder itself.
func newWorkspace(dir string, settings config.Config) (*tools.Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	private, _ := filepath.EvalSymlinks(config.Home())
	w := &tools.Workspace{
		Root: dir, Dir: dir, Private: cmp.Or(private, config.Home()), Web: web.New(), Withheld: settings.Credentials(),
	}
	if repo, err := git.Find(dir); err == nil {
		w.Root = repo.Root
	}
	return w, err
}

// offered cuts the tools to the number that the user has set for a model.
func offered(all []tools.Tool, settings config.Config, model string) []tools.Tool {
	for _, entry := range settings.List(config.MaxTools) {
		if number, found := strings.CutPrefix(entry, model+"="); found {
			if limit, _ := strconv.Atoi(number); limit > 0 {
				return all[:min(len(all), limit)]
			}
		}
	}
	return all
}

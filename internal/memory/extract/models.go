package extract

import (
	"cmp"
	"os"
	"strings"

	"prism/internal/config"
	"prism/internal/worker"
)

// ModelChooser chooses the worker: the one given, PRISM_AGENT_BACKEND, agent_backend, the host
// that the observations come from if it is installed, and last the pool's default.
func ModelChooser(pool worker.Pool, settings config.Config, backend string) func(source string) (Models, error) {
	return func(source string) (Models, error) {
		spec := strings.TrimSpace(cmp.Or(backend, os.Getenv("PRISM_AGENT_BACKEND"), settings.Value(config.AgentBackend)))
		if strings.EqualFold(spec, "auto") {
			if _, err := pool.Open(source); err != nil {
				source = ""
			}
			spec = source
		}
		chosen, err := pool.Open(spec)
		if err != nil {
			return Models{}, err
		}
		kind, model, _ := strings.Cut(chosen.Name, ":")
		open := func(key config.Key, inClaude string) (*worker.Named, error) {
			if kind != "claude" || model != "" {
				inClaude = ""
			}
			if wanted := cmp.Or(settings.Value(key), inClaude); wanted != "" && kind != "exec" {
				return pool.Open(kind + ":" + wanted)
			}
			return chosen, nil
		}
		fast, err := open(config.FastModel, "haiku")
		strong, strongErr := open(config.StrongModel, "sonnet")
		return Models{fast, strong}, cmp.Or(err, strongErr)
	}
}

package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Remotes gives the address of each remote by its name. It starts no process: hooks call it on every tool use.
func (r *Repo) Remotes() map[string]string {
	settings, _ := os.ReadFile(filepath.Join(r.Common, "config")) // without the file there is no remote
	remotes, name := map[string]string{}, ""
	for line := range strings.Lines(string(settings)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		if strings.HasPrefix(key, "[") {
			_, name, _ = strings.Cut(key, `[remote "`)
			name, _, _ = strings.Cut(name, `"`)
		} else if name != "" && remotes[name] == "" && strings.EqualFold(strings.TrimSpace(key), "url") {
			remotes[name] = strings.Trim(strings.TrimSpace(value), `"`)
		}
	}
	return remotes
}

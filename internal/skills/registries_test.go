package skills

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/config"
	"prism/internal/fault"
	"prism/internal/memory"
)

// released is registries.json as the first release wrote it.
const released = `{"v": 1, "tokens": {"team": "abc"}, "registries": [
  {"name": "team", "url": "https://skills.example.com", "protocol": "http",
  	"writable": true, "default": true, "has_token": false}]}`

func TestTheReleasedFormatIsReadAndANewerOneRefused(t *testing.T) {
	t.Setenv("PRISM_HOME", t.TempDir())
	require.NoError(t, os.MkdirAll(memory.Data(), 0o700))
	require.NoError(t, os.WriteFile(config.RegistriesFile(), []byte(released), 0o600))
	registry, err := Named("")
	require.NoError(t, err)
	assert.Equal(t, Registry{"team", "https://skills.example.com", HTTP, true, true, true, "abc"}, registry)

	newer := strings.Replace(released, `"v": 1`, `"v": 2`, 1)
	require.NoError(t, os.WriteFile(config.RegistriesFile(), []byte(newer), 0o600))
	refusal := fault.Explain(Remove("team"))
	assert.Equal(t, fault.NewerFormat, refusal.Code)
	assert.Contains(t, refusal.Remedy, "upgrade Prism")
}

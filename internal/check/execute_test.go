package check

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/config"
	"prism/lifecycle/record"
)

func TestNoSecretIsInAChecksOutput(t *testing.T) {
	t.Setenv("PRISM_HOME", t.TempDir())
	t.Setenv(config.RegistryTokenPrefix+"TEAM", "first-4711")
	t.Setenv(config.OpenAIKeyVariable, "second-4711")
	t.Setenv("DEPLOY_SECRET", strings.Repeat("long", tailBytes/4)+"third-4711")
	require.NoError(t, os.MkdirAll(filepath.Dir(config.RegistriesFile()), 0o700))
	require.NoError(t, os.WriteFile(config.RegistriesFile(), []byte(`{"tokens": {"team": "fourth-4711"}}`), 0o600))
	require.NoError(t, os.WriteFile(config.File(config.User, ""), []byte("openrouter_key: fifth-4711\n"), 0o600))

	var log strings.Builder
	const script = `echo "[$PRISM_REGISTRY_TOKEN_TEAM]" $OPENAI_API_KEY $DEPLOY_SECRET fourth-4711 fifth-4711; false`
	r, err := execute(t.Context(), record.Check{Run: script}, site{project: t.TempDir()}, &log)
	require.NoError(t, err)
	want := "[]" + strings.Repeat(" [REDACTED]", 4)
	assert.Equal(t, want, r.Tail)
	assert.Equal(t, want+"\n", log.String())
}

func TestACheckRunsInBashAndSaysSoIfThereIsNone(t *testing.T) {
	t.Setenv("PRISM_HOME", t.TempDir())
	check := record.Check{Run: "[[ -d . ]] && (exit 3) | tail -1"}
	r, err := execute(t.Context(), check, site{project: t.TempDir()}, io.Discard)
	require.NoError(t, err)
	assert.Equal(t, "exit status 3", r.Failure)

	t.Setenv("PATH", t.TempDir())
	r, err = execute(t.Context(), check, site{project: t.TempDir()}, io.Discard)
	require.NoError(t, err)
	assert.Contains(t, r.Failure, "install bash")
}

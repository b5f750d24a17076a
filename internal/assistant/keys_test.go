package assistant

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/config"
	mt "prism/internal/test/modeltest"
	"prism/internal/worker"
)

func TestAKeyGoesOnlyToTheAddressThatItWasGivenFor(t *testing.T) {
	const file, environment = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"
	for _, c := range []struct{ settings, url, key, wantURL, wantKey string }{
		{"openai_url: " + file + "\nopenai_key: filed", "", "exported", file, "filed"},
		{"openai_url: " + file + "\nopenai_key: filed", environment, "", environment, ""},
		{"openai_url: " + file + "\nopenai_key: filed", environment, "exported", environment, "exported"},
		{"openai_url: " + file, "", "exported", file, "exported"},
		{"openai_key: filed", environment, "", environment, "filed"},
	} {
		newRig(t).configure(c.settings)
		t.Setenv("OPENAI_BASE_URL", c.url)
		t.Setenv("OPENAI_API_KEY", c.key)
		settings, err := config.Load("")
		require.NoError(t, err)
		got := Endpoints(settings)
		assert.Equal(t, []string{c.wantURL, c.wantKey}, []string{got.OpenAIURL, got.OpenAIKey}, c)
	}
}

func TestTheModelsCommandsDoNotGetTheProvidersKeys(t *testing.T) {
	const exported, filed = "pelican-in-the-environment", "pelican-in-the-settings"
	r := newRig(t).configure("openai_key: " + filed)
	for name, value := range map[string]string{
		"OPENROUTER_API_KEY": exported, "OPENAI_API_KEY": "none", "COPY": "Bearer " + filed, "OTHER": "none",
	} {
		t.Setenv(name, value)
	}
	look := mt.Call("Bash", "command",
		`echo "${OPENROUTER_API_KEY-unset} ${OPENAI_API_KEY-unset} ${COPY-unset} $OTHER"; cat ~/.prism/config.yaml`)
	const seen = "unset unset unset none\nopenai_key: [REDACTED]"
	r.open(Options{Allow: []string{"Bash"}}).say("go", look, done)
	assert.Equal(t, seen, r.server.Last().Last("tool"))
	assert.Contains(t, r.say("!echo $OPENROUTER_API_KEY"), exported, "the person's own commands do")

	r.configure("allow: [Bash]\nopenai_key: " + filed)
	r.work(worker.Request{Access: worker.Write, Brief: "The check printed " + exported}, look, mt.Say(`{"summary":"ok"}`))
	assert.Contains(t, r.server.Last().Last("tool"), "unset unset unset none")
	assert.NotContains(t, r.server.Last().Raw, "pelican")
}

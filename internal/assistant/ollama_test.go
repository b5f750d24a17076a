//go:build ollama

package assistant

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/assistant/provider"
	"prism/internal/config"
	"prism/internal/engine"
	"prism/internal/process"
	"prism/lifecycle"
)

// serveOllama starts the real server on a port of its own, with no model and no way out but a proxy that refuses.
func serveOllama(t *testing.T, r *rig) {
	binary := os.Getenv("PRISM_TEST_OLLAMA")
	require.NotEmpty(t, binary, "run this through `make test-ollama`")
	port, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, port.Close())
	t.Setenv("OLLAMA_HOST", port.Addr().String())
	wall := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(wall.Close)
	r.Env = []string{
		"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "OLLAMA=" + binary, "OLLAMA_HOST=" + port.Addr().String(),
		"OLLAMA_NO_CLOUD=1", "HTTPS_PROXY=" + wall.URL, "HTTP_PROXY=" + wall.URL,
	}
	server, ended := exec.CommandContext(t.Context(), binary, "serve"), make(chan error)
	var log strings.Builder
	server.Env, server.Stdout, server.Stderr = r.Env, &log, &log
	go func() { ended <- process.RunGroup(server) }()
	t.Cleanup(func() {
		if err := <-ended; t.Failed() {
			t.Log(err, log.String())
		}
	})
	require.Eventually(t, func() bool { return r.Run("", binary, "list").Code == 0 }, 2*time.Minute, 200*time.Millisecond)
}

func TestRealOllama(t *testing.T) {
	r := newRig(t, "note.txt", "hello\n", "../tiny.gguf", string(tinyModel()),
		"../tiny", "FROM ./tiny.gguf\nPARAMETER num_thread 1\nTEMPLATE \"\"\""+tinyTemplate+"\"\"\"",
		"../plain", "FROM ./tiny.gguf\nTEMPLATE \"{{ .Prompt }}\"")
	serveOllama(t, r)
	refusal := func(model string) string {
		_, err := Open(t.Context(), Options{Dir: r.Dir, Model: model, NoScan: true, NoRepoMap: true})
		require.Error(t, err)
		return explain(err)
	}
	assert.Contains(t, refusal(""), "no local model")
	assert.Contains(t, refusal("absent"), "Next: ollama pull absent")
	r.Sh(`"$OLLAMA" create tiny -f ../tiny && "$OLLAMA" create plain -f ../plain`)
	assert.Contains(t, refusal("plain"), "cannot call tools")

	assert.Contains(t, r.open(Options{}).shown.String(), "ollama:tiny:latest, on this machine, 8192 tokens")
	assert.Regexp(t, `(?s)1\thello.*I have read it\.`, r.say("What is in the note?"))
	assert.Regexp(t, `tiny:latest .* 8192 `, r.Sh(`"$OLLAMA" ps`), "the window is the one that was asked for")
	assert.Greater(t, r.chat.tokenEstimator.density, 0.9, "the estimate has learnt this model's token a byte")

	shown := ""
	for range 4 {
		shown += r.say(strings.Repeat("filler", 120))
	}
	assert.Contains(t, shown, "now a summary")
	assert.Equal(t, 4, strings.Count(shown, "I have read it."), shown)

	model, err := chooseModel(t.Context(), config.Config{}, "tiny", provider.Ollama)
	require.NoError(t, err)
	ask := func(model provider.Model, text string, request provider.Request) (provider.Reply, error) {
		request.Messages = []provider.Message{{Role: provider.User, Text: text}}
		return model.Chat(t.Context(), request)
	}
	_, err = ask(model, strings.Repeat("x", 9000), provider.Request{MaxTokens: 9})
	assert.ErrorIs(t, err, provider.ErrOverflow, "nothing is cut in silence")
	reply, err := ask(model, "x", provider.Request{MaxTokens: 1})
	require.NoError(t, err)
	assert.True(t, reply.Cut)

	for _, flow := range engine.Catalog {
		for _, step := range flow.Steps {
			if step.TakesArtifact() {
				schema, _ := json.Marshal(lifecycle.Schema(flow, step))
				reply, err = ask(model, "x", provider.Request{MaxTokens: 3, Schema: schema})
				require.NoError(t, err, step.Name)
				assert.True(t, strings.HasPrefix(reply.Message.Text, "{"),
					"%s: the server holds the reply to the schema: %q", step.Name, reply.Message.Text)
			}
		}
	}

	t.Setenv("OPENAI_BASE_URL", "http://"+os.Getenv("OLLAMA_HOST")+"/v1")
	assert.Regexp(t, `(?s)1\thello.*I have read it\.`,
		r.open(Options{Model: "openai:tiny:latest"}).say("And through the compatible API?"))
	assert.Positive(t, r.chat.Cost().InputTokens)
}

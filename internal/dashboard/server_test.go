package dashboard_test

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/dashboard"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
)

type reply struct {
	status int
	header http.Header
	body   string
}

// request is a POST if it has a body. Headers come as names and values in turn.
func request(t *testing.T, address, body string, headers ...string) reply {
	t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	r, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	require.NoError(t, err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return reply{response.StatusCode, response.Header, string(text)}
}

func parsed(t *testing.T, address string) *url.URL {
	u, err := url.Parse(address)
	require.NoError(t, err)
	return u
}

func TestOnlyAPersonWithTheTokenChangesAnything(t *testing.T) {
	t.Parallel()
	p := testkit.New(t)
	gate := p.Gate(testkit.Tasks(1))
	address, _ := p.Dashboard()
	agents, _ := p.With("CLAUDECODE=1").Dashboard()
	own := parsed(t, address)
	origin, item, digest := "http://"+own.Host, "api/items/"+gate.ID, `{"digest": "`+gate.Digest+`"}`
	assert.Equal(t, "127.0.0.1", own.Hostname())

	for _, route := range [][2]string{
		{"", ""}, {"app.js", ""}, {"api/board", ""}, {"api/changes", ""}, {"api/memory", ""}, {item + "/approve", digest},
	} {
		path, body := route[0], route[1]
		for name, refused := range map[string]reply{
			"no token":            request(t, origin+"/"+path, body),
			"another run's token": request(t, origin+parsed(t, agents).Path+path, body),
			"another host":        request(t, address+path, body, "Host", "localhost.example.com:"+own.Port()),
			"another origin":      request(t, address+path, body, "Origin", "http://127.0.0.1:1"),
			"no origin":           request(t, address+path, body, "Origin", "null"),
			"another page":        request(t, address+path, body, "Sec-Fetch-Site", "same-site"),
		} {
			assert.Equal(t, http.StatusForbidden, refused.status, "%s: %s", name, path)
			assert.NotContains(t, refused.body, own.Path)
		}
	}
	policy := request(t, strings.TrimSuffix(address, "/"), "").header.Get("Content-Security-Policy")
	assert.Contains(t, policy, "default-src 'none'; script-src 'self';")

	assert.Contains(t, request(t, agents+item, "").body, `"read_only":true`)
	for _, path := range []string{item + "/approve", item + "/refine", "api/memory/any/forget"} {
		assert.Contains(t, request(t, agents+path, digest).body, `"code":"human_required"`, path)
	}

	for body, problem := range map[string]string{
		`{"feedback": " \n"}`: "is blank",
		`feedback`:            "not a JSON object",
		`{"feedback": "` + strings.Repeat("a", 300<<10) + `"}`: "longer than 256 KiB",
	} {
		bad := request(t, address+item+"/refine", body)
		assert.Equal(t, http.StatusBadRequest, bad.status)
		assert.Contains(t, bad.body, problem)
	}
	assert.Equal(t, http.StatusNotFound, request(t, address+"api/items/app-none", "").status)
	assert.Contains(t, request(t, address+item+"/approve", `{"digest": "000000000000"}`).body, `"code":"stale_digest"`)

	// The setting counts from the moment that it is made, also for a dashboard that was started before.
	p.Must("prism", "config", "approval", "signed")
	signed := request(t, address+item+"/approve", digest)
	assert.Equal(t, http.StatusForbidden, signed.status)
	assert.Contains(t, signed.body, "--sign")
	assert.Equal(t, view.AtGate, p.Next(gate.ID).State)

	p.Git("checkout", ".prism")
	assert.Equal(t, http.StatusOK, request(t, address+item+"/approve", digest, "Origin", origin).status)
	assert.Contains(t, p.Must("prism", "report", gate.ID), "(dashboard)")
}

func TestAnAgentsDashboardShowsNoOtherProjectsMemory(t *testing.T) {
	t.Parallel()
	p := testkit.Empty(t)
	other := p.In("../other")
	p.Git("init", "--quiet", other.Dir)
	other.Must("prism", "learn", "Theirs alone")
	persons, _ := p.Dashboard()
	agents, _ := p.With("CLAUDECODE=1").Dashboard()
	assert.Contains(t, request(t, persons+"api/memory?project=other", "").body, "Theirs alone")
	assert.Equal(t, http.StatusForbidden, request(t, agents+"api/memory?project=other", "").status)
	assert.Contains(t, request(t, agents+"api/memory", "").body, `"projects":[]`)
}

func TestATakenPortGivesWayToTheNext(t *testing.T) {
	t.Parallel()
	p := testkit.Empty(t)
	first, _ := p.Dashboard()
	second, _ := p.Dashboard("--port", parsed(t, first).Port())
	assert.NotEqual(t, parsed(t, first).Port(), parsed(t, second).Port())
	assert.Contains(t, request(t, second+"api/board", "").body, `"project":"app"`)
	assert.Empty(t, p.Git("status", "--porcelain", "--ignored"), "looking creates nothing")
	assert.Equal(t, 2, p.Run("", "prism", "dashboard", "--port", "70000").Code)
}

func TestAReadOfTheStoreGivesWayToAnAgent(t *testing.T) {
	t.Parallel()
	p := testkit.New(t)
	step, stuck := p.Step("lifecycle", "start", "Greet people"), p.Path("../stuck")
	hangOnce := `if [ "$1" = query ] && [ ! -e ` + stuck + ` ]; then echo yes > ` + stuck + `; exec sleep 3600; fi; ` +
		`exec "$BD" "$@"`
	address, _ := p.Spy(hangOnce).Dashboard()
	board := make(chan string, 1)
	go func() { board <- request(t, address+"api/board", "").body }()
	require.Eventually(t, func() bool { return p.Read(stuck) != "" }, time.Minute, 10*time.Millisecond)

	p.Submit(step, testkit.Spec)
	assert.Contains(t, <-board, `"phase":"design"`, "it reads again once the agent is done")
}

func TestTheBrowserIsGivenAnAddressThatWorksOnce(t *testing.T) {
	t.Parallel()
	p := testkit.Empty(t)
	opener := t.TempDir()
	for _, name := range []string{"xdg-open", "open"} {
		p.Write(filepath.Join(opener, name), "#!/bin/sh\necho \"$1\" > opened\n")
	}
	cmd := p.With("PATH="+opener).Command("prism", "dashboard", "--port", "0")
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	printed, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	require.Eventually(t, func() bool { return p.Read("opened") != "" }, time.Minute, 10*time.Millisecond)

	opened := strings.TrimSpace(p.Read("opened"))
	assert.NotContains(t, printed, opened)
	assert.Contains(t, request(t, opened, "").body, "<title>Prism</title>")
	assert.Equal(t, http.StatusForbidden, request(t, opened, "").status)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	assert.NoError(t, cmd.Wait())
}

func TestAnUnusedInvitationEndsOnceThePersonIsIn(t *testing.T) {
	t.Parallel()
	server, err := dashboard.Listen(t.Context(), t.TempDir(), 0)
	require.NoError(t, err)
	go func() { _ = server.Serve(t.Context()) }()
	assert.Equal(t, http.StatusOK, request(t, server.URL(), "").status)
	assert.Equal(t, http.StatusForbidden, request(t, server.OneTimeURL(), "").status)
}

//go:build browser

package dashboard_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/test/browsertest"
	"prism/internal/test/testkit"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// atGate is a page that shows a plan at its gate.
func atGate(t *testing.T) (p *testkit.Project, gate view.Step, page *browsertest.Page, address string) {
	t.Parallel()
	p = testkit.New(t)
	gate = p.Gate(testkit.Tasks(2))
	address, _ = p.Dashboard()
	page = browsertest.Launch(t).Open(address + "#/items/" + gate.ID)
	page.Await("#digest", gate.Digest)
	return p, gate, page, address
}

func TestBrowserRefinesAndApprovesByKeyboard(t *testing.T) {
	p, gate, page, address := atGate(t)
	page.Open(address + "#/")
	page.Await("#yours", "Greet people")
	page.TabTo("Review the plan")
	page.Key(input.Enter)
	page.Await("#digest", gate.Digest)
	page.TabTo("Refine")
	page.Key(input.Enter)
	page.Write("Greet in Welsh too.")
	p.Bd("update", gate.ID, "--title", "Greet everybody")
	page.Await("h1", "Greet everybody") // an update leaves what was typed
	page.TabTo("Send back")
	page.Key(input.Enter)
	page.Await("[aria-current=step]", "Design")
	design := p.Next(gate.ID)
	assert.Contains(t, design.Brief, "Greet in Welsh too.")

	second := p.Submit(design, strings.Replace(testkit.Design, "each part.", "each language.", 1)+"keep: [tasks]")
	page.Await(".delta .added", "+One text file for each language.")
	page.Await("#digest", second.Digest)
	page.TabTo("Approve")
	page.Key(input.Enter)
	page.Await("[aria-current=step]", "implement TASK-001")
	assert.Empty(t, page.Texts(".decision"))
	assert.Contains(t, p.Must("prism", "history", gate.ID), "plan "+second.Digest+", by dashboard")

	p.Bd("update", gate.ID+".1", "--status", "deferred")
	page.Await(".notice.bad", "nothing else is ready Next: bd update "+gate.ID+".1 --status open")
	page.Await("#waiting", "1")

	p.Bd("update", gate.ID, "--design", "One file for all.")
	page.Await(".tab .panel:first-child",
		"What changed since the last approval Design changed -One text file for each language.")
}

func TestBrowserNeverApprovesAPlanEditedAfterItLoaded(t *testing.T) {
	p, gate, page, _ := atGate(t)
	const changed = "The plan changed while this page was open"

	// The page hears of the edit, and a click that was meant for the old plan does nothing.
	p.Bd("update", gate.ID, "--design", "A first edit.")
	page.Await(".decision", changed)
	page.Press(".decision button", "Approve")
	assert.Equal(t, view.AtGate, p.Next(gate.ID).State)

	// The page has not heard of the edit, and sends the digest on the screen.
	require.NoError(t, proto.NetworkEnable{}.Call(page))
	require.NoError(t, proto.NetworkSetBlockedURLs{Urls: []string{"*/api/changes"}}.Call(page))
	require.NoError(t, page.Reload())
	page.Await("#live", "Offline")
	page.Await("button:enabled", "Approve")
	p.Bd("update", gate.ID, "--design", "A second edit.")
	assert.NotContains(t, page.Texts("main")[0], "A second edit.")
	page.Press(".decision button", "Approve")
	page.Await("#toast", "Not approved")
	page.Await(".decision", changed)
	page.Await("main", "A second edit.")
	assert.NotContains(t, p.Issue(gate.ID).Labels, record.LabelApproved)

	page.Press(".decision button", "I have read the new plan")
	page.Press(".decision button", "Approve")
	page.Await("[aria-current=step]", "implement")
	assert.Contains(t, p.Issue(gate.ID).Labels, record.LabelApproved)
}

func TestBrowserOffersNoApprovalToAnAgentOrWhereItMustBeSigned(t *testing.T) {
	p, gate, page, _ := atGate(t)
	p.Must("prism", "config", "approval", "signed")
	page.Await(".decision", "prism approve "+gate.ID+" --sign")
	page.Await(".notice", "Already modified, and not Prism's to commit: .prism/config.yaml")
	assert.Equal(t, []string{"Refine…"}, page.Texts(".decision .actions button"))

	p.Git("checkout", ".prism")
	agents, _ := p.With("PRISM_WORKER=1").Dashboard()
	page.Open(agents + "#/items/" + gate.ID)
	page.Await(".decision", "read-only")
	assert.Empty(t, page.Texts(".decision .actions button"))
}

func TestBrowserRefusesAnotherPageAndOneWithoutTheToken(t *testing.T) {
	t.Parallel()
	p := testkit.New(t)
	gate := p.Gate(testkit.Tasks(1))
	address, _ := p.Dashboard()
	page := browsertest.Launch(t).Open("http://" + parsed(t, address).Host + "/")
	page.Await("body", "Open the whole address")

	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("<p>Another page"))
	}))
	defer other.Close()
	page.Open(other.URL).Await("p", "Another page")
	// Such a request needs no leave from the browser, so only the server's own check stands in its way.
	const approve = `(address, digest) => ` +
		`fetch(address, {method: "POST", mode: "no-cors", body: JSON.stringify({digest})})` +
		`.then(reply => reply.status, () => 0)`
	route := address + "api/items/" + gate.ID + "/approve"
	browsertest.Value[int](page, approve, route, gate.Digest)
	assert.Equal(t, view.AtGate, p.Next(gate.ID).State)

	page.Open(address).Await("#yours", "Greet people")
	assert.Equal(t, http.StatusOK, browsertest.Value[int](page, approve, route, gate.Digest),
		"the same request from the page itself")
}

func TestBrowserFollowsTheCommandLineAndIdlesWithoutBd(t *testing.T) {
	t.Parallel()
	p := testkit.New(t)
	calls := p.Path("../bd-calls")
	address, stop := p.Spy(`echo "$1" >> ` + calls + `; exec "$BD" "$@"`).Dashboard()
	page := browsertest.Launch(t).Open(address)
	page.Await("#yours", "Nothing is open.")
	browsertest.Value[bool](page, `() => window.notReloaded = true`)

	step := start(p, "Greet people")
	page.Await("[data-phase=specify]", "Greet people")
	page.Await("#yours", "Nothing waits for you.")
	p.Submit(step, testkit.Spec+testkit.Design+testkit.Tasks(1))
	page.Await("#yours", "Plan to approve")
	page.Press("[data-phase=human] a", "Greet people")
	page.Await("[aria-current=step]", "gate")
	require.NoError(t, page.StopLoading()) // which cuts the stream
	p.Step("cancel", step.ID)
	page.Await(".title .state", "cancelled")
	page.Press("nav a", "Work")
	page.Await(".ended", "cancelled")
	page.Key(input.Slash)
	page.Write("no such title")
	page.Await("#lanes", "Nothing matches.")
	assert.True(t, browsertest.Value[bool](page, `() => window.notReloaded`))

	const requests = `() => performance.getEntriesByType("resource").length`
	require.Contains(t, p.Read(calls), "query", "the spy sees the dashboard's calls")
	activity := func() string { return fmt.Sprint(p.Read(calls), browsertest.Value[int](page, requests)) }
	// A refresh may still be under way, so the page gets a few chances to stay quiet.
	quiet := false
	for attempt := 0; attempt < 4 && !quiet; attempt++ {
		before := activity()
		time.Sleep(6 * time.Second) // longer than the interval for a store that cannot be watched
		quiet = activity() == before
	}
	assert.True(t, quiet, "an idle page goes on asking")

	stop()
	page.Await("#trouble", "The dashboard has stopped")
}

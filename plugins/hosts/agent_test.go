//go:build hosts

package hosts

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/host"
	"prism/internal/test/hosttest"
	"prism/internal/test/modeltest"
	"prism/internal/test/testkit"
	"prism/lifecycle/view"
	"prism/plugins"
)

func TestMain(m *testing.M) {
	hosttest.Isolate()
	testkit.Main(m)
}

// agent is a real host in a real project, whose model the test plays.
type agent struct {
	*hosttest.Session
	t       *testing.T
	project *testkit.Project
	turns   int
}

func eachHost(t *testing.T, test func(*testing.T, *hosttest.Host)) {
	t.Parallel()
	for _, h := range hosttest.All {
		t.Run(h.Name, func(t *testing.T) {
			t.Parallel()
			test(t, h)
		})
	}
}

// newAgent installs the named plugins, or all of them, as a user would.
func newAgent(t *testing.T, h *hosttest.Host, project *testkit.Project, names ...string) *agent {
	a := &agent{Session: hosttest.New(t, h, project.Dir, testkit.Bin(t)), t: t, project: project}
	a.Run("prism", append([]string{"plugins", "install", h.Name}, names...)...)
	return a
}

// invoke is what a person types to start the first skill of a plugin.
func (a *agent) invoke(name, request string) string {
	h, _ := host.Named(a.Host.Name)
	chosen, _ := plugins.Select([]string{name})
	return chosen[0].Invocation(h, chosen[0].Skills[0]) + " " + request
}

// open starts the host's screen, and answers its questions as a person would.
func (a *agent) open(args ...string) *hosttest.Screen {
	screen := a.Interactive(args...)
	switch a.Host {
	case hosttest.Claude:
		screen.Await("accept edits on")
	case hosttest.Codex:
		screen.Choose("Trust all and continue", "2\r")
		screen.Await("Ask Codex")
	case hosttest.Copilot:
		screen.Choose("Do you trust the files", "\r")
		screen.Await("/ commands")
	case hosttest.OpenCode:
		screen.Await("Ask anything")
	}
	return screen
}

// say types a message, plays the steps, and waits for the end of the turn. It returns what the model was sent.
func (a *agent) say(screen *hosttest.Screen, message string, steps ...modeltest.Step) []modeltest.Request {
	a.turns++
	ending, before := fmt.Sprintf("Turn%dEnded", a.turns), len(a.Model.Requests())
	a.Model.Script(append(steps, modeltest.Say(ending))...)
	screen.Send(message)
	screen.Await(ending)
	return a.Model.Requests()[before:]
}

var startCommand = regexp.MustCompile(`prism lifecycle start [^\n]*<<'EOF'`)

// startAsTaught runs the start command that the skill shows, so it fails unless the host has loaded the skill.
func (a *agent) startAsTaught(w http.ResponseWriter, request modeltest.Request) {
	command := startCommand.FindString(request.Text())
	assert.NotEmpty(a.t, command, "the model was not given the skill")
	a.Shell(command+"\nGreet people\nEOF")(w, request)
}

func (a *agent) next() modeltest.Step { return a.Shell("prism lifecycle next") }

// item is the step of the project's only open item, as a person at a terminal sees it.
func (a *agent) item() view.Step {
	open := testkit.JSON[struct{ Items []view.Step }](a.project, 0, "", "status").Items
	require.Len(a.t, open, 1)
	return open[0]
}

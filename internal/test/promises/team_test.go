//go:build rigs

package promises

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// server is a dolt sql-server on loopback.
type server struct {
	*testkit.Project
	port string
	cmd  *exec.Cmd
}

func newServer(t *testing.T) *server {
	t.Helper()
	require.FileExists(t, os.Getenv("DOLT"), "run `make test-rigs`")
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &server{Project: testkit.Empty(t).With("DOLT_DISABLE_EVENT_FLUSH=1"),
		port: strconv.Itoa(free.Addr().(*net.TCPAddr).Port)}
	require.NoError(t, free.Close())
	s.Write(s.Home+"/.dolt/config_global.json",
		`{"metrics.disabled":"true","versioncheck.disabled":"true","user.name":"Dev","user.email":"dev@example.com"}`)
	s.start()
	t.Cleanup(s.kill)
	return s
}

func (s *server) start() {
	s.cmd = s.Command(os.Getenv("DOLT"), "sql-server", "--host", "127.0.0.1", "--port", s.port)
	require.NoError(s.T, s.cmd.Start())
	require.Eventually(s.T, func() bool {
		connection, err := new(net.Dialer).DialContext(s.T.Context(), "tcp", "127.0.0.1:"+s.port)
		return err == nil && connection.Close() == nil
	}, 2*time.Minute, 50*time.Millisecond)
}

func (s *server) kill() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}

func TestRigTwoClonesOnOneServer(t *testing.T) {
	t.Parallel()
	s := newServer(t)

	// The first clone brings the store that Prism made for it alone, as docs/teams.md says to.
	a := testkit.New(t).With("TMPDIR=" + t.TempDir())
	private := a.Gate(testkit.Tasks(2))
	a.Sh("bd export -o ../issues.jsonl && mv .beads ../private-beads")
	a.Bd("init", "--server", "--external", "--server-host", "127.0.0.1", "--server-port", s.port, "--prefix", "app",
		"--stealth", "--skip-hooks", "--skip-agents", "--non-interactive", "--quiet")
	a.Bd("import", "../issues.jsonl")
	b := testkit.Empty(t).With("TMPDIR=" + t.TempDir())
	b.Sh("mkdir -m 700 .beads && cp " + a.Path(".beads/metadata.json") + " .beads")
	require.Equal(t, private.Digest, b.Next(private.ID).Digest)
	exactlyOneWinsAndTheAssigneeStays(t, a, b)
	aCloneThatReadTooEarlyLoses(t, a, b)
	theMarkOfAKilledCloneIsTakenOver(t, a, b)
	aServerThatGoesAwayLosesNothing(t, s, a, b, private)
}

func exactlyOneWinsAndTheAssigneeStays(t *testing.T, a, b *testkit.Project) {
	step := start(a)
	a.Bd("update", step.ID, "--assignee", "Ann Lee", "--status", "in_progress")
	clones := []*testkit.Project{a, b}
	same := together(2, func(i int) reply { return submit(clones[i], step, testkit.Spec) })
	require.Equal(t, same[0].Ticket, same[1].Ticket, "the same artifact twice is no conflict")
	step = same[0].Step
	for _, artifact := range []string{
		"back: {to: specify, reason: Clone %d.}", testkit.Spec + "constraints: Clone %d.", testkit.Design +
			testkit.Tasks(2) + "risks: Clone %d.",
	} {
		replies := together(2, func(i int) reply { return submit(clones[i], step, fmt.Sprintf(artifact, i)) })
		won := winner(t, replies)
		step = replies[won].Step
		stored := b.Issue(step.ID)
		assert.Contains(t, encoded(t, stored), fmt.Sprintf("Clone %d.", won))
		assert.Equal(t, "Ann Lee in_progress", stored.Assignee+" "+stored.Status)
	}
	assert.Len(t, b.Issues(`parent="`+step.ID+`"`), 2)
	assert.Equal(t, record.Cancelled, b.Step("cancel", step.ID).Standing)
	assert.Equal(t, "Ann Lee", b.Issue(step.ID).Assignee)
}

func aCloneThatReadTooEarlyLoses(t *testing.T, a, b *testkit.Project) {
	step := start(a)
	a.Write("../theirs", testkit.Spec+"constraints: Theirs.")
	overtaken := b.Spy(fmt.Sprintf(`if [ "$1" = update ] && mkdir %s 2>/dev/null; then
			(cd %s && env -u BEADS_DIR prism lifecycle submit %s ../theirs) >/dev/null; fi
			exec "$BD" "$@"`, a.Path("../once"), a.Dir, step.Ticket))
	overtaken.Rejected(fault.StaleTicket, step, testkit.Spec+"constraints: Mine.")
	assert.Contains(t, b.Issue(step.ID).Description, "Theirs.")
	assert.Empty(t, b.Issue(step.ID).Assignee)
}

func theMarkOfAKilledCloneIsTakenOver(t *testing.T, a, b *testkit.Project) {
	step := start(a)
	a.Bd("update", step.ID, "--assignee", "Ann Lee")
	a.Spy(`case "$*" in *--metadata*) exit 1; esac; exec "$BD" "$@"`).Run(testkit.Spec, "prism", "lifecycle", "submit",
		step.Ticket)
	require.NotEqual(t, "Ann Lee", b.Issue(step.ID).Assignee)
	b.Submit(step, testkit.Spec)
	assert.Equal(t, "Ann Lee", b.Issue(step.ID).Assignee)
}

func aServerThatGoesAwayLosesNothing(t *testing.T, s *server, a, b *testkit.Project, private view.Step) {
	b.Approve(private)
	step := a.Implement(a.Next(private.ID))
	s.kill()
	failed := submit(a, step, testkit.Accept)
	assert.Equal(t, 1, failed.Exit)
	assert.Contains(t, failed.Error.Remedy, "bring the Dolt server back", failed.Error.Message)
	s.start()
	require.Eventually(t, func() bool { return a.Run("", "bd", "list").Code == 0 }, time.Minute, time.Second)
	a.Finish(a.Submit(step, testkit.Accept))
	assert.Equal(t, record.Finished, b.Next(private.ID).Standing)
	assert.Equal(t, 1, commitsOf(a, private.ID))
}

package runner_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/internal/worker"
	"prism/lifecycle/view"
)

// agentScript plays a model. It keeps each input as seen/STEP.N, and runs the script STEP.N or else STEP.
const agentScript = `#!/bin/sh
export HERE="${0%/*}"
cat > "$HERE/input"
long=$(sed -n 's/^Your brief is in the file \(.*\) and is long.*/\1/p' "$HERE/input")
test -z "$long" || cat "$long" >> "$HERE/input"
set -- $(grep -o '# [^ ]* · [a-z]*\( TASK-[0-9]*\)\?' "$HERE/input" | head -n 1)
export ID="$2" STEP="$4" PART="$(echo "$5" | tr A-Z a-z).txt"
mkdir -p "$HERE/seen"
n=1
while test -e "$HERE/seen/$STEP.$n"; do n=$((n + 1)); done
cp "$HERE/input" "$HERE/seen/$STEP.$n"
echo "$STEP" $NAME $PROVIDER $MODEL $PERMISSIONS >> "$HERE/calls"
test -e "$HERE/$STEP.$n" && exec sh "$HERE/$STEP.$n"
exec sh "$HERE/$STEP"
`

const (
	request = "Greet people"
	write   = `echo "hello from $ID" >> "$PART"` + "\n"
	repair  = "verdict: repair\nfindings: [{severity: major, text: The greeting is too short.}]"
	roadmap = "stories: [{key: STORY-001, title: Greet, request: Greet people, covers: [REQ-HI-001]}]"
)

// say is the script that replies with a text.
func say(reply string) string { return "cat <<'END'\n" + reply + "\nEND\n" }

// agent is a project whose configured worker is a script.
type agent struct {
	*testkit.Project
	dir string
}

// newAgent does every step well, except those in scripts.
func newAgent(t *testing.T, scripts map[string]string) agent {
	t.Parallel()
	a := agent{testkit.New(t), t.TempDir()}
	a.Write(a.program(), agentScript)
	a.Write(filepath.Join(a.Home, ".prism", "config.yaml"), "worker: exec:"+a.program()+"\n")
	a.script(map[string]string{
		"specify": say(testkit.Spec), "design": say(testkit.Design), "breakdown": say(testkit.Tasks(1)),
		"plan":  say(testkit.Spec + testkit.Design + testkit.Tasks(1)),
		"frame": say(testkit.Spec), "architecture": say(testkit.Design),
		"roadmap": say(roadmap), "validation": say(testkit.Pass),
		"implement": write + say(testkit.Did), "review": say(testkit.Accept), "verify": say(testkit.Pass),
	})
	a.script(scripts)
	return a
}

func (a agent) program() string { return filepath.Join(a.dir, "agent") }

func (a agent) script(scripts map[string]string) {
	for name, script := range scripts {
		a.Write(filepath.Join(a.dir, name), script)
	}
}

// file reads what the agent has kept.
func (a agent) file(name string) string { return a.Read(filepath.Join(a.dir, name)) }

func (a agent) calls() string {
	return strings.ReplaceAll(strings.TrimSpace(a.file("calls")), "\n", ", ")
}

type result struct {
	view.Step
	Steps    int
	Cost     worker.Cost
	Continue string
	Outcomes []view.BatchOutcome
	Error    fault.Refusal
}

// run runs prism run, which must end with an exit code.
func run(p *testkit.Project, code int, args ...string) result {
	p.T.Helper()
	return testkit.JSON[result](p, code, "", append([]string{"run"}, args...)...)
}

func (a agent) run(code int, args ...string) result {
	a.T.Helper()
	return run(a.Project, code, args...)
}

func (a agent) requireCommitted() {
	a.T.Helper()
	require.Equal(a.T, "feat: greet", a.Git("log", "-1", "--format=%s"))
	require.Contains(a.T, a.Git("show", "HEAD:task-001.txt"), "hello")
	require.Empty(a.T, a.Git("status", "--short"))
}

// hang is a script that never ends, with a child in its group and one that has left it.
const hang = `sleep 600 & near=$!
setsid sleep 600 >/dev/null 2>&1 &
echo $$ $near $! >> "$HERE/pids"
wait
`

// awaitHangs waits until so many scripts have hung.
func (a agent) awaitHangs(count int) {
	a.T.Helper()
	started := func() bool { return strings.Count(a.file("pids"), "\n") == count }
	require.Eventually(a.T, started, 2*time.Minute, 20*time.Millisecond)
}

// requireGone waits for processes to end. One that nobody has reaped yet has ended.
func (a agent) requireGone(pids ...string) {
	a.T.Helper()
	for _, pid := range pids {
		_, err := strconv.Atoi(pid)
		require.NoError(a.T, err)
		ended := func() bool { return a.Read("/proc/"+pid+"/cmdline") == "" }
		require.Eventually(a.T, ended, 20*time.Second, 20*time.Millisecond, "process %s lives", pid)
	}
}

func (a agent) hung() []string { return strings.Fields(a.file("pids")) }

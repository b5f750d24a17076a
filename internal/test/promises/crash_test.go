package promises

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"prism/internal/fault"
	"prism/internal/test/testkit"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// killer stands in front of bd and git. It lists their writes, and at write number $AT kills Prism:
// before the write, during it (the writer dies too), after it, or with the writer left to go on as an orphan.
const killer = `tool=${0##*/}; real=$BD; [ $tool = git ] && real=$GIT
case "$tool $1" in
"bd create" | "bd update" | "bd batch" | "git update-index" | "git update-ref") ;;
*) exec "$real" "$@";;
esac
echo $tool >> "$LAB/writes"
[ $(wc -l < "$LAB/writes") = "$AT" ] || exec "$real" "$@"
export PRISM=$(cat "$LAB/pid")
size() { wc -c < .beads/embeddeddolt/app/.dolt/noms/vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv; }
cat > "$LAB/stdin"; exec < "$LAB/stdin" > /dev/null 2>&1
case "$tool $WHEN" in
*before) kill -9 $PRISM;;
*after) "$real" "$@"; kill -9 $PRISM;;
*orphan) kill -9 $PRISM; sleep 1; exec "$real" "$@";;
"bd during")
	was=$(size); "$real" "$@" < "$LAB/stdin" &
	while [ $(size) = $was ] && kill -0 $!; do sleep 0.005; done
	kill -9 $! $PRISM; wait;;
"git during")
	[ $1 = update-ref ] && exec "$real" -c core.hooksPath="$LAB" "$@"
	sleep 1 | "$real" "$@" &
	until [ -e .git/index.lock ]; do sleep 0.005; done
	kill -9 $! $PRISM;;
esac`

// killerHook runs while git holds the branch's lock.
const killerHook = "#!/bin/sh\nkill -9 $PRISM $PPID\n"

// lab runs each command of a lifecycle once undisturbed, and then again from the same state for each kill point.
type lab struct {
	*testkit.Project
	killing *testkit.Project
	dir     string
	random  *rand.Rand
	kills   int
}

func newLab(t *testing.T) *lab {
	p := project(t).With("TMPDIR=" + t.TempDir())
	l := &lab{Project: p, dir: t.TempDir(), random: rand.New(rand.NewPCG(1, 1))}
	l.killing = p.Spy(killer).With("LAB="+l.dir, "GIT="+p.Sh("command -v git"))
	l.killing.Sh(`spy=$(command -v bd) && cp "$spy" "${spy%/bd}/git"`)
	p.Write(l.dir+"/reference-transaction", killerHook)
	t.Cleanup(func() { t.Logf("%d kill points", l.kills) })
	return l
}

func (l *lab) run(at int, when, stdin string, args []string) testkit.Result {
	l.Write(l.dir+"/writes", "")
	return l.killing.With(fmt.Sprint("AT=", at), "WHEN="+when).
		Run(stdin, "sh", append([]string{"-c", `echo $$ > "$LAB/pid"; exec prism --json "$@"`, "sh"}, args...)...)
}

// state is all that must not depend on a crash: the step, the issues, their history's length, and git.
func (l *lab) state(step view.Step) string {
	lines := map[string]string{
		"step": fmt.Sprintln(step.ID, step.State, step.Step, step.Task, step.Digest),
		"git":  l.Sh("git log --format=%B --name-only; git status --porcelain"),
	}
	for _, issue := range l.Issues(`id="app-*"`) {
		record := recordOf(issue.Metadata["prism"])
		lines[issue.ID] = fmt.Sprintln(issue.Title, issue.Status, issue.Labels, issue.Description, issue.Design,
			record.Step, len(record.History), record.Outcome != nil && record.Outcome.Commit.ID != "")
	}
	root, _, _ := strings.Cut(step.ID, ".")
	return strings.ReplaceAll(fmt.Sprint(lines), root, "ID")
}

// do runs the command that answers a step. What follows builds on the last recovery.
func (l *lab) do(from view.Step, stdin string, args ...string) view.Step {
	l.Sh(`rm -rf ../saved && cp -Rp . ../saved`)
	undisturbed := decode(l.Project, l.run(0, "", stdin, args))
	require.Zero(l.T, undisturbed.Exit, undisturbed.Error)
	step, want := undisturbed.Step, ""
	for i, tool := range strings.Fields(l.Read(l.dir + "/writes")) {
		for _, when := range []string{"before", "during", "after", "orphan"} {
			if oneIn := map[string]int{"bd": 8, "git": 4}[tool]; l.random.IntN(scale(oneIn, 1)) != 0 {
				continue
			}
			if l.kills++; want == "" {
				want = l.state(step)
			}
			point := fmt.Sprintf("%s write %d (%s) of %s at %s", when, i+1, tool, args, from.Step)
			l.In("..").Sh(`rm -rf app && cp -Rp saved app`)
			require.Equal(l.T, -1, l.run(i+1, when, stdin, args).Code, "not killed "+point)

			resumed := l.repeat("", []string{"lifecycle", "next"})
			undone := resumed.Ticket == from.Ticket
			if undisturbed.State == view.Finished && resumed.Error.Code == fault.AmbiguousItem {
				resumed.Step = l.Next(undisturbed.ID) // nothing is open any more
			}
			if undone {
				assert.False(l.T, tool == "bd" && (when == "after" || when == "orphan"), "the artifact was lost "+point)
				resumed = l.repeat(stdin, args)
			}
			step = resumed.Step
			require.Equal(l.T, want, l.state(step), "%s: %+v", point, resumed.Error)
		}
	}
	return step
}

// repeat runs a command again, after the remedy for the lock that a killed git leaves.
func (l *lab) repeat(stdin string, args []string) reply {
	again := decode(l.Project, l.run(0, "", stdin, args))
	if strings.HasSuffix(again.Error.Remedy, ".lock") {
		l.Sh(again.Error.Remedy)
		again = decode(l.Project, l.run(0, "", stdin, args))
	}
	return again
}

func (l *lab) submit(step view.Step, artifact string) view.Step {
	return l.do(step, artifact, "lifecycle", "submit", step.Ticket)
}

// finish takes an item from its gate to its end.
func (l *lab) finish(step view.Step) {
	for step.State != view.Finished {
		switch step.Step {
		case "gate":
			step = l.do(step, "", "approve", step.ID, "--digest", step.Digest)
		case "specify":
			step = l.submit(step, testkit.Spec+testkit.Design+testkit.Tasks(1))
		case "implement":
			l.Write(testkit.Part(step.Task), "hello from "+step.ID)
			step = l.submit(step, testkit.Did)
		case "review":
			step = l.submit(step, testkit.Accept)
		case "verify":
			step = l.submit(step, testkit.Pass)
			assert.NotContains(l.T, l.Git("status", "--porcelain"), "task-")
		default:
			step = l.submit(step, strings.Split(testkit.Pass, "commit_message")[0])
		}
	}
	assert.Equal(l.T, record.Finished, step.Standing)
	assert.Empty(l.T, l.Issues("status=open"))
}

func TestKillsThroughoutAStory(t *testing.T) {
	l := newLab(t)
	l.Sh("echo staged > mine.txt && git add mine.txt && echo edited >> README.md")
	step := l.do(view.Step{}, "", "lifecycle", "start", "Greet people")
	for _, artifact := range []string{
		testkit.Spec, testkit.Design, testkit.Tasks(2), "{decision: refine, feedback: The other way round.}",
		`keep: [design]
drop: [{key: TASK-002, reason: Too much.}]
tasks:
  - {key: TASK-003, title: First, covers: [REQ-HI-001], done_when: It greets., check: grep -q hello task-003.txt}
  - {key: TASK-001, title: Second, covers: [REQ-HI-001], done_when: It greets., check: grep -q hello task-001.txt,
     after: [TASK-003]}`,
	} {
		step = l.submit(step, artifact)
	}
	l.finish(step)
	assert.Len(t, l.Issues(`parent="`+step.ID+`"`), 3)
	assert.Equal(t, 1, commitsOf(l.Project, step.ID))
	assert.Equal(t, " M README.md\nA  mine.txt", l.Git("status", "--porcelain"))
}

func TestKillsThroughoutAnEpic(t *testing.T) {
	l := newLab(t)
	step := l.do(view.Step{}, "", "lifecycle", "start", "--epic", "Greet people")
	for _, artifact := range []string{testkit.Spec, testkit.Design, roadmap} {
		step = l.submit(step, artifact)
	}
	l.finish(step)
	assert.Len(t, l.Issues(`id="app-*"`), 5)
	assert.Equal(t, []int{1, 1}, []int{commitsOf(l.Project, step.ID+".1"), commitsOf(l.Project, step.ID+".2")})
}

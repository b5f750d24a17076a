package commits

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"

	"prism/internal/engine"
	"prism/internal/prose"
	"prism/lifecycle"
	"prism/lifecycle/lifecycletest"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

const storyID = "app-1"

// store is the engine's Store, in memory.
type store struct {
	issues lifecycletest.Store
	// aroundWrite, if set, makes each write.
	aroundWrite func(write func() error) error
}

func (store) Lock(context.Context) (func(), error)          { return func() {}, nil }
func (store) Token() string                                 { return "" }
func (store) Compact(context.Context) error                 { return nil }
func (s store) All(context.Context) ([]record.Issue, error) { return s.issues.All(), nil }

func (store) Watch(ctx context.Context, read func(context.Context) error) error { return read(ctx) }

func (s store) Family(ctx context.Context, _ string) ([]record.Issue, error) { return s.All(ctx) }

func (s store) Create(ctx context.Context, issue record.Issue) (record.Issue, error) {
	issue.ID, issue.Status = storyID, record.StatusOpen
	return issue, s.Apply(ctx, record.Write{Create: []record.Issue{issue}})
}

func (s store) Apply(_ context.Context, write record.Write) error {
	apply := func() error { return s.issues.Apply(write) }
	if s.aroundWrite == nil {
		return apply()
	}
	return s.aroundWrite(apply)
}

func open(dir string, s store) (*engine.Engine, error) {
	e, err := engine.Open(dir)
	if err == nil {
		e.Store, e.Wait, e.Actor = s, engine.Forever, "Dev"
	}
	return e, err
}

// command is a call of Prism that can be sent to another process: a submit, `prism commit`, or else a look.
type command struct {
	Ticket, Artifact string
	Commit           bool
}

func (c command) run(ctx context.Context, e *engine.Engine) (view.Step, error) {
	switch {
	case c.Commit:
		return e.Commit(ctx, storyID, "fix: greet")
	case c.Ticket != "":
		return e.Submit(ctx, c.Ticket, []byte(c.Artifact))
	default:
		return e.Next(ctx, storyID, lifecycle.Look{})
	}
}

// kill is the point at which a command or its job dies: at the Nth git call that has Word among its arguments, or at
// the Nth write to the store.
type kill struct {
	Word  string
	Nth   int
	After bool
}

const storeWrite = "a write to the store"

// doomedCommand makes the test binary run one command that is to be killed.
const doomedCommand = "run-doomed"

type doomed struct {
	Command command
	Kill    kill
	// Folder holds the store's file, and the count of calls that are left.
	Folder string
}

// gitWrapper is a script that stands in for git, to which the real one is $git.
func gitWrapper(script string) string {
	return "#!/bin/sh\ngit=" + prose.ShellWord(realGit) + "\n" + script + "\nexec \"$git\" \"$@\"\n"
}

// pathWith is the PATH with a folder first.
func pathWith(dir string) string { return dir + string(os.PathListSeparator) + os.Getenv("PATH") }

// runToKill runs a command in a process of its own, and reports whether it came as far as the kill.
func (g *game) runToKill(c command, at kill) (killed bool) {
	place := folder{g.t, g.t.TempDir()}
	place.write("left", strconv.Itoa(at.Nth)+"\n")
	place.write("git", gitWrapper(fmt.Sprintf(`case "$*" in *%s*)
	read -r left <%[2]s; echo $((left - 1)) >%[2]s
	if [ "$left" = 1 ]; then %s kill -9 $PPID; exit 1; fi
esac`, prose.ShellWord(at.Word), prose.ShellWord(place.path("left")), prose.When(at.After, `"$git" "$@";`))))
	require.NoError(g.t, saveIssues(place.dir, g.issues))
	order, err := json.Marshal(doomed{c, at, place.dir})
	self, selfErr := os.Executable()
	require.NoError(g.t, errors.Join(err, selfErr))
	cmd := exec.CommandContext(g.t.Context(), self, doomedCommand)
	cmd.Dir, cmd.Stdin = g.dir, strings.NewReader(string(order))
	cmd.Env = append(os.Environ(), "PATH="+pathWith(place.dir))
	out, err := cmd.CombinedOutput()
	require.True(g.t, err == nil || !cmd.ProcessState.Exited(), "%v: %s", err, out)
	killed = err != nil
	g.issues, err = loadIssues(place.dir)
	require.NoError(g.t, err)
	left, _ := strconv.Atoi(strings.TrimSpace(place.read("left")))
	return killed || left < 1
}

func runDoomed() error {
	var order doomed
	if err := json.NewDecoder(os.Stdin).Decode(&order); err != nil {
		return err
	}
	issues, err := loadIssues(order.Folder)
	if err != nil {
		return err
	}
	writes := 0
	e, err := open(".", store{issues, func(write func() error) (err error) {
		writes++
		fatal := order.Kill.Word == storeWrite && writes == order.Kill.Nth
		if !fatal || order.Kill.After {
			err = errors.Join(write(), saveIssues(order.Folder, issues))
		}
		if fatal {
			self, _ := os.FindProcess(os.Getpid()) // it is there
			return self.Kill()
		}
		return err
	}})
	if err == nil {
		_, _ = order.Command.run(context.Background(), e) // nobody reads the answer: the game looks again
	}
	return err
}

func saveIssues(dir string, issues lifecycletest.Store) error {
	data, err := json.Marshal(issues)
	return errors.Join(err, os.WriteFile(filepath.Join(dir, "issues"), data, 0o600))
}

func loadIssues(dir string) (issues lifecycletest.Store, err error) {
	data, err := os.ReadFile(filepath.Join(dir, "issues"))
	if err == nil {
		err = json.Unmarshal(data, &issues)
	}
	return issues, err
}

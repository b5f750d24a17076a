package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"prism/internal/lists"
	"prism/internal/prose"
)

// Long enough for a commit hook that runs the tests.
const gitDeadline = 15 * time.Minute

// Environ is this process's environment without the variables by which a git hook would point git elsewhere.
func Environ() []string {
	pointers := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(pointers, name)
	})
}

type invocation struct {
	stdin string
	env   []string
	// input and output, if set, stand in for stdin and for the text that is returned. They are for what may be large.
	input  io.Reader
	output io.Writer
}

// failure is git exiting with an error.
type failure struct {
	command, said string
	err           error
}

func (f *failure) Error() string { return fmt.Sprintf("git %s: %v: %s", f.command, f.err, f.said) }

func (r *Repo) run(ctx context.Context, in invocation, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitDeadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = r.Root, &stderr, time.Second
	cmd.Stdin, cmd.Stdout = cmp.Or[io.Reader](in.input, strings.NewReader(in.stdin)), cmp.Or[io.Writer](in.output, &stdout)
	cmd.Env = append(Environ(), in.env...)
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		const longest = 1000
		said := strings.TrimSpace(cmp.Or(stderr.String(), stdout.String()))
		isCommand := func(arg string) bool { return arg[0] != '-' && !strings.Contains(arg, "=") }
		return "", &failure{args[slices.IndexFunc(args, isCommand)], prose.Tail(said, longest), err}
	}
	return stdout.String(), nil
}

// read runs a command that changes nothing, not even the index's timestamps.
func (r *Repo) read(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, invocation{env: []string{"GIT_OPTIONAL_LOCKS=0"}}, args...)
}

// private runs a command that reads the repository's objects and Prism's, and writes only Prism's.
func (r *Repo) private(ctx context.Context, in invocation, args ...string) (string, error) {
	objects, err := r.Local.Folder(objectsFolder)
	if err != nil {
		return "", err
	}
	in.env = append(in.env, "GIT_OBJECT_DIRECTORY="+objects,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES="+quote(filepath.Join(r.Common, "objects")))
	return r.run(ctx, in, append([]string{"-c", "core.fsync=none"}, args...)...)
}

// throughFile runs a command whose output may be too large to hold, and lets another read it.
func (r *Repo) throughFile(ctx context.Context, in invocation, args []string, read func(io.Reader) error) error {
	file, err := os.CreateTemp("", "prism-git")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	in.output = file
	if _, err = r.private(ctx, in, args...); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return err
	}
	return read(file)
}

// Command is a git command for this work tree, as a person can paste it.
func (r *Repo) Command(args ...string) string {
	return strings.Join(lists.Map(append([]string{"git", "-C", r.Root}, args...), prose.ShellWord), " ")
}

// quote writes a path in git's C style, which holds any bytes.
func quote(path string) string {
	var out strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b == '"' || b == '\\' {
			out.WriteString(`\` + strconv.FormatInt(int64(b)+0o1000, 8)[1:])
		} else {
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}

func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// Version is git's version number.
func Version(ctx context.Context) (string, error) {
	out, err := (&Repo{}).read(ctx, "version")
	if words := strings.Fields(out); len(words) > 2 {
		return words[2], nil
	}
	return "", cmp.Or(err, fmt.Errorf("git version printed %q", out))
}

// Package beads is the only code that runs bd. It reads and writes issues by exact ID,
// with deadlines and with telemetry off, and leaves alone what Prism does not own.
package beads

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/process"
	"prism/internal/prose"
)

// MinVersion is the first bd whose updates are one transaction each.
const MinVersion = "1.3.0"

// The exit code of an update whose guard did not hold.
const exitGuardMismatch = 13

// Binary finds bd on PATH, or else beside this program.
func Binary() (string, error) {
	if path, err := exec.LookPath("bd"); err == nil {
		return path, nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	beside := filepath.Dir(self)
	if path, err := exec.LookPath(filepath.Join(beside, "bd")); err == nil {
		return path, nil
	}
	return "", &fault.Failure{
		Err:    errors.New("bd (Beads) is neither on PATH nor beside prism"),
		Remedy: "put bd in " + beside + howToGet(beside),
	}
}

// howToGet ends a remedy. Whoever unpacked an archive may have no Go, so the download comes first.
func howToGet(dir string) string {
	return ": download it from https://github.com/gastownhall/beads/releases, " +
		"or build it there with Go and a C compiler: GOBIN=" +
		prose.ShellWord(dir) + " CGO_ENABLED=1 go install -tags=gms_pure_go github.com/steveyegge/beads/cmd/bd@v" + MinVersion
}

// Version asks a bd for its version, and fails if that is too old.
func Version(ctx context.Context, binary string) (string, error) {
	out, err := call{binary: binary, args: []string{"version", "--json"}, deadline: time.Minute}.run(ctx)
	var reply struct{ Version string }
	if err == nil {
		err = json.Unmarshal(out, &reply)
	}
	release, _, _ := strings.Cut(strings.TrimPrefix(reply.Version, "v"), "-")
	if err == nil && version.Compare("go"+release, "go"+MinVersion) < 0 {
		err = fmt.Errorf("it is version %s", reply.Version)
	}
	if err != nil {
		return "", &fault.Failure{
			Err:    fmt.Errorf("%s is not bd %s or later: %w", binary, MinVersion, err),
			Remedy: "replace it" + howToGet(filepath.Dir(binary)),
		}
	}
	return reply.Version, nil
}

type call struct {
	binary, dir string
	args, env   []string
	stdin       string
	// A bd that waits for its lock waits for ever, and says nothing.
	deadline time.Duration
	// lock, if set, is to last as long as bd does: a write that outlives a killed Prism must not overtake the next.
	lock *process.Lock
}

func (c call) run(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.binary, c.args...)
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "BD_JSON_ENVELOPE=")
	})
	cmd.Env = slices.Concat(inherited, []string{"BD_DISABLE_METRICS=1"}, c.env)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.WaitDelay = c.dir, time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.stdin), &stdout, &stderr
	if c.lock != nil {
		c.lock.HoldDuring(cmd)
	}
	err := cmd.Run()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // a server that bd started may keep its output open
		return stdout.Bytes(), nil
	case cmd.ProcessState.ExitCode() == exitGuardMismatch:
		return nil, ErrChanged
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, &fault.Failure{
			Err: fmt.Errorf("bd %s did not finish within %s: another bd may hold the database", c.args[0], c.deadline),
			Remedy: "end any other bd process, then run `prism lifecycle next`; " +
				"for a slow store, raise `prism config bd_timeout`",
		}
	}
	const longest = 1500
	said := strings.TrimSpace(stderr.String() + "\n" + stdout.String()) // which of the two bd uses depends on the command
	failure := &fault.Failure{
		Err: fmt.Errorf("bd %s: %w: %s", c.args[0], err, prose.Tail(said, longest)), Remedy: "prism doctor",
	}
	switch {
	case strings.Contains(said, "no beads database found"):
		failure.Remedy = "prism init"
	case strings.Contains(said, "server unreachable") || strings.Contains(said, "circuit breaker"):
		failure.Remedy = "bring the Dolt server back (`bd dolt test` tells), then run the command again"
	}
	return nil, failure
}

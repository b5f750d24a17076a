package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"prism/internal/check/script"
	"prism/internal/config"
	"prism/internal/git"
	"prism/internal/host"
	"prism/internal/process"
	"prism/internal/proof"
	"prism/internal/proof/testlog"
	"prism/internal/prose"
	"prism/lifecycle/record"
)

const (
	defaultTimeout = 10 * time.Minute
	logHeadBytes   = 4 << 20
	logTailBytes   = 256 << 10
	mostFailing    = 30
	tailLines      = 30
	tailBytes      = 2500
)

// execute runs a check in a project folder, and leaves nothing of it running. It fails only if ctx ends.
func execute(ctx context.Context, check record.Check, at site, log io.Writer) (proof.Run, error) {
	timeout := timeoutOf(check)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	r := proof.Run{Result: record.Result{Started: time.Now()}}
	dir := filepath.Join(at.project, check.Dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		r.Failure = "its folder does not exist"
		return r, nil
	}
	secrets := config.Secrets()
	masked := secrets.Writer(log)
	defer masked.Close()
	out := &boundedLog{file: masked}
	cmd := process.Bash(limited, script.Program(check.Run))
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	cmd.Env = append(slices.DeleteFunc(git.Environ(), config.IsRegistryToken), at.env...)
	cmd.Env = append(cmd.Env, host.WorkerVariable+"=check", "PWD="+dir)
	err := process.RunGroup(cmd)
	process.EndOrphans()
	output := secrets.MaskOutput(out.close())
	r.Output, r.Tail, r.Took = testlog.Log(output), tail(output), time.Since(r.Started)
	switch {
	case ctx.Err() != nil:
		return r, ctx.Err()
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		r.Failure = fmt.Sprintf("stopped at its deadline of %s", timeout)
	case err != nil:
		r.Failure, r.Exited = err.Error(), cmd.ProcessState != nil && cmd.ProcessState.Exited()
		r.Failing = r.Output.Failing()
		r.Failing = r.Failing[:min(len(r.Failing), mostFailing)]
	default:
		r.Tail, r.Exited = "", true
	}
	return r, nil
}

// boundedLog keeps the start and the end of a check's output, however much there is.
type boundedLog struct {
	file    io.Writer
	written int
	recent  []byte
}

func (l *boundedLog) Write(p []byte) (int, error) {
	_, _ = l.file.Write(p[:max(0, min(len(p), logHeadBytes-l.written))]) // a full disk must not change the result
	l.written += len(p)
	if l.recent = append(l.recent, p...); len(l.recent) > 2*logTailBytes {
		l.recent = append(l.recent[:0], l.recent[len(l.recent)-logTailBytes:]...)
	}
	return len(p), nil
}

func (l *boundedLog) close() string {
	if unlogged := l.written - logHeadBytes; unlogged > 0 {
		kept := min(unlogged, len(l.recent))
		fmt.Fprintf(l.file, "\n[%d bytes left out]\n%s", unlogged-kept, l.recent[len(l.recent)-kept:])
	}
	return ansi.Strip(strings.ToValidUTF8(string(l.recent), "\uFFFD"))
}

func tail(output string) string {
	lines := strings.Split(strings.TrimRight(prose.Tail(output, tailBytes), "\r\n"), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}

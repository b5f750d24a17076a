package check

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/gofrs/flock"

	"prism/internal/fault"
	"prism/internal/git"
	"prism/internal/local"
	"prism/internal/process"
	"prism/lifecycle/outside"
)

// WorkCommand is the hidden prism command that calls Work.
const WorkCommand = "run-checks"

const (
	lockFile    = "checks.lock"
	runningFile = "checks.running"
	stopFile    = "checks.stop"
	reportFile  = "checks.report"
	errorFile   = "checks.errors"
	pollEvery   = 50 * time.Millisecond
)

// Order is a job, with all that its process needs to know.
type Order struct {
	// Job's scope has all byproducts that are known, whether or not they are there now.
	Job  outside.Job  `json:"job"`
	Repo git.Repo     `json:"repo"`
	Tree git.Snapshot `json:"tree"`
}

// Activity is what a running job is doing.
type Activity struct {
	Order   Order     `json:"order"`
	Command string    `json:"command"`
	Stage   string    `json:"stage"`
	Since   time.Time `json:"since"`
	Log     string    `json:"log"`
}

// Runner starts and watches the one job that a project runs at a time.
type Runner struct {
	Local local.Dir
	// Watch, if set, is told what the job is doing while the runner waits.
	Watch func(Activity)
}

// Busy reports whether a job is running.
func (r Runner) Busy() bool {
	if _, err := os.Stat(r.Local.Path(lockFile)); err != nil {
		return false
	}
	lock := flock.New(r.Local.Path(lockFile))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return !free && err == nil
}

// Run sees an order through, or waits for the job before it, until the deadline. It reports whether the
// job ended and, if the job was this order's, the tree as its checks left it.
func (r Runner) Run(ctx context.Context, order Order, deadline time.Time) (ended bool, tree *git.Snapshot, err error) {
	if r.Busy() {
		if running, known := local.Read[Activity](r.Local, runningFile); known && running.superseded(order) {
			if err := r.Stop(running.Order.Job.Item); err != nil {
				return false, nil, err
			}
			const windDown = 5 * time.Second
			deadline = time.Now().Add(max(time.Until(deadline), windDown))
		}
		return r.wait(ctx, deadline, nil), nil, ctx.Err()
	}
	exit, err := r.start(order)
	if err != nil {
		return false, nil, err
	}
	exited := make(chan struct{})
	var exitErr error
	go func() { exitErr = exit(); close(exited) }()
	if !r.wait(ctx, deadline, exited) {
		return false, nil, ctx.Err()
	}
	if exitErr != nil {
		said, _ := os.ReadFile(r.Local.Path(errorFile))
		return true, nil, &fault.Failure{
			Err:    fmt.Errorf("the checks were interrupted, at the cost of no attempt: %w: %.1000s", exitErr, said),
			Remedy: "prism lifecycle next " + order.Job.Item,
		}
	}
	if report, known := local.Read[git.Snapshot](r.Local, reportFile); known && report.At.After(order.Tree.At) {
		tree = &report
	}
	return true, tree, nil
}

// superseded reports whether the code has been edited, and handed in again, since this job began.
func (a Activity) superseded(next Order) bool {
	if a.Order.Job.Hooks != nil || next.Job.Item != a.Order.Job.Item || !next.Job.Fresh.After(a.Order.Job.Fresh) {
		return false
	}
	created, modified := compare(a.Order.Tree, next.Tree)
	return len(modified) > 0 || len(sources(created)) > 0
}

func (r Runner) start(order Order) (wait func() error, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	errorLog, err := r.Local.Create(errorFile)
	if err != nil {
		return nil, err
	}
	defer errorLog.Close()
	cmd := exec.Command(self, WorkCommand) //nolint:noctx // it is meant to outlive this command
	cmd.Dir, cmd.Stderr = string(r.Local), errorLog
	process.Detach(cmd)
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	return cmd.Wait, errors.Join(json.NewEncoder(stdin).Encode(order), stdin.Close())
}

// wait returns when the job has ended (true), or at the deadline. exited is nil for another command's job.
func (r Runner) wait(ctx context.Context, deadline time.Time, exited <-chan struct{}) bool {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for tick := time.Tick(pollEvery); ; {
		select {
		case <-exited:
			return true
		case <-ctx.Done():
			return false
		case <-tick:
		}
		if exited == nil && !r.Busy() {
			return true
		}
		if r.Watch != nil {
			if activity, known := local.Read[Activity](r.Local, runningFile); known {
				r.Watch(activity)
			}
		}
	}
}

// Stop ends an item's job. It asks through a file, since a process ID means nothing across sandboxes.
func (r Runner) Stop(item string) error {
	if !r.Busy() {
		return nil
	}
	return local.Write(r.Local, stopFile, item)
}

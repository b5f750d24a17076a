package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"prism/internal/copy"
	"prism/internal/local"
	"prism/internal/process"
	"prism/internal/proof"
	"prism/lifecycle/record"
)

// job is an order being carried out.
type job struct {
	Order
	cache Cache
	// unconfirmed results count once the tree is seen not to have moved under them.
	unconfirmed map[record.Check]proof.Run
	// scratch is nil until the job needs a copy.
	scratch *copy.Scratch
}

// Work carries out an order in this process, unless another is at it already.
func Work(ctx context.Context, order Order) error {
	dir := order.Repo.Local
	patience, cancel := context.WithTimeout(ctx, 10*pollEvery)
	defer cancel()
	lock := flock.New(dir.Path(lockFile))
	if _, err := lock.TryLockContext(patience, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil
	} else if err != nil {
		return err
	}
	defer lock.Unlock() //nolint:errcheck // the lock ends with the process anyway
	if err := errors.Join(dir.Remove(stopFile), dir.Remove(reportFile)); err != nil {
		return err
	}
	process.AdoptOrphans()

	stoppable, stop := context.WithCancel(ctx)
	defer stop()
	j := &job{Order: order, cache: Cache{dir}, unconfirmed: map[record.Check]proof.Run{}}
	go j.heed(stoppable, stop)
	err := j.work(stoppable)
	if stoppable.Err() != nil {
		_, _, err = j.survey(context.WithoutCancel(ctx), time.Now()) // what the interrupted check wrote is still its own
	}
	if j.scratch != nil {
		err = errors.Join(err, j.scratch.Close())
	}
	return errors.Join(err, dir.Remove(runningFile))
}

// heed watches for a request to stop, and keeps a heartbeat by which an interruption can be dated.
func (j *job) heed(ctx context.Context, stop func()) {
	for tick := time.Tick(2 * pollEvery); ctx.Err() == nil; {
		now := <-tick
		_ = os.Chtimes(j.cache.Local.Path(runningFile), now, now)
		if item, asked := local.Read[string](j.cache.Local, stopFile); asked && item == j.Job.Item {
			stop()
		}
	}
}

func (j *job) work(ctx context.Context) error {
	switch {
	case j.Job.Hooks != nil:
		return j.hooks(ctx, *j.Job.Hooks)
	case j.Job.Trial:
		return j.try(ctx)
	default:
		return j.check(ctx)
	}
}

// check runs the job's checks in the work tree.
func (j *job) check(ctx context.Context) error {
	exact := len(j.Tree.Extras()) == 0
	// Looking at the tree costs a git status, so quick checks share one look.
	const lookEvery = 2 * time.Second
	looked := time.Now()
	due := slices.DeleteFunc(slices.Clone(j.Job.Checks), func(check record.Check) bool {
		result, known := j.cache.Result(check, j.Tree.ID)
		return known && j.Job.Counts(result)
	})
	for i, check := range due {
		r, err := j.runIn(ctx, check, site{project: string(j.cache.Local)}, "checking", j.Tree.ID)
		if err != nil {
			return err
		}
		r.Exact = exact
		j.unconfirmed[check] = r
		if i == len(due)-1 || time.Since(looked) > lookEvery {
			if steady, err := j.confirm(ctx); err != nil || !steady {
				return err
			}
			looked = time.Now()
		}
	}
	if err := j.testTheTests(ctx); err != nil {
		return err
	}
	return local.Write(j.cache.Local, reportFile, j.Tree)
}

// runIn runs a check in the project or in a copy of it, with a log.
func (j *job) runIn(ctx context.Context, check record.Check, at site, stage, tree string) (proof.Run, error) {
	log, err := j.cache.Local.Create(logsFolder + "/" + j.cache.key(stage, check, tree) + ".log")
	if err != nil {
		return proof.Run{}, err
	}
	defer log.Close()
	activity := Activity{Order: j.Order, Command: check.Run, Stage: stage, Since: time.Now(), Log: log.Name()}
	if err := local.Write(j.cache.Local, runningFile, activity); err != nil {
		return proof.Run{}, err
	}
	r, err := execute(ctx, check, at, log)
	r.Log = log.Name()
	return r, err
}

// confirm saves the results so far if the tree is still the one that they ran on, and reports whether it is.
func (j *job) confirm(ctx context.Context) (bool, error) {
	const mostDisturbances = 3
	after, disturbed, err := j.survey(ctx, time.Now())
	if err != nil {
		return false, err
	}
	steady := after.ID == j.Tree.ID
	if !steady && disturbed.Runs < mostDisturbances {
		return false, nil
	}
	j.Tree = after
	for _, check := range j.Job.Checks {
		if !steady { // all of them fail, or the others would move the tree again from under this result
			j.unconfirmed[check] = proof.Run{Result: record.Result{Started: time.Now()}}
		}
	}
	for check, r := range j.unconfirmed {
		switch {
		case !steady:
			r.Failure = fmt.Sprintf(
				"files changed while the checks ran, %d times running: %v. A check must leave the project's files as they are",
				disturbed.Runs, disturbed.Paths[:min(len(disturbed.Paths), 5)])
		case r.Failure != "":
			r.Before, err = j.before(ctx, check, r)
		default:
			r.OldForms, err = j.oldForms(ctx, check)
		}
		if err != nil {
			return false, err
		}
		if err := j.cache.saveResult(check, after.ID, r.Result); err != nil {
			return false, err
		}
	}
	clear(j.unconfirmed)
	return steady, j.cache.Local.Remove(disturbedFile)
}

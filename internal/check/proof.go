package check

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"prism/internal/copy"
	"prism/internal/git"
	"prism/internal/lists"
	"prism/internal/local"
	"prism/internal/proof"
	"prism/internal/proof/testlog"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// bench runs a check on variants of a change, in the job's copy.
type bench struct {
	*git.Change
	job   *job
	check record.Check
}

func (b bench) HasEnvFiles() bool { return len(copy.EnvFiles(&b.job.Repo, b.job.Tree)) > 0 }

func (b bench) HasBuilds() bool { return len(b.builds()) > 0 }

// builds are the work tree's folders of output. Cargo and Maven make theirs again by themselves.
func (b bench) builds() (folders []record.LeftOut) {
	for _, folder := range b.job.Tree.Ignored {
		if role, _ := change.WellKnown(folder, true); role == change.Output && !strings.HasSuffix(folder, "target") {
			folders = append(folders, record.LeftOut{Path: folder, Reason: record.BuildOutput})
		}
	}
	return folders
}

func (b bench) Run(ctx context.Context, trial proof.Trial) (proof.Run, error) {
	tree, err := b.Without(ctx, func(path string) bool { return trial.Undo == nil || !trial.Undo(path) })
	if err == nil {
		tree, err = b.Rewritten(ctx, tree, trial.Write)
	}
	if err != nil {
		return proof.Run{}, err
	}
	content := copy.Content{Tree: tree}
	if trial.WithBuilds {
		content.Beside = b.builds()
	}
	if failed, err := b.job.hold(ctx, content); err != nil {
		return proof.Run{}, err
	} else if failed != nil {
		return *failed, nil
	}
	if trial.WithoutEnvFiles {
		if err := b.job.scratch.RemoveEnvFiles(b.job.Tree); err != nil {
			return proof.Run{}, err
		}
	}
	check := b.check
	if trial.Limit > 0 {
		check.Timeout = min(trial.Limit, timeoutOf(check)).String()
	}
	return b.job.runIn(ctx, check, siteOf(b.job.scratch), trial.Stage, tree)
}

func (j *job) benchFor(ctx context.Context, check record.Check, since record.Mark) (bench, error) {
	changed, err := j.Repo.Change(ctx, since, j.Tree)
	return bench{changed, j, check}, err
}

func (j *job) tests() proof.Tests {
	return proof.Tests{Globs: j.Job.Scope.Settings.Tests, Project: j.Repo.Project()}
}

func (j *job) judgeOf(ctx context.Context, check record.Check, since record.Mark) (*proof.Judge, error) {
	b, err := j.benchFor(ctx, check, since)
	if err != nil {
		return nil, err
	}
	files, err := b.Diff(ctx)
	settings := j.Job.Scope.Settings
	return &proof.Judge{
		Bench: b, Check: check, Files: files, Tests: j.tests(),
		Time: settings.FaultTime(), EnvFiles: settings.FaultsGetEnvFiles(),
	}, err
}

// testTheTests does what the job asks for besides its checks.
func (j *job) testTheTests(ctx context.Context) error {
	err := j.tryOnBase(ctx)
	fails := func(check record.Check) bool {
		result, known := j.cache.Result(check, j.Tree.ID)
		return !known || result.Failed()
	}
	switch {
	case err != nil || slices.ContainsFunc(j.Job.Checks, fails):
		return err
	case j.Job.Prove:
		return j.prove(ctx, j.Job.Checks[0])
	default:
		return j.replant(ctx)
	}
}

// prove records what the passing of a Task's check is worth.
func (j *job) prove(ctx context.Context, check record.Check) error {
	var found record.Proof
	judge, err := j.judgeOf(ctx, check, *j.Job.Since)
	if err == nil {
		found, err = judge.Prove(ctx)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		found = record.Proof{Doubt: record.NoCopy, Detail: err.Error()}
	}
	return local.Write(j.cache.Local, j.cache.proofFile(check, *j.Job.Since, j.Tree.ID), found)
}

// What follows is advice. If a copy cannot be made, the step goes on without it.

// replant tries again the faults that finished Tasks' checks did not notice.
func (j *job) replant(ctx context.Context) (err error) {
	for _, task := range j.Job.Replant {
		judge, failed := j.judgeOf(ctx, task.Check, *j.Job.Since)
		if failed != nil {
			continue
		}
		if found, failed := judge.Replant(ctx, task.Proof); failed == nil {
			err = errors.Join(err, local.Write(j.cache.Local, j.cache.replantedFile(task.ID, j.Tree.ID), found))
		}
	}
	return errors.Join(err, ctx.Err())
}

// oldForms lists how a check that passes fails with the tests and recipes from before the Story.
func (j *job) oldForms(ctx context.Context, check record.Check) ([]record.OldForm, error) {
	var forms []record.OldForm
	if slices.Contains(j.Job.InOldForm, check) {
		if judge, err := j.judgeOf(ctx, check, *j.Job.Scope.Base); err == nil {
			forms, _ = judge.OldForms(ctx)
		}
	}
	return lists.Filter(forms, func(form record.OldForm) bool { return !proof.LacksCommand(form) }), ctx.Err()
}

// tryOnBase runs some checks on the tree on which the Story began.
func (j *job) tryOnBase(ctx context.Context) (err error) {
	for _, check := range j.Job.OnBase {
		base := *j.Job.Scope.Base
		result, known := j.without(ctx, check, base, true)
		if !known {
			result = record.Result{} // or every Task would try again
		}
		if ctx.Err() == nil {
			err = errors.Join(err, local.Write(j.cache.Local, j.cache.baseFile(check, base), result))
		}
	}
	return errors.Join(err, ctx.Err())
}

// without is a check's result without the changes since a mark. Unless one is known, it may take a run in a copy.
func (j *job) without(ctx context.Context, check record.Check, since record.Mark, mayRun bool) (record.Result, bool) {
	b, err := j.benchFor(ctx, check, since)
	if err != nil {
		return record.Result{}, false
	}
	tree, err := b.Without(ctx, nil)
	result, known := j.cache.Result(check, tree)
	file := j.cache.file("before", check, tree)
	if !known {
		result, known = local.Read[record.Result](j.cache.Local, file)
	}
	if known || !mayRun || err != nil {
		return result, known && err == nil
	}
	trial := proof.Trial{Stage: "trying the code as it was", Undo: func(string) bool { return true }}
	run, err := b.Run(ctx, trial)
	if err == nil && run.Failed() && run.Exited && b.HasBuilds() {
		trial.WithBuilds = true
		run, err = b.Run(ctx, trial)
	}
	return run.Result, err == nil && local.Write(j.cache.Local, file, run.Result) == nil
}

// before says how a check that fails now did without the change. It says nothing of a different failure.
func (j *job) before(ctx context.Context, check record.Check, now proof.Run) (record.Before, error) {
	if j.Job.Since == nil {
		return "", nil
	}
	changed, err := j.Repo.Change(ctx, *j.Job.Since, j.Tree)
	if err != nil {
		return "", err
	}
	if len(changed.Paths) == 0 {
		return record.NothingChanged, nil
	}
	earlier, known := j.without(ctx, check, *j.Job.Since, j.Job.Scope.Settings.Proves() && now.Exited)
	// Two silent failures look alike, though one may be for want of the new test.
	unknowable := prose.Blank(now.Tail) && slices.ContainsFunc(changed.Paths, j.tests().Match)
	switch {
	case known && !earlier.Failed():
		return record.PassedBefore, nil
	case known && !unknowable && earlier.Failure == now.Failure && logOf(now.Result).FailsLike(logOf(earlier)):
		return record.FailedBefore, nil
	default:
		return "", ctx.Err()
	}
}

func logOf(result record.Result) testlog.Log {
	text, _ := os.ReadFile(result.Log) // one that is gone is like no other
	return testlog.Log(ansi.Strip(string(text)))
}

func timeoutOf(check record.Check) time.Duration {
	if timeout, err := time.ParseDuration(check.Timeout); err == nil {
		return timeout
	}
	return defaultTimeout
}

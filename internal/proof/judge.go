// Package proof judges what the passing of a check is worth.
//
// It has the check run on variants of a change: without it, with its tests and recipes as they were, and with a fault
// planted in it. The runs themselves are a Bench's.
package proof

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/local"
	"prism/internal/proof/testlog"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// Bench runs one check in a scratch copy, on variants of one change. Paths are relative to the repository.
type Bench interface {
	Run(ctx context.Context, trial Trial) (Run, error)
	// Texts is a changed file as it was and as it is. One that is absent is empty.
	Texts(ctx context.Context, path string) (before, after string, err error)
	// HasEnvFiles and HasBuilds report whether the work tree has any.
	HasEnvFiles() bool
	HasBuilds() bool
}

// Trial is a variant of the change. The zero value is the change as it is.
type Trial struct {
	// Stage tells whoever waits what is being tried.
	Stage string
	// Undo chooses the paths to put back as they were, and Write then gives some files another text.
	Undo  func(path string) bool
	Write map[string]string
	// WithoutEnvFiles keeps the person's .env files out of the copy.
	WithoutEnvFiles bool
	// WithBuilds puts the work tree's build output, such as dist, into the copy.
	WithBuilds bool
	// Limit, if set, stops the check before its own deadline.
	Limit time.Duration
}

// Run is how a trial ended.
type Run struct {
	record.Result
	Output testlog.Log
	// Exited is false if the check was stopped, or never began.
	Exited bool
	Took   time.Duration
}

// Judge weighs a check that passes with a change.
type Judge struct {
	Bench Bench
	Check record.Check
	Files []change.FileDiff
	Tests Tests
	// Time bounds the planting of faults. EnvFiles lets them run with the person's .env files.
	Time     time.Duration
	EnvFiles bool

	// unbroken is the run of the change as it is, once there has been one.
	unbroken *Run
	// These are set if it failed without them.
	needsEnvFiles, needsBuilds bool
}

// Prove tests the tests.
func (j *Judge) Prove(ctx context.Context) (proof record.Proof, err error) {
	if len(j.Files) == 0 {
		return record.Proof{Doubt: record.NoFileChanged}, nil
	}
	if proof.OldForms, err = j.OldForms(ctx); err != nil {
		return proof, err
	}
	if slices.ContainsFunc(proof.OldForms, LacksCommand) {
		return record.Proof{Doubt: record.CommandIsNew, OldForms: slices.DeleteFunc(proof.OldForms, LacksCommand)}, nil
	}
	if slices.ContainsFunc(proof.OldForms, func(form record.OldForm) bool { return form.Recipe }) {
		proof.Doubt = record.OldRecipeFails
		return proof, nil
	}
	err = j.weigh(ctx, &proof)
	proof.Proven = err == nil && proof.Doubt == ""
	return proof, err
}

// weigh fills in the doubt, if there is one, and the faults.
func (j *Judge) weigh(ctx context.Context, proof *record.Proof) error {
	if !slices.ContainsFunc(j.Files, func(file change.FileDiff) bool { return j.isCode(file.Path) }) {
		proof.Doubt = record.OnlyTestsChanged
		return nil
	}
	without, err := j.runWithoutChange(ctx)
	if err != nil {
		return err
	}
	switch {
	case !without.Failed():
		// Faults prove nothing now, but they show a test runner's missing test.
		if proof.Doubt = record.PassesWithout; !without.Output.RanTests() {
			return nil
		}
	case !without.Exited:
		proof.Doubt, proof.Detail = record.UnendedWithout, without.Failure
		return nil
	}
	tests, err := j.changedTests(ctx)
	if err != nil {
		return err
	}
	sources, err := j.sources(ctx)
	if err != nil {
		return err
	}
	plot := newPlot(j, sources)
	if len(plot.waiting) == 0 && proof.Doubt != "" {
		return nil
	}
	doubt, detail, err := j.whyNoGround(ctx, len(plot.waiting) > 0, without, tests)
	if err != nil || doubt != "" {
		if proof.Doubt == "" {
			proof.Doubt, proof.Detail = doubt, detail
		}
		return err
	}
	cause := without.Output.Cause(plot.paths()...)
	// A new test fails to load without the code that it names, whatever it asserts. So it must notice a fault itself.
	if cause != testlog.Assertion {
		plot.witnesses = tests
	}
	plot.settled, plot.usual = proof.Doubt != "", max(without.Took, j.unbroken.Took)
	if proof.Faults, err = plot.plant(ctx); proof.Doubt == "" {
		proof.Doubt = plot.doubt(cause, tests)
	}
	return err
}

// run has a trial made with what the check is known to need.
func (j *Judge) run(ctx context.Context, trial Trial) (Run, error) {
	trial.WithBuilds = j.needsBuilds
	return j.Bench.Run(ctx, trial)
}

// runUnbroken runs the change as it is, once. It begins with the conditions that suit faults best, and while the
// check fails it adds what the work tree has.
func (j *Judge) runUnbroken(ctx context.Context) (run Run, err error) {
	if j.unbroken != nil {
		return *j.unbroken, nil
	}
	try := func() {
		run, err = j.run(ctx, Trial{Stage: "trying in a scratch copy", WithoutEnvFiles: !j.EnvFiles && !j.needsEnvFiles})
	}
	fails := func() bool { return err == nil && run.Failed() && run.Exited }
	if try(); fails() && j.Bench.HasBuilds() {
		j.needsBuilds = true
		try()
	}
	if fails() && !j.EnvFiles && j.Bench.HasEnvFiles() {
		j.needsEnvFiles = true
		try()
	}
	j.unbroken = &run
	return run, err
}

// runVariant runs a trial whose failure is to be laid to its variant, and so must not be one of the copy's.
func (j *Judge) runVariant(ctx context.Context, trial Trial) (Run, error) {
	hadBuilds := j.needsBuilds
	run, err := j.run(ctx, trial)
	if err != nil || !run.Failed() || !run.Exited {
		return run, err
	}
	if _, err := j.runUnbroken(ctx); err != nil || j.needsBuilds == hadBuilds {
		return run, err
	}
	return j.run(ctx, trial)
}

// whyNoGround says why faults could not count, whatever came of them.
func (j *Judge) whyNoGround(
	ctx context.Context, hasFaults bool, without Run, tests changedTests,
) (doubt record.Doubt, detail string, err error) {
	switch with, err := j.runUnbroken(ctx); {
	case err != nil:
		return "", "", err
	case with.Failed():
		return record.FailsInCopy, fromProject(with.Log), nil
	case with.Output.RanNoTest():
		return record.RanNoTest, "", nil
	case without.Failed() && without.Output.Cause() == testlog.NoCommand:
		return record.CommandIsNew, "", nil
	case tests.named() && !selectsAny(j.Check.Run, tests):
		return record.SelectsNoNewTest, "", nil
	case hasFaults && j.needsEnvFiles:
		return record.NeedsEnvFiles, "", nil
	default:
		return "", "", nil
	}
}

// runWithoutChange runs the new tests on the old code.
func (j *Judge) runWithoutChange(ctx context.Context) (Run, error) {
	trial := Trial{Stage: "trying without the change", Undo: j.isCode, Write: map[string]string{}}
	for _, file := range j.Files {
		if !hasInlineTests(file.Path) || file.Deleted || !j.isCode(file.Path) {
			continue
		}
		before, after, err := j.Bench.Texts(ctx, file.Path)
		if err != nil {
			return Run{}, err
		}
		trial.Write[file.Path] = withNewInlineTests(before, after)
	}
	return j.runVariant(ctx, trial)
}

// isCode reports whether a changed path is part of what the check tests, rather than of how it does so.
func (j *Judge) isCode(path string) bool { return !j.isTest(path) && !j.isRecipe(path) }

func (j *Judge) file(path string) change.FileDiff {
	if i := slices.IndexFunc(j.Files, func(file change.FileDiff) bool { return file.Path == path }); i >= 0 {
		return j.Files[i]
	}
	return change.FileDiff{}
}

// fromProject spells a log's path without the machine's folders, since a report goes into a pull request.
func fromProject(log string) string {
	log = filepath.ToSlash(log)
	return log[max(0, strings.LastIndex(log, local.Name)):]
}

package check

import (
	"context"
	"slices"
	"time"

	"prism/internal/copy"
	"prism/internal/git"
	"prism/internal/lists"
	"prism/internal/local"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

const checkingTheCommit = "checking the commit"

// Doubts lists the checks that are not known to pass on exactly a tree, and the empty folders that no commit can hold.
func Doubts(
	ctx context.Context, repo *git.Repo, tree git.Snapshot, checks []record.Check,
) (unsure []record.Check, empty []record.LeftOut, err error) {
	if len(checks) > 0 && !tree.Began.IsZero() {
		if empty, err = repo.EmptyFolders(ctx, tree); err != nil || len(empty) > 0 {
			return checks, empty, err
		}
	}
	return lists.Filter(checks, func(check record.Check) bool {
		result, known := Cache{repo.Local}.Result(check, tree.ID)
		return !known || result.Failed() || !result.Exact
	}), nil, nil
}

// try runs the checks on exactly the Story's tree and, if they fail there, finds out why.
func (j *job) try(ctx context.Context) error {
	trial := change.Trial{At: time.Now()}
	checks, empty, err := Doubts(ctx, &j.Repo, j.Tree, j.Job.Checks)
	if err != nil {
		return err
	}
	failed, err := j.firstFailure(ctx, checks, nil, checkingTheCommit)
	if failed != nil && len(checks) < len(j.Job.Checks) { // it may need what an earlier check builds
		failed, err = j.firstFailure(ctx, j.Job.Checks, nil, checkingTheCommit)
	}
	if failed != nil {
		err = j.explain(ctx, *failed, append(j.Tree.Extras(), empty...), &trial)
	}
	if err != nil {
		return err
	}
	return local.Write(j.cache.Local, j.cache.trialFile(j.Job.Checks, j.Tree.ID), trial)
}

// firstFailure runs checks in order on a copy of the tree, with some of what is left out beside it.
func (j *job) firstFailure(
	ctx context.Context, checks []record.Check, beside []record.LeftOut, stage string,
) (*record.CheckRun, error) {
	if len(checks) == 0 {
		return nil, nil
	}
	switch failed, err := j.hold(ctx, copy.Content{Tree: j.Tree.ID, Beside: beside}); {
	case err != nil:
		return nil, err
	case failed != nil:
		return &record.CheckRun{Check: checks[0], Result: failed.Result}, nil
	}
	for _, check := range checks {
		if r, err := j.runIn(ctx, check, siteOf(j.scratch), stage, j.Tree.ID); err != nil {
			return nil, err
		} else if r.Failed() {
			return &record.CheckRun{Check: check, Result: r.Result}, nil
		}
	}
	return nil, nil
}

// explain tells a commit that lacks something from a check that no copy can run.
func (j *job) explain(ctx context.Context, failed record.CheckRun, extras []record.LeftOut, trial *change.Trial) error {
	var err error
	upTo := j.Job.Checks[:slices.Index(j.Job.Checks, failed.Check)+1]
	passesBeside := func(beside []record.LeftOut) bool {
		if err != nil {
			return false
		}
		var still *record.CheckRun
		still, err = j.firstFailure(ctx, upTo, beside, "finding what the commit lacks")
		return still == nil && err == nil
	}
	trial.Rejection = &record.Rejection{Kind: record.NeedsLeftOut, Failed: []record.CheckRun{failed}}
	if len(extras) > 0 && passesBeside(extras) {
		trial.Rejection.Needs = change.Fold(narrow(extras, passesBeside))
	}
	if err != nil || trial.Rejection.Needs != nil {
		return err
	}
	again, err := j.runIn(ctx, failed.Check, site{project: string(j.cache.Local)}, "checking again", j.Tree.ID)
	if err == nil {
		_, _, err = j.survey(ctx, time.Now())
	}
	if err != nil || again.Failed() || j.Job.Scope.Verified != nil && len(extras) > 0 {
		return err
	}
	// The others must still be tried: that copies cannot run one check excuses no other.
	others := *j
	others.Job.Checks = lists.Without(j.Job.Checks, []record.Check{failed.Check})
	trial.Rejection, trial.Beside = nil, change.Fold(extras)
	next, err := others.firstFailure(ctx, others.Job.Checks, nil, checkingTheCommit)
	if next == nil {
		return err
	}
	return others.explain(ctx, *next, extras, trial)
}

// narrow halves a list that is enough, for as long as one half is. Each try costs a run, so there are few.
func narrow(enough []record.LeftOut, suffices func([]record.LeftOut) bool) []record.LeftOut {
	const mostHalvings = 6
	for range mostHalvings {
		switch half := len(enough) / 2; {
		case half == 0:
			return enough
		case suffices(enough[:half]):
			enough = enough[:half]
		case suffices(enough[half:]):
			enough = enough[half:]
		default:
			return enough
		}
	}
	return enough
}

package check

import (
	"context"
	"io"
	"os"

	"prism/internal/copy"
	"prism/internal/git"
	"prism/internal/local"
	"prism/internal/proof"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// site is where a check runs: a project's folder, and the variables that differ there.
type site struct {
	project string
	env     []string
}

func siteOf(scratch *copy.Scratch) site {
	return site{scratch.Project(), scratch.Variables(os.Environ())}
}

// hold makes the project's copy hold some content, and prepares it. It returns the run of a setup that failed.
func (j *job) hold(ctx context.Context, content copy.Content) (failed *proof.Run, err error) {
	if j.scratch == nil {
		if j.scratch, err = copy.Open(ctx, &j.Repo); err != nil {
			return nil, err
		}
	}
	content.Of = j.Tree
	if err := j.scratch.Hold(ctx, content); err != nil {
		return nil, err
	}
	err = j.scratch.SetUp(ctx, j.Job.Scope.Setup, func(command string) bool {
		r, err := j.runIn(ctx, record.CheckOf(command), siteOf(j.scratch), "preparing a copy", content.Tree)
		if err != nil || r.Failed() {
			r.Failure, r.Exited, failed = "the setup `"+command+"` failed: "+r.Failure, false, &r
		}
		return failed == nil
	})
	return failed, err
}

// InCopy runs a check on a copy of a tree.
func (j *job) InCopy(ctx context.Context, check record.Check, tree, stage string) (proof.Run, error) {
	switch failed, err := j.hold(ctx, copy.Content{Tree: tree}); {
	case err != nil:
		return proof.Run{}, err
	case failed != nil:
		return *failed, nil
	default:
		return j.runIn(ctx, check, siteOf(j.scratch), stage, tree)
	}
}

// RunNow runs checks in this process, with no cache and no logs: on a copy of a commit or, for none, in place.
func RunNow(ctx context.Context, repo *git.Repo, commit string, checks []record.Check) ([]record.Result, error) {
	at := site{project: string(repo.Local)}
	if commit != "" && len(checks) > 0 {
		scratch, err := copy.Open(ctx, repo)
		if err != nil {
			return nil, err
		}
		defer scratch.Close()
		workTree, err := repo.Snapshot(ctx, change.Scope{})
		if err != nil {
			return nil, err
		}
		workTree.Head = commit
		if err := scratch.Hold(ctx, copy.Content{Tree: commit, Of: workTree, Uncommitted: true}); err != nil {
			return nil, err
		}
		at = siteOf(scratch)
	}
	var results []record.Result
	for _, check := range checks {
		r, err := execute(ctx, check, at, io.Discard)
		if err != nil {
			return nil, err
		}
		results = append(results, r.Result)
	}
	return results, nil
}

// before says whether a check that fails now failed without the change too.
func (j *job) before(ctx context.Context, check record.Check, failed proof.Run) (record.Before, error) {
	if j.Job.Since == nil {
		return "", nil
	}
	changed, err := j.Repo.Change(ctx, *j.Job.Since, j.Tree)
	if err != nil {
		return "", err
	}
	tree, err := changed.Without(ctx, nil)
	if err != nil {
		return "", err
	}
	result, known := j.cache.Result(check, tree)
	if tree == j.Tree.ID {
		return record.NothingChanged, nil
	}
	file := j.cache.file("before", check, tree)
	if !known {
		result, known = local.Read[record.Result](j.cache.Local, file)
	}
	if !known && j.Job.Scope.Settings.Proves() && failed.Exited {
		// This is advice: if the copy cannot be made, the failure is reported without it.
		r, err := j.InCopy(ctx, check, tree, "trying the code as it was")
		if result, known = r.Result, err == nil; known {
			_ = local.Write(j.cache.Local, file, result)
		}
	}
	switch {
	case !known:
		return "", ctx.Err()
	case result.Failure != "":
		return record.FailedBefore, nil
	default:
		return record.PassedBefore, nil
	}
}

// prove records whether a passing check depends on the change.
func (j *job) prove(ctx context.Context, check record.Check) error {
	if result, known := j.cache.Result(check, j.Tree.ID); !known || result.Failed() {
		return nil
	}
	found, err := proof.Prove(ctx, j, proof.Subject{
		Repo: &j.Repo, Tree: j.Tree, Since: *j.Job.Since, Check: check, Settings: j.Job.Scope.Settings,
	})
	if err != nil {
		return err
	}
	return local.Write(j.cache.Local, j.cache.proofFile(check, *j.Job.Since, j.Tree.ID), found)
}

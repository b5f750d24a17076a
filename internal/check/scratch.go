package check

import (
	"context"
	"io"
	"os"

	"prism/internal/copy"
	"prism/internal/git"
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

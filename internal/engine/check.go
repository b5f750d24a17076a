package engine

import (
	"context"
	"path/filepath"
	"time"

	"prism/internal/fault"
	"prism/lifecycle"
)

// Disown keeps an artifact's file, if it lies untracked in the work tree, from counting as a change.
func (e *Engine) Disown(file string) error {
	file, err := filepath.Abs(file)
	if resolved, linkErr := filepath.EvalSymlinks(file); err == nil && linkErr == nil {
		if relative, _ := filepath.Rel(e.Repo.Root, resolved); filepath.IsLocal(relative) {
			return e.cache().AddByproducts(filepath.ToSlash(relative))
		}
	}
	return err
}

// CheckResult is one line of Check's answer.
type CheckResult struct {
	lifecycle.Check
	lifecycle.Result
}

// Check runs an item's approved checks on this work tree, however long they take, and fills the cache.
func (e *Engine) Check(ctx context.Context, id string) ([]CheckResult, error) {
	began := time.Now()
	for {
		f := e.facts(ctx)
		var job lifecycle.Job
		err := f.inspect(id, func(view lifecycle.View) error {
			var refusal *fault.Refusal
			job, refusal = view.Recheck()
			return refused(refusal)
		})
		if err != nil {
			return nil, err
		}
		job.Fresh = began
		results := []CheckResult{}
		for _, check := range job.Checks {
			if result, settled := job.Settled(check, f); settled {
				results = append(results, CheckResult{check, result})
			}
		}
		if len(results) == len(job.Checks) {
			return results, nil
		}
		if _, _, err := e.runner().Run(ctx, f.order(job), began.Add(Forever)); err != nil {
			return nil, err
		}
	}
}

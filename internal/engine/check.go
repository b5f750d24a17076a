package engine

import (
	"context"
	"path/filepath"
	"time"

	"prism/internal/fault"
	"prism/lifecycle"
	"prism/lifecycle/artifact"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
)

// Disown keeps an artifact's file, if it lies untracked in the work tree, from counting as a change.
// A file that is no artifact may be source, named by mistake.
func (e *Engine) Disown(file string, content []byte) error {
	if !artifact.Resembles(content) {
		return nil
	}
	file, err := filepath.Abs(file)
	if resolved, linkErr := filepath.EvalSymlinks(file); err == nil && linkErr == nil {
		if relative, _ := filepath.Rel(e.Repo.Root, resolved); filepath.IsLocal(relative) {
			return e.cache().AddByproducts(filepath.ToSlash(relative))
		}
	}
	return err
}

// Check runs an item's approved checks on this work tree, however long they take, and fills the cache.
func (e *Engine) Check(ctx context.Context, id string) ([]record.CheckRun, error) {
	began := time.Now()
	for {
		f := e.facts(ctx)
		var job outside.Job
		err := f.inspect(id, func(q lifecycle.Query) error {
			var refusal *fault.Refusal
			job, refusal = q.Recheck()
			return refusal.OrNil()
		})
		if err != nil {
			return nil, err
		}
		job.Fresh = began
		results, tree := []record.CheckRun{}, f.workTree(job.Scope)
		for _, check := range job.Checks {
			if result, _ := tree.Result(check); job.Done(check, tree) {
				results = append(results, record.CheckRun{Check: check, Result: result})
			}
		}
		if len(results) == len(job.Checks) || f.err != nil {
			return results, f.err
		}
		if _, _, err := e.runner().Run(ctx, f.order(job), began.Add(Forever)); err != nil {
			return nil, err
		}
	}
}

package engine

import (
	"encoding/json"
	"slices"

	"prism/internal/check"
	"prism/internal/git"
	"prism/internal/lists"
	"prism/internal/proof"
	"prism/lifecycle/change"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
)

// workTree answers the questions about one scope. It runs git only when one is asked.
type workTree struct {
	facts *facts
	scope change.Scope

	taken     *git.Snapshot
	changes   map[string]*git.Change
	trial     *change.Trial
	committed *record.Commit
}

// scopeKey is the same for two scopes that give the same tree. The local state knows a record's byproducts first.
func scopeKey(scope change.Scope) string {
	if scope.Byproducts = nil; scope.Base != nil {
		scope.Base = &record.Mark{At: scope.Base.At}
	}
	key, _ := json.Marshal(scope) // it is made to be sent to a job
	return string(key)
}

func (f *facts) WorkTree(scope change.Scope) outside.WorkTree { return f.workTree(scope) }

func (f *facts) workTree(scope change.Scope) *workTree {
	key := scopeKey(scope)
	if f.workTrees[key] == nil {
		f.workTrees[key] = &workTree{facts: f, scope: scope, changes: map[string]*git.Change{}}
	}
	return f.workTrees[key]
}

// learned is the scope with all byproducts that are known here.
func (w *workTree) learned() change.Scope {
	scope := w.scope
	scope.Byproducts = lists.Unique(slices.Concat(w.facts.cache().Byproducts(), scope.Byproducts))
	return scope
}

func (w *workTree) snapshot() git.Snapshot {
	if f := w.facts; w.taken == nil {
		if f.fail(f.requireOwnState(f.ctx)); f.err == nil {
			f.fail(f.runner().Recover(f.ctx))
		}
		taken, err := f.Repo.Snapshot(f.ctx, w.learned())
		w.taken, f.askedGit = &taken, true
		f.fail(err)
	}
	return *w.taken
}

func (w *workTree) Tree() change.Tree { return w.snapshot().Tree }

func (w *workTree) change(since record.Mark) *git.Change {
	f, key, now := w.facts, since.At.String(), w.snapshot()
	if w.changes[key] == nil && f.err == nil {
		changed, err := f.Repo.Change(f.ctx, since, now)
		w.changes[key] = changed
		f.fail(err)
	}
	return w.changes[key]
}

func (w *workTree) Changes(since record.Mark) change.Changes {
	if changed := w.change(since); changed != nil {
		return changed.Changes
	}
	return change.Changes{}
}

func (w *workTree) Diff(since record.Mark) change.Diff {
	changed := w.change(since)
	if changed == nil {
		return change.Diff{}
	}
	files, err := changed.Diff(w.facts.ctx)
	w.facts.fail(err)
	return w.facts.review(files, w.scope.Settings)
}

func (e *Engine) review(files []change.FileDiff, settings record.Settings) change.Diff {
	return proof.Tests{Globs: settings.Tests, Project: e.Repo.Project()}.Review(files)
}

func (w *workTree) Moved(tree string) change.Diff {
	files, _ := w.facts.Repo.Diff(w.facts.ctx, tree, w.snapshot().ID) // it may be gone; the brief has the whole diff
	return change.Diff{Files: files}
}

func (w *workTree) Vanished(edits []record.Edit) []string {
	paths, err := w.facts.Repo.Vanished(w.facts.ctx, edits, w.snapshot())
	w.facts.fail(err)
	return paths
}

func (w *workTree) Result(c record.Check) (record.Result, bool) {
	return w.facts.cache().Result(c, w.snapshot().ID)
}

func (w *workTree) Proof(c record.Check, since record.Mark) (record.Proof, bool) {
	return w.facts.cache().Proof(c, since, w.snapshot().ID)
}

func (w *workTree) OnBase(c record.Check, base record.Mark) (record.Result, bool) {
	return w.facts.cache().OnBase(c, base)
}

func (w *workTree) Replanted(task string) (record.Proof, bool) {
	return w.facts.cache().Replanted(task, w.snapshot().ID)
}

// Hooked needs no job if no hook has a say. While one runs, the tree may not be what it seems.
func (w *workTree) Hooked(order change.HookOrder) (change.Hooked, bool) {
	f, now := w.facts, w.snapshot()
	if hooked, known := f.cache().Hooked(order); known {
		return hooked, !hooked.At.After(now.At) || hooked.Tree == now.ID || hooked.Rejection != nil
	}
	unhooked := change.Hooked{Tree: order.Tree, Message: order.Message}
	if !f.Repo.Settings(f.ctx).HasHooks() {
		return unhooked, true
	}
	obstacle, _ := f.Repo.Obstacle(now, "")
	return unhooked, !f.runner().Busy() && (len(now.Uncommitted()) == 0 || obstacle != "")
}

// Trial needs no job if the passes in hand are of exactly this tree.
func (w *workTree) Trial(checks []record.Check) (change.Trial, bool) {
	f := w.facts
	if w.committed != nil && w.trial != nil {
		return *w.trial, true
	}
	trial, known := f.cache().Trial(checks, w.snapshot().ID)
	if !known || trial.Rejection != nil || trial.Beside != nil {
		unsure, _, err := check.Doubts(f.ctx, f.Repo, w.snapshot(), checks)
		if f.fail(err); len(unsure) == 0 {
			trial, known = change.Trial{}, true
		}
	}
	w.trial = &trial
	return trial, known
}

func (w *workTree) Committed() *record.Commit { return w.committed }

// order is a job on the tree that the decision saw.
func (f *facts) order(job outside.Job) check.Order {
	w := f.workTree(job.Scope)
	tree := w.snapshot()
	job.Scope = w.learned()
	return check.Order{Job: job, Repo: *f.Repo, Tree: tree}
}

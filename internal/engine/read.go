package engine

import (
	"cmp"
	"context"
	"time"

	"prism/lifecycle"
	"prism/lifecycle/change"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// Overview returns the step of every open item, without briefs. It writes nothing to the store.
// git runs only where a step depends on what is uncommitted, and that answer is not kept.
func (e *Engine) Overview(ctx context.Context) ([]view.Step, error) {
	f := e.facts(ctx)
	return e.overview(f, "overview", f)
}

// QuickOverview is Overview for a hook or a choice of item. It never runs git, so a Story that another's
// uncommitted work blocks is shown at its step.
func (e *Engine) QuickOverview(ctx context.Context) ([]view.Step, error) {
	f := e.facts(ctx)
	return e.overview(f, "quick-overview", cleanWorkTree{f})
}

func (e *Engine) overview(f *facts, name string, known outside.Facts) ([]view.Step, error) {
	token := e.stampAt(f.Place())
	if steps, found := recall[[]view.Step](e, name, token); found {
		return steps, nil
	}
	issues, err := e.all(f.ctx)
	steps := Catalog.Overview(record.Snapshot{Issues: issues}, known)
	if err = cmp.Or(err, f.err); err == nil && !f.askedGit && e.Store != nil {
		keep(e, name, token, steps)
	}
	return steps, err
}

// cleanWorkTree takes it that nothing is uncommitted.
type cleanWorkTree struct{ *facts }

func (cleanWorkTree) Pending(record.Commit) bool { return false }
func (cleanWorkTree) Presence(string, record.Commit, time.Time) change.Presence {
	return change.Presence{Here: true}
}
func (c cleanWorkTree) WorkTree(scope change.Scope) outside.WorkTree {
	return noChanges{c.workTree(scope)}
}

type noChanges struct{ *workTree }

func (noChanges) Tree() change.Tree                  { return change.Tree{} }
func (noChanges) Changes(record.Mark) change.Changes { return change.Changes{} }

// Ended returns the steps of the few items that ended last, the latest first.
func (e *Engine) Ended(ctx context.Context) ([]view.Step, error) {
	const most = 3
	if e.Store == nil {
		return nil, nil
	}
	return fromStore(e, "ended", "", func() ([]view.Step, error) {
		issues, err := e.all(ctx)
		return Catalog.Ended(record.Snapshot{Issues: issues}, e.facts(ctx), most), err
	})
}

// Choose returns the ID as given or, if it is empty, that of the only item that a command could mean.
func (e *Engine) Choose(ctx context.Context, id, command string, state view.State) (string, error) {
	if id != "" {
		return id, nil
	}
	open, err := e.overviewAfterWrites(ctx)
	if err != nil {
		return "", err
	}
	id, refusal := view.Choose(open, command, state)
	return id, refusal.OrNil()
}

// ChooseToRead is Choose for a command that only reads. While no item is open, it takes the one that ended last.
func (e *Engine) ChooseToRead(ctx context.Context, id, command string) (string, error) {
	if id != "" {
		return id, nil
	}
	open, err := e.overviewAfterWrites(ctx)
	if err != nil {
		return "", err
	}
	if len(open) == 0 {
		if ended, _ := e.Ended(ctx); len(ended) > 0 { // the same read has just succeeded
			return ended[0].ID, nil
		}
	}
	id, refusal := view.Choose(open, command, "")
	return id, refusal.OrNil()
}

// overviewAfterWrites waits for a killed command's last write.
// Where there is no lock to be had, there is no such write.
func (e *Engine) overviewAfterWrites(ctx context.Context) ([]view.Step, error) {
	if e.Store != nil {
		if unlock, err := e.Store.Lock(ctx); err == nil {
			defer unlock()
		}
	}
	return e.QuickOverview(ctx)
}

// Inspect reads an item without changing it.
func (e *Engine) Inspect(ctx context.Context, id string, read func(lifecycle.Query) error) error {
	return e.facts(ctx).inspect(id, read)
}

func (f *facts) inspect(id string, read func(lifecycle.Query) error) error {
	snapshot, err := f.load(f.ctx, id, true, true)
	if err != nil {
		return err
	}
	return f.query(snapshot, id, read)
}

func (f *facts) query(snapshot record.Snapshot, id string, read func(lifecycle.Query) error) error {
	q, refusal := Catalog.Query(snapshot, id, f)
	if refusal != nil {
		return refusal
	}
	err := read(q)
	return cmp.Or(f.err, err)
}

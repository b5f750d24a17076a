package engine

import (
	"context"

	"prism/internal/local"
	"prism/lifecycle/record"
)

// all returns every issue in the store.
func (e *Engine) all(ctx context.Context) ([]record.Issue, error) {
	if e.Store == nil {
		return nil, nil
	}
	token := e.Store.Token()
	if token != "" && token == e.everything.Token {
		return e.everything.Value, nil
	}
	issues, err := fromStore(e, "all", "", func() ([]record.Issue, error) { return e.Store.All(ctx) })
	if err == nil {
		e.everything = cached[[]record.Issue]{token, issues}
	}
	return issues, err
}

// load returns what a decision about an item can depend on. Unless whole is set, its family may do;
// but if the store has to be read anyway and is likely to be wanted whole, one read is cheaper than two.
func (e *Engine) load(ctx context.Context, id string, whole, likely bool) (record.Snapshot, error) {
	if e.Store == nil {
		return record.Snapshot{}, nil
	}
	name, token := "item-"+local.Key(id), e.Store.Token()
	snapshot, found := recall[record.Snapshot](e, name, token)
	if found && (!whole || !snapshot.Partial) {
		return snapshot, nil
	}
	var err error
	if whole || likely {
		snapshot.Issues, err = e.all(ctx)
		snapshot = Catalog.Related(snapshot.Issues, id)
	} else {
		snapshot.Issues, err = e.Store.Family(ctx, id)
		snapshot.Partial = true
	}
	if err == nil {
		keep(e, name, token, snapshot)
	}
	return snapshot, err
}

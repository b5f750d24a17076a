package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/git"
	"prism/internal/lists"
	"prism/lifecycle"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
	"prism/lifecycle/view"
)

// Stamp changes whenever the Board or an ItemView might, and takes no bd process to read.
// It is empty where that cannot be told, as with a Dolt server.
func (e *Engine) Stamp(ctx context.Context) string { return e.stampAt(e.Repo.Place(ctx)) }

func (e *Engine) stampAt(place change.Place) string {
	token := "no store"
	if e.Store != nil {
		token = e.Store.Token()
	}
	if token == "" {
		return ""
	}
	return token + stamp(e.Local.Path(notesFolder)) + e.policyStamp() + fmt.Sprint(place)
}

// watch runs a read that gives way to whoever works on the store. It may run several times.
func (e *Engine) watch(ctx context.Context, read func(context.Context) error) error {
	if e.Store == nil {
		return read(ctx)
	}
	return e.Store.Watch(ctx, read)
}

// Board returns every open item, and those that ended last. It writes nothing to the store.
func (e *Engine) Board(ctx context.Context) (board view.Board, err error) {
	var issues []record.Issue
	if err = e.watch(ctx, func(ctx context.Context) (err error) { issues, err = e.all(ctx); return err }); err != nil {
		return board, err
	}
	f := e.facts(ctx)
	board = Catalog.Board(record.Snapshot{Issues: issues}, f)
	return board, f.err
}

// ItemView describes an item. It writes nothing to the store.
func (e *Engine) ItemView(ctx context.Context, id string) (page view.Item, err error) {
	err = e.observe(ctx, id, func(q lifecycle.Query) error { page = q.View(); return nil })
	return page, err
}

// observe is Inspect for a watcher. Only the read of the store gives way, not what is then asked of git.
func (e *Engine) observe(ctx context.Context, id string, read func(lifecycle.Query) error) error {
	var snapshot record.Snapshot
	load := func(ctx context.Context) (err error) { snapshot, err = e.load(ctx, id, true, true); return err }
	if err := e.watch(ctx, load); err != nil {
		return err
	}
	return e.facts(ctx).query(snapshot, id, read)
}

// WholeDiff is all that a Story has changed: so far or, once it is verified, in the end.
func (e *Engine) WholeDiff(ctx context.Context, id string) (diff change.Diff, err error) {
	err = e.observe(ctx, id, func(q lifecycle.Query) error {
		if record := q.Record; record.Outcome != nil && record.Work != nil {
			diff = e.review(e.verifiedDiff(ctx, *record.Work, *record.Outcome), q.Scope().Settings)
			diff.LeftOut = lists.Strings(record.Outcome.LeftOut)
			return nil
		}
		var refusal *fault.Refusal
		diff, refusal = q.WholeDiff()
		return refusal.OrNil()
	})
	return diff, err
}

// verifiedDiff finds the text for the files that an outcome lists. It is in the Story's commit or, if the agent
// made commits too, between the Story's base and its final tree. A file whose text is in neither keeps its size alone.
func (e *Engine) verifiedDiff(ctx context.Context, work record.Work, outcome record.Outcome) []change.FileDiff {
	var found []change.FileDiff
	commit := outcome.Commit.ID
	for _, span := range [][2]string{{commit + "^", commit}, {work.Head, commit}, {work.Head, outcome.Tree}} {
		if git.IsObjectName(strings.TrimSuffix(span[0], "^")) && git.IsObjectName(span[1]) {
			files, _ := e.Repo.Diff(ctx, span[0], span[1]) // another clone, or a rebase, may lack the objects
			found = append(found, files...)
		}
	}
	files := make([]change.FileDiff, len(outcome.Files))
	for i, stat := range outcome.Files {
		files[i].FileStat = stat
		if at := slices.IndexFunc(found, func(file change.FileDiff) bool { return file.FileStat == stat }); at >= 0 {
			files[i] = found[at]
		}
	}
	return files
}

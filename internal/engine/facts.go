package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"prism/approval"
	"prism/internal/config"
	"prism/internal/git"
	"prism/internal/local"
	"prism/internal/proof"
	"prism/lifecycle"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

const notesFolder = "notes"

// facts answers a decision's questions, each at most once. The first failure is kept in err.
type facts struct {
	*Engine
	ctx context.Context //nolint:containedctx // lifecycle.Facts knows nothing of I/O
	err error

	actor      func() string
	place      func() change.Place
	tree       *git.Snapshot
	byproducts []string
	changes    map[string]*git.Change
	trusted    map[approval.Grant]bool
	// witnessed is the time of the grant that a person is giving in this decision, if one is.
	witnessed time.Time
}

func (e *Engine) facts(ctx context.Context) *facts {
	return &facts{
		Engine: e, ctx: ctx, actor: sync.OnceValue(func() string { return e.whoami(ctx) }),
		place:   sync.OnceValue(func() change.Place { return e.Repo.Place(ctx) }),
		changes: map[string]*git.Change{}, trusted: map[approval.Grant]bool{},
	}
}

func (f *facts) fail(err error) { f.err = cmp.Or(f.err, err) }

func (f *facts) Now() time.Time { return time.Now().UTC() }
func (f *facts) Actor() string  { return f.actor() }

func (f *facts) Place() change.Place { return f.place() }

func (f *facts) Settings() lifecycle.Settings {
	return lifecycle.Settings{
		Checks: f.Config.List(config.Checks),
		Signed: f.Config.Signed(),
		Proof:  f.Config.Value(config.Proof) != "off",
	}
}

func (f *facts) Exists(path string) bool {
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.Project, path)
	}
	_, err := os.Lstat(path)
	return err == nil
}

func (f *facts) Modified() []string {
	paths, err := f.Repo.Modified(f.ctx)
	f.fail(err)
	return paths
}

func notesFile(id string) string { return notesFolder + "/" + local.Key(id) }

func (f *facts) Notes(id string) record.Notes {
	notes, _ := local.Read[record.Notes](f.Local, notesFile(id))
	return notes
}

func (e *Engine) cache() proof.Cache   { return proof.Cache{Local: e.Local} }
func (e *Engine) runner() proof.Runner { return proof.Runner{Local: e.Local, Watch: e.Watch} }

func (e *Engine) tests() proof.Tests {
	return proof.Tests{Globs: e.Config.List(config.Tests), Project: e.Repo.Project()}
}

func (f *facts) Tree(byproducts []string) change.Tree { return f.snapshot(byproducts).Tree }

func (f *facts) snapshot(byproducts []string) git.Snapshot {
	if f.tree == nil { // a tree that an earlier decision of this command handed on has been through this
		if f.fail(f.requireOwnState(f.ctx)); f.err == nil {
			f.fail(f.runner().Recover(f.ctx))
		}
	}
	if f.byproducts == nil {
		f.byproducts = append([]string{}, slices.Compact(slices.Sorted(slices.Values(append(f.cache().Byproducts(), byproducts...))))...)
	}
	if f.tree == nil {
		tree, err := f.Repo.Snapshot(f.ctx, f.byproducts)
		f.tree = &tree
		f.fail(err)
	}
	return *f.tree
}

func (f *facts) change(since record.Mark) *git.Change {
	key := since.Story + since.At.String()
	if f.changes[key] == nil && f.err == nil {
		changed, err := f.Repo.Change(f.ctx, since, f.snapshot(nil))
		f.changes[key] = changed
		f.fail(err)
	}
	return f.changes[key]
}

func (f *facts) Changes(since record.Mark) change.Changes {
	if changed := f.change(since); changed != nil {
		return changed.Changes
	}
	return change.Changes{}
}

func (f *facts) Diff(since record.Mark) change.Diff {
	changed := f.change(since)
	if changed == nil {
		return change.Diff{}
	}
	files, err := changed.Diff(f.ctx)
	f.fail(err)
	return f.tests().Review(files)
}

func (f *facts) Moved(tree string) change.Diff {
	files, _ := f.Repo.Diff(f.ctx, tree, f.snapshot(nil).ID) // the earlier tree may be gone; the brief has the whole diff anyway
	return change.Diff{Files: files}
}

func (f *facts) Pending(commit record.Commit) bool {
	pending, err := f.Repo.Pending(f.ctx, commit, f.snapshot(nil))
	f.fail(err)
	return pending
}

func (f *facts) Result(check record.Check) (record.Result, bool) {
	return f.cache().Result(check, f.snapshot(nil).ID)
}

func (f *facts) Proof(check record.Check, since record.Mark) (record.Proof, bool) {
	return f.cache().Proof(check, since, f.snapshot(nil).ID)
}

// order is a job on the tree that the decision saw.
func (f *facts) order(job lifecycle.Job) proof.Order {
	tree := f.snapshot(nil)
	return proof.Order{Job: job, Repo: *f.Repo, Tree: tree, Byproducts: f.byproducts, Tests: f.tests(), Scratch: f.Settings().Proof}
}

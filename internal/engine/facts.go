package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"prism/approval"
	"prism/internal/check"
	"prism/internal/config"
	"prism/internal/local"
	"prism/lifecycle/change"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
)

const notesFolder = "notes"

// facts answers a decision's questions, each at most once. The first failure is kept in err.
type facts struct {
	*Engine
	ctx context.Context //nolint:containedctx // outside.Facts knows nothing of I/O
	err error

	actor     func() string
	place     func() change.Place
	workTrees map[string]*workTree
	presence  map[string]change.Presence
	trusted   map[approval.Grant]bool
	// askedGit is set once an answer depends on the work tree, and branchMoved once a commit has been made.
	askedGit, branchMoved bool
	// witnessed is the time of the grant that a person is giving in this decision, if one is.
	witnessed time.Time
}

func (e *Engine) facts(ctx context.Context) *facts {
	return &facts{
		Engine: e, ctx: ctx, actor: sync.OnceValue(func() string { return e.whoami(ctx) }),
		place:     sync.OnceValue(func() change.Place { return e.Repo.Place(ctx) }),
		workTrees: map[string]*workTree{}, presence: map[string]change.Presence{}, trusted: map[approval.Grant]bool{},
	}
}

func (f *facts) fail(err error) { f.err = cmp.Or(f.err, err) }

func (f *facts) Now() time.Time { return time.Now().UTC() }
func (f *facts) Actor() string  { return f.actor() }

func (f *facts) Place() change.Place { return f.place() }

func (f *facts) Settings() outside.Settings {
	return outside.Settings{
		Checks: f.Config.List(config.Checks), Setup: f.Config.List(config.Setup), Signed: f.Config.Signed(),
		Settings: record.Settings{
			Commit: f.Config.Value(config.Commit), Proof: f.Config.Value(config.Proof), Tests: f.Config.List(config.Tests),
			ProofTime: f.Config.Value(config.ProofTime), ProofEnv: f.Config.Value(config.ProofEnv),
		},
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

func (e *Engine) cache() check.Cache   { return check.Cache{Local: e.Local} }
func (e *Engine) runner() check.Runner { return check.Runner{Local: e.Local, Watch: e.Watch} }

func (f *facts) Pending(commit record.Commit) bool {
	pending, err := f.Repo.Pending(f.ctx, commit)
	f.askedGit = true
	f.fail(err)
	return pending
}

func (f *facts) Presence(story string, commit record.Commit, after time.Time) change.Presence {
	if _, known := f.presence[story]; !known {
		f.presence[story], f.askedGit = f.Repo.Presence(f.ctx, story, commit, after), true
	}
	return f.presence[story]
}

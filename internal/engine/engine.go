// Package engine is the only writer. For each event it locks the store, loads it, lets package
// lifecycle decide, and saves. The command line and every other interface are thin callers of it.
package engine

import (
	"context"
	"time"

	"prism/epic"
	"prism/internal/check"
	"prism/internal/config"
	"prism/internal/git"
	"prism/internal/local"
	"prism/lifecycle"
	"prism/lifecycle/record"
	"prism/story"
)

// Catalog holds Prism's workflows.
var Catalog = lifecycle.Catalog{story.Full, story.Light, epic.Workflow}

// DefaultWait is well inside the two minutes after which hosts kill a command.
const DefaultWait = time.Minute

// Forever is the wait of a caller that sees checks through, since they have deadlines of their own.
const Forever = 365 * 24 * time.Hour

// Store is what the engine needs of Beads.
type Store interface {
	Lock(ctx context.Context) (unlock func(), err error)
	// Watch runs a read that keeps nobody waiting, as often as it takes.
	Watch(ctx context.Context, read func(context.Context) error) error
	// Token changes with every write, or is empty if it cannot tell.
	Token() string
	All(ctx context.Context) ([]record.Issue, error)
	Family(ctx context.Context, id string) ([]record.Issue, error)
	Create(ctx context.Context, issue record.Issue) (record.Issue, error)
	Apply(ctx context.Context, write record.Write) error
	// Compact keeps the store fast, if that is due.
	Compact(ctx context.Context) error
}

// Engine works on one project.
type Engine struct {
	// Project is the folder that checks run in: the top of the work tree, or a part of a monorepo.
	Project string
	Repo    *git.Repo
	Local   local.Dir
	Config  config.Config
	// Store is nil until the project has one.
	Store Store

	// Wait is how long a call waits for checks before it answers that they are running.
	Wait time.Duration
	// Watch, if set, is told what running checks are doing.
	Watch func(check.Activity)
	// Actor, if set, is who the history names in place of the user or "agent".
	Actor string

	everything cached[[]record.Issue]
}

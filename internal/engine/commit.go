package engine

import (
	"context"
	"errors"
	"path"
	"time"

	"github.com/gofrs/flock"

	"prism/internal/config"
	"prism/internal/confined"
	"prism/internal/fault"
	"prism/internal/git"
	"prism/internal/signing/receipt"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// commit carries out a CommitOrder. Git hooks may take long, so it has a lock of its own.
// It returns nil if HEAD has moved since the order: another command may have made this very commit.
func (e *Engine) commit(f *facts, order change.CommitOrder) (*record.Commit, error) {
	lock := flock.New(e.Local.Path("commit.lock"))
	if free, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !free {
		return nil, &fault.Refusal{
			Code: fault.StaleTicket, Message: "another command is committing " + order.Item, Remedy: "prism lifecycle next " + order.Item,
		}
	}
	defer lock.Unlock() //nolint:errcheck // the lock ends with the process anyway
	commits := e.Config.Value(config.Commit) != "never"
	if commits {
		if moved, err := e.Repo.AwaitIndex(f.ctx, f.snapshot(nil).Head); moved || err != nil {
			return nil, err
		}
	}
	changed := f.change(order.Since)
	if f.err != nil {
		return nil, f.err
	}
	if e.Config.Signed() && len(changed.Paths) > 0 {
		if err := e.writeReceipt(f.ctx, order, changed); err != nil {
			return nil, err
		}
	}
	commit := record.Commit{Reason: "the project has `commit: never`"}
	if commits {
		commit = changed.Commit(f.ctx, order.Item, order.Message)
	}
	// Tidying up is no reason to leave a committed Story open.
	_ = errors.Join(e.cache().Prune(), e.cache().ForgetByproducts(e.Repo.Root), e.Local.Prune("cache", 24*time.Hour))
	return &commit, f.ctx.Err()
}

// writeReceipt puts a signed Story's receipt in the work tree, and adds it to the change.
func (e *Engine) writeReceipt(ctx context.Context, order change.CommitOrder, changed *git.Change) error {
	described, err := receipt.Describe(ctx, e.Repo.Content, changed.Edits())
	if err != nil {
		return err
	}
	root, err := confined.Open(e.Project)
	if err != nil {
		return err
	}
	defer root.Close()
	folder := path.Join(receipt.Folder, receipt.FolderName(order.Item, order.Grant))
	earlier, _ := root.ReadFile(path.Join(folder, receipt.MainFile)) // there is one only after a reopening
	files, err := receipt.Files(order, described, earlier)
	err = errors.Join(err, root.MkdirAll(folder, 0o755))
	for name, content := range files {
		err = errors.Join(err, root.WriteFile(path.Join(folder, name), content, 0o644))
	}
	if err != nil {
		return err
	}
	return changed.Include(ctx, path.Join(e.Repo.Project(), folder))
}

package engine

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"prism/internal/confined"
	"prism/internal/fault"
	"prism/internal/git"
	"prism/internal/signing/receipt"
	"prism/lifecycle/change"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
	"prism/lifecycle/remedy"
)

// commit carries out an order. The store is locked, so that nobody cancels a Story whose branch then moves.
func (f *facts) commit(order change.CommitOrder) error {
	w := f.workTree(order.Scope)
	tree, later := w.snapshot(), order.Scope.Verified != nil
	edits := tree.Awaiting()
	changed := edits
	if !later {
		changed = w.Changes(*order.Scope.Base).Edits
	}
	if f.err != nil {
		return f.err
	}
	tree, err := f.withReceipt(order, tree, changed)
	if err != nil {
		return err
	}
	obstacle, commands := f.Repo.Obstacle(tree, order.Message)
	commit := record.Commit{Altered: order.Altered, Reason: cmp.Or(order.Withheld, obstacle)}
	switch {
	case len(changed) == 0 && !later:
		commit.Reason = "no file changed"
	case len(tree.Uncommitted()) == 0:
		commit.ID, commit.Reason = tree.Head, ""
		if later {
			commit.ID = cmp.Or(f.Repo.Presence(f.ctx, order.Scope.Story, commit, order.Scope.Base.At).Commit, tree.Head)
		}
	case commit.Reason == "":
		if commit.ID, commit.Reason, err = f.moveBranch(tree, order); err != nil {
			return err
		}
	}
	if commit.ID == "" && len(changed)+len(edits) > 0 {
		commit.Message, commit.Edits = order.Message, edits
		commit.Command = strings.Join(append(commands, remedy.Commit(order.Scope.Story)), " && ")
		if order.Withheld == "" {
			commit.Head, commit.Paths = tree.Head, record.PathsOf(edits)
		}
		if later {
			return fault.Fail(commit.Command, "nothing was committed: %s", commit.Reason)
		}
	}
	w.committed = &commit
	return nil
}

// moveBranch returns the commit or, if git will not make one, its reason. The verified change can wait for that.
func (f *facts) moveBranch(tree git.Snapshot, order change.CommitOrder) (id, reason string, err error) {
	if err := f.Repo.AwaitLocks(f.ctx, tree.Branch); err != nil {
		return "", "", err
	}
	switch id, err = f.Repo.Commit(f.ctx, tree, order.Message); {
	case err == nil:
		f.branchMoved, f.presence[order.Scope.Story] = true, change.Presence{Here: true, Commit: id}
		return id, "", nil
	case errors.Is(err, git.ErrMoved) || f.ctx.Err() != nil:
		return "", "", err
	default:
		return "", err.Error(), nil
	}
}

// withReceipt puts a signed Story's receipt in the work tree, and adds it to the commit.
func (f *facts) withReceipt(order change.CommitOrder, tree git.Snapshot, changed []record.Edit) (git.Snapshot, error) {
	if !f.Config.Signed() || len(changed) == 0 {
		return tree, nil
	}
	folder := path.Join(receipt.Folder, receipt.FolderName(order.Scope.Story, order.Grant))
	if order.Scope.Verified == nil || len(order.Altered) > 0 || !f.Exists(folder) {
		if err := f.writeReceipt(f.ctx, order, folder, changed); err != nil {
			return tree, err
		}
	}
	return f.Repo.WithFolder(f.ctx, tree, path.Join(f.Repo.Project(), folder))
}

func (e *Engine) writeReceipt(
	ctx context.Context, order change.CommitOrder, folder string, changed []record.Edit,
) error {
	described, err := receipt.Describe(ctx, e.Repo.Content, changed)
	if err != nil {
		return err
	}
	root, err := confined.Open(e.Project)
	if err != nil {
		return err
	}
	defer root.Close()
	earlier, _ := root.ReadFile(path.Join(folder, receipt.MainFile)) // there is one only after a reopening
	files, err := receipt.Files(order, described, earlier)
	err = errors.Join(err, root.MkdirAll(folder, 0o755))
	for name, content := range files {
		err = errors.Join(err, root.WriteFile(path.Join(folder, name), content, 0o644))
	}
	return err
}

// release deletes what was kept for items that have ended. A failure to tidy up is no failure of the command.
func (e *Engine) release(released []outside.Release) {
	if len(released) == 0 {
		return
	}
	for _, each := range released {
		if e.Repo.Release(each.Item, each.Awaiting) != nil {
			return
		}
	}
	if !e.runner().Busy() {
		_ = e.Repo.Prune()
	}
	_ = errors.Join(e.cache().Prune(), e.cache().ForgetByproducts(e.Repo.Root), e.Local.Prune("cache", 24*time.Hour))
}

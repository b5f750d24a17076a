package git

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/record"
)

// ErrMoved says that HEAD is no longer the commit that a snapshot was taken on.
var ErrMoved = errors.New("the branch has moved")

// AwaitLocks waits for any git that is at work on the index or the branch, such as one that outlived a killed Prism.
func (r *Repo) AwaitLocks(ctx context.Context, branch string) error {
	const patience, retry = 5 * time.Second, 50 * time.Millisecond
	isGone := func(file string) bool { _, err := os.Stat(file); return err != nil }
	for began := time.Now(); ctx.Err() == nil; time.Sleep(retry) {
		held := slices.DeleteFunc([]string{
			filepath.Join(r.Common, "refs", "heads", branch+".lock"),
			filepath.Join(r.GitDir, "HEAD.lock"), filepath.Join(r.GitDir, "index.lock"),
		}, isGone)
		if len(held) == 0 {
			return nil
		}
		if time.Since(began) > patience {
			// Nothing tells a dead git's lock from a slow one's, so it is not Prism's to remove.
			return fault.Fail("rm "+strings.Join(lists.Map(held, prose.ShellWord), " "),
				"git's index or branch is locked, so nothing was committed or closed. If git is still running, wait; "+
					"if it was killed, remove its lock. Then run `prism lifecycle next`")
		}
	}
	return ctx.Err()
}

// Obstacle says why a snapshot cannot be committed now, and gives any commands that have to come first.
func (r *Repo) Obstacle(s Snapshot, message string) (reason string, commands []string) {
	var unfinished []string
	for _, folder := range sortedKeys(s.Dirty) {
		if !s.Dirty[folder].Unfinished {
			continue
		}
		add := []string{"add", "--"}
		for _, file := range sortedKeys(s.Inner) {
			if relative, inside := strings.CutPrefix(file, folder+"/"); inside {
				add = append(add, relative)
			}
		}
		inner := r.submodule(folder)
		unfinished = append(unfinished, folder)
		commands = append(commands, inner.Command(add...), inner.Command("commit", "-m", prose.FirstLine(message)))
	}
	switch {
	case len(unfinished) > 0:
		return "the submodule " + prose.List(unfinished) + " needs a commit of its own first", commands
	case !r.Writable():
		return "git's folder is read-only here, so commit from a terminal outside the sandbox", nil
	default:
		return "", nil
	}
}

// WithFolder returns the snapshot with the files of a folder that is no part of any tree, for its commit.
func (r *Repo) WithFolder(ctx context.Context, s Snapshot, folder string) (Snapshot, error) {
	entries, err := os.ReadDir(filepath.Join(r.Root, folder))
	if err != nil {
		return s, err
	}
	files := lists.Map(entries, func(entry fs.DirEntry) string { return path.Join(folder, entry.Name()) })
	atHead, err := r.versionsIn(ctx, s.Head, files)
	s.Dirty = maps.Clone(s.Dirty)
	for _, file := range files {
		// As it is: its signature must not depend on git's line ends.
		content, readErr := os.ReadFile(filepath.Join(r.Root, file))
		object, storeErr := r.store(ctx, string(content))
		s.Dirty[file] = Dirty{AtHead: atHead[file], InIndex: atHead[file], Now: versionOf(modeFile, object)}
		err = errors.Join(err, readErr, storeErr)
	}
	return s, err
}

// Commit moves the branch to a new commit of exactly the snapshot, and returns its ID. It runs no hook: see RunHooks.
// The rest of the index and every file stay as they are.
func (r *Repo) Commit(ctx context.Context, s Snapshot, message string) (string, error) {
	edits := s.Uncommitted()
	staged, unstaged := map[string]version{}, map[string]version{}
	for file, dirty := range s.Dirty {
		if staged[file], unstaged[file] = r.stagedAfterCommit(ctx, dirty), dirty.InIndex; dirty.Untracked {
			unstaged[file] = ""
		}
	}
	if len(edits) == 0 {
		return s.Head, nil
	}
	signs := r.Settings(ctx).signs
	id, err := r.commitOf(ctx, s, invocation{stdin: message}, prose.When(signs, "--gpg-sign"))
	if err == nil {
		err = r.publish(ctx, id, s.Head)
	}
	if err == nil && r.hasMoved(ctx, s.Mark) {
		return "", ErrMoved
	}
	if err == nil {
		// The index comes first: if Prism is killed in between, the Story's paths are merely staged.
		err = r.stage(ctx, staged, len(id))
	}
	if err != nil {
		return "", err
	}
	reason := "commit: " + prose.FirstLine(message)
	if _, err := r.run(ctx, invocation{}, "update-ref", "-m", reason, "HEAD", id, s.Head); err != nil {
		if r.hasMoved(ctx, s.Mark) {
			return "", ErrMoved
		}
		return "", errors.Join(err, r.stage(ctx, unstaged, len(id)))
	}
	return id, nil
}

func (r *Repo) hasMoved(ctx context.Context, since record.Mark) bool {
	head, _ := r.read(ctx, "rev-parse", "--verify", "--quiet", "HEAD") // it fails before the first commit
	return strings.TrimSpace(head) != since.Head || r.Place(ctx).Branch != since.Branch
}

// stagedAfterCommit is what the index is to hold of a path: the commit's version, with whatever a person had staged.
func (r *Repo) stagedAfterCommit(ctx context.Context, dirty Dirty) version {
	if !dirty.Shared || !dirty.Staged {
		return dirty.Now
	}
	merged, clean := r.merge(ctx, dirty.Now, dirty.AtHead, dirty.InIndex)
	if !clean && dirty.Restaged { // or the person's next commit would undo the Story's last edit
		merged, _ = r.merge(ctx, dirty.InIndex, dirty.AtHead, dirty.Now)
	}
	if merged == dirty.Now {
		return merged
	}
	if content, err := r.Content(ctx, merged); err == nil && isFile(merged) {
		if _, err = r.run(ctx, invocation{stdin: string(content.Data)}, "hash-object", "-w", "--stdin"); err == nil {
			return merged
		}
	}
	return dirty.InIndex
}

// commitOf makes, among the snapshots' objects, the commit that would follow HEAD.
func (r *Repo) commitOf(ctx context.Context, s Snapshot, in invocation, flag string) (string, error) {
	versions := map[string]version{}
	for _, edit := range s.Uncommitted() {
		versions[edit.Path] = edit.To
	}
	tree, err := r.overlay(ctx, s.Head, versions) // unlike s.ID, it keeps what HEAD has of Prism's own folders
	if err != nil {
		return "", err
	}
	return r.commitTree(ctx, in, tree, s.Head, flag)
}

func (r *Repo) commitTree(ctx context.Context, in invocation, tree, parent, flag string) (string, error) {
	args := lists.Without([]string{"commit-tree", flag, prose.When(parent != "", "-p"), parent, tree}, []string{""})
	out, err := r.private(ctx, in, args...)
	return strings.TrimSpace(out), err
}

// draft makes a commit that nobody will see, without asking who the user is.
var draft = invocation{stdin: "The change that Prism is checking\n", env: []string{
	"GIT_AUTHOR_NAME=Prism", "GIT_AUTHOR_EMAIL=prism@localhost",
	"GIT_COMMITTER_NAME=Prism", "GIT_COMMITTER_EMAIL=prism@localhost",
}}

// stage sets some entries of the index, whose objects' names have this length.
func (r *Repo) stage(ctx context.Context, versions map[string]version, nameLength int) error {
	var removals, entries strings.Builder
	for file, v := range versions {
		if v == "" {
			removals.WriteString("0 " + strings.Repeat("0", nameLength) + "\t" + file + "\x00")
		} else {
			entries.WriteString(v + "\t" + file + "\x00")
		}
	}
	_, err := r.run(ctx, invocation{stdin: removals.String() + entries.String()}, "update-index", "-z", "--index-info")
	return err
}

// Pending reports whether a commit that Prism could not make is still to be made.
func (r *Repo) Pending(ctx context.Context, commit record.Commit) (bool, error) {
	now, err := r.status(ctx)
	moved, movedErr := r.headEdits(ctx, commit.Head, now.head)
	return slices.ContainsFunc(commit.Paths, func(file string) bool {
		_, dirty := now.dirty[file]
		_, committed := moved[file]
		return dirty && !committed
	}), errors.Join(err, movedErr)
}

package git

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// Include adds to the commit the files of a folder that is no part of the tree.
func (c *Change) Include(ctx context.Context, folder string) error {
	out, err := c.repo.read(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored", "--", ":(literal)"+folder)
	c.now.Dirty = maps.Clone(c.now.Dirty)
	for _, record := range records(out) {
		file := record[len("XY "):]
		c.now.Dirty[file] = Dirty{Untracked: record[0] == '?' || record[0] == '!'}
		c.Uncommitted = append(c.Uncommitted, file)
	}
	return err
}

// AwaitIndex waits for any git that is at work here, such as one that a killed Prism left committing,
// and reports whether HEAD has moved on from a commit.
func (r *Repo) AwaitIndex(ctx context.Context, head string) (moved bool, err error) {
	const patience, retry = 5 * time.Second, 50 * time.Millisecond
	lock := filepath.Join(r.GitDir, "index.lock")
	for began := time.Now(); ctx.Err() == nil; time.Sleep(retry) {
		if _, err := os.Stat(lock); err != nil {
			break
		}
		if time.Since(began) > patience {
			// Nothing tells a dead git's lock from a slow one's, so it is not Prism's to remove.
			return false, &fault.Failure{
				Err:    errors.New("git's index is locked, so nothing was committed or closed. If git is still running, wait; if it was killed, remove its lock. Then submit again"),
				Remedy: "rm " + prose.ShellWord(lock),
			}
		}
	}
	now, _ := r.read(ctx, "rev-parse", "--verify", "--quiet", "HEAD") // it fails before the first commit
	return strings.TrimSpace(now) != head, ctx.Err()
}

// Commit commits the change's paths and nothing else, with the user's own hooks and identity.
// Where it cannot, it says why and gives the command.
func (c *Change) Commit(ctx context.Context, story, message string) record.Commit {
	switch {
	case len(c.Paths) == 0:
		return record.Commit{Reason: "no file changed"}
	case len(c.Uncommitted) == 0:
		return record.Commit{ID: c.now.Head} // the agent's own commit, or ours before an interruption
	}
	var untracked, unfinished, ignored, onDisk []string
	for _, file := range c.Uncommitted {
		dirty := c.now.Dirty[file]
		if info, err := os.Lstat(filepath.Join(c.repo.Root, file)); err == nil && !info.IsDir() && dirty.Staged && dirty.Now == "" {
			ignored = append(ignored, file)
		} else if err == nil || !dirty.Staged {
			onDisk = append(onDisk, file)
		}
		if dirty.Untracked {
			untracked = append(untracked, file)
		}
		if dirty.Unfinished {
			unfinished = append(unfinished, file)
		}
	}
	commit := []string{"commit", "-m", message, "--trailer", change.Trailer + ": " + story}
	var reason string
	switch {
	case len(c.Mixed) > 0:
		reason = strings.Join(c.Mixed, ", ") + " also holds edits from before the Story, which the command below would commit too"
	case len(ignored) > 0:
		reason = "git can untrack " + strings.Join(ignored, ", ") + " only by committing the whole index, with whatever else is staged"
	case len(unfinished) > 0:
		reason = "the submodule " + strings.Join(unfinished, ", ") + " needs a commit of its own first"
	default:
		id, err := c.repo.commitPaths(ctx, commit, c.Uncommitted, untracked)
		if err == nil {
			return record.Commit{ID: id, Altered: c.altered(ctx, id)}
		}
		reason = err.Error()
	}
	var steps []string
	for _, folder := range unfinished {
		inner := c.repo.submodule(folder)
		add := []string{"add", "--"}
		for _, file := range sortedKeys(c.now.Inner) {
			if relative, inside := strings.CutPrefix(file, folder+"/"); inside {
				add = append(add, relative)
			}
		}
		steps = append(steps, inner.Command(add...), inner.Command(commit...))
	}
	toAdd, only := untracked, append([]string{"--"}, c.Uncommitted...)
	if len(ignored) > 0 {
		toAdd, only = onDisk, nil
	}
	if len(toAdd) > 0 {
		steps = append(steps, c.repo.Command(append([]string{"add", "--force", "--"}, toAdd...)...))
	}
	steps = append(steps, c.repo.Command(slices.Concat(commit, only)...))
	return record.Commit{Reason: reason, Command: strings.Join(steps, " && "), Head: c.now.Head, Paths: c.Uncommitted}
}

// altered lists the paths in which a commit differs from what was verified, as after a hook that formats.
func (c *Change) altered(ctx context.Context, commit string) []string {
	out, _ := c.repo.private(ctx, invocation{}, "diff-tree", "-r", "-z", c.now.ID, commit) // the commit stands either way
	edits, _ := parseRaw(out)
	var paths []string
	for _, edit := range edits {
		dirty, wasDirty := c.now.Dirty[edit.Path]
		leftOut := wasDirty && edit.To == dirty.AtHead && !slices.Contains(c.Uncommitted, edit.Path)
		if !leftOut && !hasPart(edit.Path, ownFolders) {
			paths = append(paths, edit.Path)
		}
	}
	return paths
}

// Command is a git command for this work tree, as a person can paste it.
func (r *Repo) Command(args ...string) string {
	words := []string{"git", "-C", prose.ShellWord(r.Root)}
	for _, arg := range args {
		words = append(words, prose.ShellWord(arg))
	}
	return strings.Join(words, " ")
}

// commitPaths leaves the rest of the index as it was, whether or not the commit is made.
func (r *Repo) commitPaths(ctx context.Context, commit, paths, untracked []string) (string, error) {
	on := func(paths []string, args ...string) error {
		if len(paths) == 0 {
			return nil
		}
		// The magic is per path because hooks would inherit --literal-pathspecs.
		specs := ":(literal)" + strings.Join(paths, "\x00:(literal)")
		_, err := r.run(ctx, invocation{stdin: specs}, append(args, "--pathspec-from-file=-", "--pathspec-file-nul")...)
		return err
	}
	if err := on(untracked, "add", "--intent-to-add", "--force"); err != nil {
		return "", err
	}
	if err := on(paths, append(commit, "--only", "--quiet", "--cleanup=whitespace")...); err != nil {
		return "", errors.Join(err, on(untracked, "reset", "--quiet"))
	}
	head, err := r.read(ctx, "rev-parse", "HEAD")
	return strings.TrimSpace(head), err
}

// Pending reports whether a commit that Prism could not make is still to be made.
func (r *Repo) Pending(ctx context.Context, commit record.Commit, now Snapshot) (bool, error) {
	moved, err := r.headEdits(ctx, commit.Head, now.Head)
	return slices.ContainsFunc(commit.Paths, func(file string) bool {
		_, dirty := now.Dirty[file]
		_, committed := moved[file]
		return dirty && !committed
	}), err
}

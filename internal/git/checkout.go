package git

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// Checkout is a second work tree with a git folder of its own, which borrows the repository's objects and settings.
// Nothing that is done there writes to the repository.
type Checkout struct {
	*Repo
	origin *Repo
}

// CheckoutAt is the repository's checkout in a folder. Move fills it.
func (r *Repo) CheckoutAt(root string) Checkout {
	gitDir := filepath.Join(root, ".git")
	return Checkout{&Repo{Root: root, Main: root, GitDir: gitDir, Common: gitDir, Local: r.Local}, r}
}

// offline keeps git from downloading what a partial clone left out, whichever protocols its settings allow.
var offline = invocation{env: []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"}}

// Move makes the checkout hold a tree, writing only the files that differ. Its HEAD, on a branch of the same name
// as the snapshot's, is a commit of that tree. If the change is to be uncommitted, it is the snapshot's own HEAD.
func (c Checkout) Move(ctx context.Context, tree string, on record.Mark, uncommitted bool) error {
	head, err := on.Head, error(nil)
	if !uncommitted {
		if head, err = c.origin.commitTree(ctx, draft, tree, on.Head, ""); err != nil {
			return err
		}
	}
	if err := c.writeGitFolder(ctx, head, on.Branch, len(tree)); err != nil {
		return err
	}
	if _, err = c.run(ctx, offline, "-c", "core.hooksPath="+os.DevNull, "read-tree", "--reset", "-u", tree); err != nil {
		return err
	}
	submodules := c.submodules(ctx)
	versions, err := c.origin.versionsIn(ctx, tree, sortedKeys(submodules))
	for folder, inner := range submodules {
		if v := versions[folder]; strings.HasPrefix(v, modeSubmodule) && err == nil {
			head, _ := inner.origin.read(ctx, "rev-parse", "HEAD") // without one, the next command fails
			err = inner.Move(ctx, objectOf(v), record.Mark{Head: strings.TrimSpace(head)}, true)
		}
	}
	return err
}

// writeGitFolder writes all of it but the index and the objects, so that nothing that a check did there lasts.
func (c Checkout) writeGitFolder(ctx context.Context, head, branch string, nameLength int) error {
	objects, err := c.origin.Local.Folder(objectsFolder)
	if err != nil {
		return err
	}
	refs, err := c.origin.read(ctx, "for-each-ref", "--format=%(objectname) %(refname)",
		"refs/tags", "refs/heads", "refs/remotes")
	if err != nil {
		return err
	}
	files := map[string]string{
		"HEAD": head + "\n", "packed-refs": refs, "config": c.config(nameLength),
		"objects/info/alternates": objects + "\n" + filepath.Join(c.origin.Common, "objects") + "\n",
	}
	if branch != "" {
		files["HEAD"] = "ref: refs/heads/" + branch + "\n"
		if head != "" {
			files["refs/heads/"+branch] = head + "\n"
		}
	}
	for name, folder := range map[string]string{
		"shallow": c.origin.Common, "info/attributes": c.origin.Common, "info/exclude": c.origin.Common,
		"info/sparse-checkout": c.origin.GitDir,
	} {
		if content, err := os.ReadFile(filepath.Join(folder, name)); err == nil {
			files[name] = string(content)
		}
	}
	entries, _ := os.ReadDir(c.GitDir) // a new checkout has none
	for _, entry := range entries {
		if !slices.Contains([]string{"index", "objects", lfsFolder}, entry.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.GitDir, entry.Name())))
		}
	}
	err = errors.Join(err, os.MkdirAll(filepath.Join(c.GitDir, "refs"), 0o755))
	for name, content := range files {
		file := filepath.Join(c.GitDir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644))
	}
	return err
}

// config takes in the repository's settings, and then overrides those that name its folders or could download.
// Git LFS finds what the repository has through the alternates, and leaves the rest as pointers.
func (c Checkout) config(nameLength int) string {
	const sha256Length = 64
	setting := func(path string) string { return strconv.Quote(filepath.ToSlash(path)) }
	return prose.Lines(
		"[include]",
		"path = "+setting(filepath.Join(c.origin.Common, "config")),
		"path = "+setting(filepath.Join(c.origin.GitDir, "config.worktree")),
		"[core]", "repositoryformatversion = 1", "bare = false", "fsmonitor = false", "splitIndex = false",
		prose.When(nameLength == sha256Length, "[extensions]\nobjectFormat = sha256"),
		"[gc]", "auto = 0", "[submodule]", "recurse = false",
		"[lfs]", "storage = "+lfsFolder, "url = file:///nowhere", "skipDownloadErrors = true\n")
}

// Untracked lists what lies in the checkout and is no part of its tree, ignored or not. A whole folder is one entry.
func (c Checkout) Untracked(ctx context.Context) ([]string, error) {
	out, err := c.read(ctx, "ls-files", "-z", "--others", "--directory")
	untracked := lists.Map(records(out), path.Clean)
	for folder, inner := range c.submodules(ctx) {
		if inner.marked("index") && err == nil {
			var within []string
			within, err = inner.Untracked(ctx)
			untracked = append(untracked, lists.Map(within, func(file string) string { return path.Join(folder, file) })...)
		}
	}
	return untracked, err
}

// InnerDependencies lists those of the work tree's submodules, into which a snapshot looks only when they are dirty.
func (c Checkout) InnerDependencies(ctx context.Context) (dependencies []string, err error) {
	for folder, inner := range c.submodules(ctx) {
		tree, err := inner.origin.Snapshot(ctx, change.Scope{})
		deeper, deeperErr := inner.InnerDependencies(ctx)
		if err = errors.Join(err, deeperErr); err != nil {
			return nil, err
		}
		for _, dependency := range append(tree.Dependencies, deeper...) {
			dependencies = append(dependencies, path.Join(folder, dependency))
		}
	}
	return dependencies, nil
}

// submodules has a checkout for each submodule that the work tree has filled, by its folder.
func (c Checkout) submodules(ctx context.Context) map[string]Checkout {
	const modules = ".gitmodules"
	if _, none := c.origin.lstat(modules); none != nil {
		return nil
	}
	found := map[string]Checkout{}
	out, _ := c.origin.read(ctx, "config", "-z", "--file", modules, "--get-regexp", `\.path$`) // git fails for none
	for _, entry := range records(out) {
		_, folder, _ := strings.Cut(entry, "\n")
		if inner := c.origin.submodule(folder); filepath.IsLocal(folder) && inner != nil && inner.Root != c.origin.Root {
			found[path.Clean(folder)] = inner.CheckoutAt(filepath.Join(c.Root, folder))
		}
	}
	return found
}

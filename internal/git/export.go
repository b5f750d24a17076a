package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"prism/internal/lists"
)

// Export writes a tree's files into a new folder.
func (r *Repo) Export(ctx context.Context, tree, folder string) error {
	index := folder + ".index"
	defer os.Remove(index)
	in := invocation{env: []string{"GIT_INDEX_FILE=" + index}}
	plain := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false"}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	if _, err := r.private(ctx, in, append(plain, "read-tree", tree)...); err != nil {
		return err
	}
	_, err := r.private(ctx, in, append(plain, "checkout-index", "--all", "--prefix="+folder+string(filepath.Separator))...)
	return err
}

// Beside lists what a build may need that no tree holds: ignored and cache paths, and the content of submodules.
func (r *Repo) Beside(ctx context.Context) ([]string, error) {
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}
	for _, name := range cacheNames {
		args = append(args, "--exclude="+name)
	}
	out, err := r.read(ctx, args...)
	var paths []string
	for _, file := range records(out) {
		if file = strings.TrimSuffix(file, "/"); !hasPart(file, ownFolders) && filepath.Base(file) != ".prism" {
			paths = append(paths, file)
		}
	}
	const modules = ".gitmodules"
	if _, missing := os.Stat(filepath.Join(r.Root, modules)); missing != nil {
		return paths, err
	}
	out, _ = r.read(ctx, "config", "-z", "--file", modules, "--get-regexp", `\.path$`) // git fails if there are none
	for _, record := range records(out) {
		if _, folder, _ := strings.Cut(record, "\n"); filepath.IsLocal(folder) {
			paths = append(paths, folder)
		}
	}
	return paths, err
}

// Folders is the set of folders in a tree, with "." for its top.
func (r *Repo) Folders(ctx context.Context, tree string) (map[string]bool, error) {
	out, err := r.private(ctx, invocation{}, "ls-tree", "-r", "-d", "-z", "--name-only", tree)
	return lists.Set(append(records(out), ".")), err
}
